"""Fast forms of what `models.py` says plainly. The tests hold each against the other."""
