"""Icons, style sheet, font and lessons."""
