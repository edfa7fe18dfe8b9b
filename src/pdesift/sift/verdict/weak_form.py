"""The questions of the verdict, for an equation that was fitted to the weak form's rows."""

import numpy as np

from pdesift.core.result import Equation
from pdesift.core.terms import Sum, Variable
from pdesift.sift.selection.choice import cost
from pdesift.sift.thresholds import (
    ELBOW,
    LEAST_SIGNAL,
    LEAST_SIGNAL_IF_COLOURED,
    LONG,
    LONG_IF_VARYING,
    MOST_MISFIT,
    MOST_UNEXPLAINED,
    NOISE_ALLOWANCE,
    SMALL,
    SYSTEMATIC,
)
from pdesift.sift.verdict.consistency import is_consistent
from pdesift.sift.verdict.posedness import PLACES, is_ill_posed
from pdesift.sift.verdict.status import Findings
from pdesift.sift.weak_fit.answer import Answer
from pdesift.sift.weak_fit.design import Design
from pdesift.sift.weak_form.weak_library import WeakLibrary


def within_noise(found: Answer) -> bool:
    """Whether it leaves only noise, or also as little as a solver or the sampling could cause.

    In the second case, and if it is long, every shorter equation must fit far worse.
    """
    estimate = found.estimate
    exact = estimate.misfit <= NOISE_ALLOWANCE and not _is_long(found)
    close = is_close(estimate.misfit, estimate.unexplained)
    return exact or (close and _has_elbow(found))


def is_close(misfit: float, unexplained: float) -> bool:
    """Whether the misfit beyond the noise is small enough for a solver or the sampling."""
    return unexplained * (1 - NOISE_ALLOWANCE / max(misfit, 1e-300)) <= SYSTEMATIC**2


def explains(design: Design, misfit: float, unexplained: float) -> bool:
    most = MOST_UNEXPLAINED if misfit <= NOISE_ALLOWANCE else MOST_MISFIT
    return unexplained <= most**2 and has_signal(design)


def has_signal(design: Design) -> bool:
    colour = max(patch.colour for patch in design.library.patches)
    return design.signal >= max(LEAST_SIGNAL / colour, LEAST_SIGNAL_IF_COLOURED)


def findings(found: Answer, equation: Equation) -> Findings:
    estimate, library = found.estimate, found.estimate.design.library
    explained = explains(estimate.design, estimate.misfit, estimate.unexplained)
    overfitted = _is_long(found) and not within_noise(found)
    # A coefficient that varies must suit most of the domain.
    extremes: list[Sum] = [
        {
            t: complex(np.sort(c, axis=None)[int(share * np.size(c))])
            for t, c in equation.major.items()
        }
        for share in ((0.1, 0.9) if equation.grid else (0.5,))
    ]
    return Findings(
        explains_the_data=explained and not overfitted,
        fits_to_the_noise=within_noise(found) and library.knows_its_noise,
        holds_everywhere=is_consistent(estimate) and not found.may_hide_a_source,
        well_posed=all(is_well_posed(library, equation.lhs, terms) for terms in extremes),
        has_rivals=bool(found.rivals),
    )


def is_well_posed(library: WeakLibrary, lhs: Variable, terms: Sum) -> bool:
    """Of this equation alone, with the other fields taken as given."""
    patch = library.patches[0]
    if not patch.is_real:
        # Under Schrodinger's equation, waves grow or decay by the chance error of a coefficient.
        terms = {
            t: complex(*(part * (abs(part) > SMALL * abs(c)) for part in (c.real, c.imag)))
            for t, c in terms.items()
        }
    steps, duration = (
        dict(zip(patch.dims[1:], patch.steps[1:], strict=True)),
        np.ptp(patch.spans[0]),
    )
    inside = patch.smoothed.inside
    return not is_ill_posed({lhs: terms}, lambda v: inside(v, PLACES), steps, duration)


def _is_long(found: Answer) -> bool:
    least = LONG if found.estimate.design.functions == 1 else LONG_IF_VARYING
    fluxes, major = found.estimate.design.plan.fluxes, set(found.estimate.terms) - found.minor
    # A complicated term counts for as many plain ones as it costs.
    return max(len(major), sum(cost(fluxes[term]) for term in major)) >= least


def _has_elbow(found: Answer) -> bool:
    """Whether the best equation with fewer major terms leaves far more beyond the noise."""
    noise = found.estimate.weighted.numbers
    rss = found.estimate.misfit * noise
    from_noise = min(rss, noise)
    left = max(rss - from_noise, noise**0.5)
    return found.shorter - from_noise >= ELBOW**2 * left
