"""Known equations, one file each, to simulate and to score against."""
