"""Experiments made of several stages, on data whose equation is known."""
