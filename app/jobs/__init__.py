"""Jobs: one run for each row of a file."""
