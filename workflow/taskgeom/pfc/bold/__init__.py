"""Study 2's BOLD, simulated or the authors', and its geometry."""
