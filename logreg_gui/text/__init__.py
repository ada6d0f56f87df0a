"""Every sentence about a fit, and how numbers are written."""
