"""Data that is too large to load: its blocks, and the choice of some that stand for it."""
