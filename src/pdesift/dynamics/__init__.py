"""Integrate equations in time: to simulate a model, and to predict measured data."""
