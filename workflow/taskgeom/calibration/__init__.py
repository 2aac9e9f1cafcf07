"""Every test against worlds in which there is nothing to find."""
