"""The Math tab."""
