"""The engine: numpy only."""
