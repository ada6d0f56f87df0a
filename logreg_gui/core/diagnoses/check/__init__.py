"""Checks someone's own gradient descent, gradient or cost, and names the mistake in it.

Each step is recomputed from *their* θ before it, so an error never carries over, and the effect of rounding in their
log can be bounded. `descent` and `functions` are the two ways in, and both return a `Verdict`.
"""
