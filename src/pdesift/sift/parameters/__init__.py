"""Fit the parameters of an equation that the user gives, with either estimator."""
