"""Reads lesson files."""
