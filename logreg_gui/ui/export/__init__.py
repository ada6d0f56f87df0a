"""Pictures, animations and code made from a snapshot."""
