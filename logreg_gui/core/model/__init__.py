"""From rows to J(θ): terms, scaling, the four models and their objective."""
