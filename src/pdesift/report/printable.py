"""Make users' text safe to print. Imports nothing, for the command line's sake."""


def printable(text: object) -> str:
    """The text with control characters spelt out, so that a terminal cannot obey them."""
    return "".join(c if c.isprintable() else repr(c)[1:-1] for c in str(text))
