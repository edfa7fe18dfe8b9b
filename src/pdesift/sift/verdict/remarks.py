"""What to tell the user about an equation of the weak form, beside its status."""

from pdesift.core.result import Equation
from pdesift.sift.thresholds import NOISE_ALLOWANCE
from pdesift.sift.verdict.rivals import keeps_its_shape
from pdesift.sift.verdict.status import Findings
from pdesift.sift.verdict.weak_form import has_signal
from pdesift.sift.weak_fit.estimate import Estimate


def remarks(estimate: Estimate, equation: Equation, verdict: Findings) -> list[str]:
    lhs = equation.lhs
    left, times = estimate.unexplained**0.5, float(f"{estimate.misfit**0.5:.2g}")
    if equation.status == "found" and keeps_its_shape(estimate):
        return [
            f"The field keeps its shape, so other equations for {lhs} fit too if this is one "
            "travelling wave or one mode of theirs. A run from another start would tell."
        ]
    if equation.status in ("found", "ambiguous"):
        return []
    noisy = estimate.misfit < NOISE_ALLOWANCE and estimate.design.library.knows_its_noise
    if not equation.fits and (noisy or not has_signal(estimate.design)):
        return [
            f"{lhs} does not stand clear of the noise: the field must change more in time, or be "
            "cleaner."
        ]
    if verdict.fits_to_the_noise and verdict.holds_everywhere:
        return []
    beyond = (
        "" if estimate.misfit < NOISE_ALLOWANCE else f", {times:g} times what the noise explains"
    )
    several = estimate.design.library.several_runs
    return [
        f"The best equation for {lhs} misses it by {left:.1%}{beyond}. The library may lack a "
        "term: raise the degree or the order, or add extra terms or input fields."
        + (" Or the runs may follow different equations." if several else "")
    ]
