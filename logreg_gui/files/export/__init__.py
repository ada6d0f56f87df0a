"""Points, steps and code, written for other programs."""
