"""The joint fit: a spline field and its equation, fitted together to samples at any points."""
