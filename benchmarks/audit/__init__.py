"""The random runs of `diagnoses_audit.py`, and what is true of them."""
