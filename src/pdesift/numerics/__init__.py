"""Array helpers and numerical building blocks that SciPy lacks."""
