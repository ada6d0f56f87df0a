"""Views that each explain one idea."""
