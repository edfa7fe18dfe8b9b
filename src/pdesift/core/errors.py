"""The one exception that users are meant to see."""


class InputError(ValueError):
    """Data or options that pdesift refuses. The message names the cause and the cure."""
