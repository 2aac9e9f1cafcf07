"""Controls beyond the papers. None of them changes a result of the papers' protocol."""
