"""How good a found equation is: against the truth, and as a predictor of the data."""
