"""Find the axes in arrays and tables, tell time from space, and tidy the coordinates."""
