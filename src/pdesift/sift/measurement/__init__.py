"""How the data was measured: which values are no measurements, and how noisy the others are."""
