"""Group statistics on tidy tables."""
