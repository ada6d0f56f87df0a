"""Lessons, as the window shows them."""
