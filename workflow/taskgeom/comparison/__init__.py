"""What sets the two studies side by side, and so may import both."""
