"""Labelled rows: datasets, and generated shapes."""
