"""What a term must gain, in chi-square, to be chosen. Both estimators rank equations by it."""

from pdesift.core.terms import Variable
from pdesift.sift.fluxes import Candidate, Combination, Flux
from pdesift.sift.thresholds import PER_FACTOR, PLAIN, TERM_PRICE

# The most equations that are listed beside the best one.
MAX_RIVALS = 5


def price(candidate: Candidate) -> float:
    """There are many more complicated terms than plain ones, so each is less likely."""
    if isinstance(candidate, Combination):
        # Its weights are given, so the coordinates in it are no guesses.
        return max(_of_the_fields(flux) for flux, _ in candidate.parts) - 0.1 + candidate.surcharge
    return _of_the_fields(candidate) + PER_FACTOR * len(candidate.constants) + candidate.surcharge


def is_plain(candidate: Candidate) -> bool:
    return price(candidate) <= PLAIN


def _of_the_fields(flux: Flux) -> float:
    """The price of its powers and derivatives, without its coordinates and scalars."""
    if flux.slope:
        return TERM_PRICE + len(flux.outer)
    nonlinearity = max(flux.degree - 1, 0)
    inner = (len(f.derivative) * p for f, p in flux.inner.powers if isinstance(f, Variable))
    order = len(flux.outer) + abs(sum(inner))
    mixing = 1.5 * nonlinearity * max(order - 0.5, 0)
    return TERM_PRICE + nonlinearity + 0.5 * order + mixing + len(flux.expansion) - 1
