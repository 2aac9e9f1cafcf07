"""Study 1: recurrent networks on the C-PRO task."""
