"""Time and memory: beside PySINDy, against size, at start-up, and on large data."""
