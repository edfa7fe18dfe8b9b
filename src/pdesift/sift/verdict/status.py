"""The status of an equation, from questions that every estimator answers in its own way."""

from dataclasses import dataclass

from pdesift.core.result import Status
from pdesift.core.terms import Variable

# No equation is accepted that leaves more than this share, as a root mean square, unexplained.
MOST_UNEXPLAINED = 0.6
# A misfit or a term up to this share of the left-hand side can come from a solver or the sampling.
SYSTEMATIC = 0.02
# A misfit beyond the noise does not average out: it counts as this many independent errors.
SYSTEMATIC_MODES = 10
# A term is small under this share of the left-hand side. An equation is settled only if the data
# would have shown any further term that is not small.
SMALL = 0.1
# Enough terms fit any smooth field, each gaining a little. So an equation with `LONG` terms must
# owe its fit to each: without it the misfit is `ELBOW` times larger, as a root mean square.
LONG, ELBOW = 6, 4.0


@dataclass
class Findings:
    explains_the_data: bool
    fits_to_the_noise: bool
    has_rivals: bool
    well_posed: bool = True
    holds_everywhere: bool = True
    # False if the noise that it fits to may be signal that the sampling does not resolve.
    resolved: bool = True

    @property
    def status(self) -> Status:
        if not self.explains_the_data:
            return "no_equation"
        if self.objections():
            return "approximate"
        return "ambiguous" if self.has_rivals else "found"

    def objections(self) -> list[str]:
        """Why an equation that explains the data is only approximate."""
        tests = {
            "it misses the data by more than the noise": self.fits_to_the_noise,
            "its coefficients differ between parts of the data": self.holds_everywhere,
            "it is ill-posed, as backward diffusion is": self.well_posed,
            "the data is sampled too coarsely to tell its noise": self.resolved,
        }
        return [objection for objection, passed in tests.items() if not passed]

    def remarks(self, lhs: Variable) -> list[str]:
        return {
            "found": [],
            "ambiguous": [
                f"This data cannot decide between several equations for {lhs}. More of it, or a "
                "run from another start, may."
            ],
            "approximate": [
                f"The equation for {lhs} is approximate: {', and '.join(self.objections())}."
            ],
            "no_equation": [],
        }[self.status]
