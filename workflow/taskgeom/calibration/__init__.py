"""How study 2's analyses behave on BOLD whose truth is known."""
