"""One module per family. Its `CASES` maps each name to a function from a seed to a `Problem`."""
