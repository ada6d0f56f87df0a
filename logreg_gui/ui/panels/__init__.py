"""The cards and tabs around the plane."""
