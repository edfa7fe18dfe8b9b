"""Synthetic data: solving a model, and corrupting its solution."""
