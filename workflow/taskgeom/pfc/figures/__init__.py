"""Study 2's figures. The function ``draw_NAME`` takes the tables that NAME.pdf shows."""
