"""One module per figure. Each reads tables and computes nothing."""
