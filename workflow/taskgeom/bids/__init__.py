"""From a BIDS dataset to event patterns, and to the geometry of a group."""
