"""The trials: seeded cases with known answers, and how `discover` does on them."""
