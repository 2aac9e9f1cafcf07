"""The choices of study 2's participants and agents, and their scores."""
