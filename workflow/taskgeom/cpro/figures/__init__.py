"""Study 1's figures. The function ``draw_NAME`` takes the tables that NAME.pdf shows."""
