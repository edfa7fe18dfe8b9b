"""The parts of a table: its header, its cells and its columns."""
