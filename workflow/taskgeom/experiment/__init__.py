"""Study 1's analysis, on a task that a user writes."""
