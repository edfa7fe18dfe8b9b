"""What to tell the user about an equation of the weak form, beside its status."""

from pdesift.core.result import Equation
from pdesift.sift.verdict.status import Findings
from pdesift.sift.verdict.weak_form import has_signal
from pdesift.sift.weak_fit.estimate import NOISE_ALLOWANCE
from pdesift.sift.weak_fit.fitting import Fit


def remarks(found: Fit, equation: Equation, verdict: Findings) -> list[str]:
    estimate, lhs = found.estimate, equation.lhs
    left, times = estimate.unexplained**0.5, float(f"{estimate.misfit**0.5:.2g}")
    if equation.status == "found" and _keeps_its_shape(found):
        return [
            f"The field keeps its shape, so other equations for {lhs} fit too if this is one "
            "travelling wave or one mode of theirs. A run from another start would tell."
        ]
    if equation.status in ("found", "ambiguous"):
        return []
    noisy = estimate.misfit < NOISE_ALLOWANCE
    if not equation.fits and (noisy or not has_signal(estimate.design)):
        return [
            f"{lhs} does not stand clear of the noise: the field must change more in time, or be "
            "cleaner."
        ]
    if verdict.fits_to_the_noise and verdict.holds_everywhere:
        return []
    beyond = "" if verdict.fits_to_the_noise else f", {times:g} times what the noise explains"
    several = estimate.design.library.several_runs
    return [
        f"The best equation for {lhs} misses it by {left:.1%}{beyond}. The library may lack a "
        "term: raise the degree or the order, or add extra terms or input fields."
        + (" Or the runs may follow different equations." if several else "")
    ]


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
