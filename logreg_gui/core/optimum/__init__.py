"""Finds J*, or proves that the classes are separable."""
