"""The parts of the pointwise library: derivatives, the choice of cells, and its layout."""
