"""The public functions. They join the parts below them, and hold no mathematics."""
