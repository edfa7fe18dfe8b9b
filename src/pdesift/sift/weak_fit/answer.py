"""What a search of the weak form hands to the verdict."""

from dataclasses import dataclass, field

from pdesift.sift.selection.beam import Subset
from pdesift.sift.weak_fit.estimate import Estimate


@dataclass
class Answer:
    estimate: Estimate
    # The least sum of squares that an equation with fewer major terms leaves, over the noise's.
    shorter: float
    rounds: int
    converged: bool
    # The terms that a flaw of the data could have made.
    minor: Subset = Subset()
    rivals: list[Estimate] = field(default_factory=list)
    residual_by_size: dict[int, float] = field(default_factory=dict)
    # What the fit has learnt of the measurement. The level is a share of the field's spread.
    notes: list[str] = field(default_factory=list)
    noise_level: float = 0.0
    # Whether the calibration took up what may be a source, or a rate that varies.
    may_hide_a_source: bool = False
