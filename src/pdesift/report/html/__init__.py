"""The HTML report, and the part of it that a notebook shows."""
