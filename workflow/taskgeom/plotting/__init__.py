"""The style, and the panels that users and both studies draw."""
