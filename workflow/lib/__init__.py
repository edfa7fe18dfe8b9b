"""Plain Python for the experiments. None of it is part of the installed package."""
