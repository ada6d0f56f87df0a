"""The (x₁, x₂) plane: its view, layers and mouse tools."""
