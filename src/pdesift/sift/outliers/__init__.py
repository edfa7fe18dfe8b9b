"""The parts of `repair`: find the cells that are wrong, and refill only those."""
