"""Fit an equation to the weak form's rows, weighted by the noise that they carry."""
