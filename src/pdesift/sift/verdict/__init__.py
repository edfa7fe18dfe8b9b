"""Judge whether the data supports a fitted equation, and say why."""
