"""The tables of the PDE-FIND supplement: ours beside the published values."""
