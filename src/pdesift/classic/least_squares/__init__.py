"""What the solvers of a pointwise library share."""
