"""What can be worked out from a fit: metrics, inference, the landscape of J."""
