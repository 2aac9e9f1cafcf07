"""From NIfTI images and BIDS datasets to patterns, and to the geometry of a group."""
