"""The status of an equation, from questions that every estimator answers in its own way."""

from dataclasses import dataclass

from pdesift.core.result import Status
from pdesift.core.terms import Variable


@dataclass
class Findings:
    explains_the_data: bool
    fits_to_the_noise: bool
    has_rivals: bool = False
    well_posed: bool = True
    holds_everywhere: bool = True
    # Whether it sets the offsets and gains of sensors that are too few to tell those from a source.
    calibrated: bool = False

    @property
    def status(self) -> Status:
        if not self.explains_the_data:
            return "no_equation"
        if self.objections():
            return "approximate"
        return "ambiguous" if self.has_rivals or self.calibrated else "found"

    @property
    def leaves_only_noise(self) -> bool:
        return bool(self.explains_the_data and self.fits_to_the_noise and self.holds_everywhere)

    def objections(self) -> list[str]:
        """Why an equation that explains the data is only approximate."""
        tests = {
            "it leaves more than is known to be noise": self.fits_to_the_noise,
            "its coefficients differ between parts of the data": self.holds_everywhere,
            "it is ill-posed, as backward diffusion is": self.well_posed,
        }
        return [objection for objection, passed in tests.items() if not passed]

    def _doubts(self, lhs: Variable) -> list[str]:
        """Why an equation that leaves only noise is ambiguous."""
        doubts = []
        if self.has_rivals:
            doubts.append(
                f"This data cannot decide between several equations for {lhs}. More of it, or a "
                "run from another start, may."
            )
        if self.calibrated:
            doubts.append(
                f"The equation for {lhs} holds if the sensors are miscalibrated. A steady source, "
                "or a medium that differs from place to place, can look the same."
            )
        return doubts

    def remarks(self, lhs: Variable) -> list[str]:
        return {
            "found": [],
            "ambiguous": self._doubts(lhs),
            "approximate": [
                f"The equation for {lhs} is approximate: {', and '.join(self.objections())}."
            ],
            "no_equation": [],
        }[self.status]
