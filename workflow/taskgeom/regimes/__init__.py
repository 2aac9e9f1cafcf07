"""Rich and lazy networks on any task: what study 1 and a user's experiment share."""
