"""Study 2, behaviour: people and agents in the two-stage task."""
