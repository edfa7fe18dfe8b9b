"""What a term must gain, in chi-square, to be chosen. Both estimators rank equations by it."""

from pdesift.core.terms import Variable
from pdesift.sift.candidates import Flux
from pdesift.sift.thresholds import TERM_PRICE

# The most equations that are listed beside the best one.
MAX_RIVALS = 5


def price(flux: Flux) -> float:
    """There are many more complicated terms than plain ones, so each is less likely."""
    nonlinearity = max(flux.degree - 1, 0)
    inner = (len(f.derivative) * p for f, p in flux.inner.powers if isinstance(f, Variable))
    order = len(flux.outer) + abs(sum(inner))
    mixing = 1.5 * nonlinearity * max(order - 0.5, 0)
    return TERM_PRICE + nonlinearity + 0.5 * order + mixing + len(flux.expansion) - 1
