"""Measures of geometry. Each takes a `dataset.Dataset`, and none knows either study."""
