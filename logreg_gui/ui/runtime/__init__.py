"""The store, the player, and the work that runs in the background."""
