"""What to tell the user about an equation, beside its coefficients."""

from pdesift.core.result import Equation
from pdesift.sift.verdict.status import MOST_UNEXPLAINED
from pdesift.sift.verdict.support import has_signal, overwhelmed
from pdesift.sift.weak_fit.estimate import NOISE_ALLOWANCE
from pdesift.sift.weak_fit.fitting import Fit

# A misfit beyond the noise is worth a mention from this share of the left-hand side.
NOTICEABLE = 0.005


def remarks(found: Fit, equation: Equation) -> list[str]:
    estimate, lhs = found.estimate, equation.lhs
    left, times = estimate.unexplained**0.5, float(f"{estimate.misfit**0.5:.2g}")
    miss = f"by {left:.1%}, which is {times:g} times what the noise explains"
    noisy = estimate.misfit < NOISE_ALLOWANCE
    if overwhelmed(found):
        return [
            f"Too many cells are outliers to trust an equation for {lhs}: mark known ones as NaN."
        ]
    if not equation.fits:
        if (noisy and left > MOST_UNEXPLAINED) or not has_signal(found):
            return [
                f"{lhs} does not stand clear of the noise: the field must change more in "
                "time, or be cleaner."
            ]
        several = (
            " Or the runs may follow different equations."
            if estimate.design.library.several_runs
            else ""
        )
        return [
            f"The best attempt for {lhs} misses it {miss}. The library may lack a term: raise the "
            f"degree or the order, or add extra terms or input fields.{several}"
        ]
    said = []
    if not noisy and left > NOTICEABLE:
        said.append(f"The equation for {lhs} is approximate: it misses {miss}.")
    if equation.alternatives:
        said.append(
            f"Other equations for {lhs} fit about as well, so this data cannot decide between "
            "them. A run from another start may."
        )
    elif _keeps_its_shape(found):
        said.append(
            f"The field keeps its shape, so other equations for {lhs} fit too if this is one "
            "travelling wave or one mode of theirs. A run from another start would tell."
        )
    return said


def joint_remarks(equation: Equation) -> list[str]:
    lhs = equation.lhs
    return {
        "found": [],
        "ambiguous": [
            f"These samples cannot decide between several equations for {lhs}. More samples, or a "
            "run from another start, may."
        ],
        "approximate": [
            f"The equation for {lhs} is approximate: its closest solution misses the samples by "
            "more than their noise."
        ],
        "no_equation": [
            f"No equation for {lhs} explains how the samples change. They may be too few or too "
            "noisy, or the library may lack a term."
        ],
    }[equation.status]


def _keeps_its_shape(found: Fit) -> bool:
    """Whether the equation only moves or scales the field of a single run."""
    design = found.estimate.design
    fluxes = [design.plan.fluxes[term] for term in found.estimate.terms]
    own = all(
        flux.degree == 1 and {v.name for v in flux.inner.variables} == {design.plan.lhs.name}
        for flux in fluxes
    )
    orders = {flux.order for flux in fluxes}
    return (
        own and orders in ({0}, {1}) and design.functions == 1 and not design.library.several_runs
    )
