"""The status of an equation, from three questions that every estimator answers in its own way."""

from pdesift.core.result import Status

# No equation is accepted that leaves more than this share, as a root mean square, unexplained.
MOST_UNEXPLAINED = 0.6
# A misfit or a term up to this share of the left-hand side can come from a solver or the sampling.
SYSTEMATIC = 0.02
# A misfit beyond the noise does not average out: it counts as this many independent errors.
SYSTEMATIC_MODES = 10


def status_of(*, explains_the_data: bool, fits_to_the_noise: bool, has_rivals: bool) -> Status:
    if not explains_the_data:
        return "no_equation"
    if not fits_to_the_noise:
        return "approximate"
    return "ambiguous" if has_rivals else "found"
