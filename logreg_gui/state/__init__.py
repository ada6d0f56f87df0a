"""What the window shows and how it changes, with no Qt."""
