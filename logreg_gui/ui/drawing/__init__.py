"""Painting that the screen and every export share. It works in pixels, on any QPainter."""
