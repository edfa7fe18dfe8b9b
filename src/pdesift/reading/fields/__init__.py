"""Find the fields, give every other variable a role, and load their values."""
