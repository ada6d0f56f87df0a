"""Lessons as data: their pages, scenes and tasks."""
