"""Coefficients that vary along one or two axes, or with a field."""
