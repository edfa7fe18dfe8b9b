"""Search further kinds of equation, where the default terms give none that is settled."""
