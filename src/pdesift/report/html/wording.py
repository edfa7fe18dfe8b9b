"""The report's own sentences: its headline, and what was assumed about the noise."""

from collections.abc import Sequence
from typing import NamedTuple

import xarray as xr

from pdesift.core.result import Result
from pdesift.core.runs import names
from pdesift.reading.notes import notes_of
from pdesift.report.summary import quality_lines
from pdesift.sift.repair import notes_on

_NOISE_MODELS = {
    "weak_form": (
        "Each measurement is taken as the true value plus noise of mean zero. Unless a line below "
        "says otherwise, that noise has one size, which was estimated from the finest scales of "
        "the data, and is independent from cell to cell. Outliers were found and refilled first."
    ),
    "joint_fit": (
        "Each sample is taken as the true value plus independent Gaussian noise of mean zero. "
        "Unless a line below says otherwise, that noise has one size, which was estimated together "
        "with the field. Samples far from the fitted field were left out as outliers."
    ),
}
_NO_NOISE_MODEL = (
    "This method has no model of the noise. It cleans the data and differentiates it, and takes "
    "what remains as exact."
)
_ERRORS = (
    "The standard errors allow for this noise and for any misfit beyond it. They cannot show an "
    "error in the calibration, the positions or the times."
)


class Notes(NamedTuple):
    """A result's notes, by their subject."""

    verdict: list[str]
    noise: list[str]
    reading: list[str]


def headline(result: Result) -> str:
    if result.status == "no_equation":
        return "The equation does not fit" if result.parameters else "No equation found"
    if result.parameters:
        return "The parameters of the equation"
    return {
        "found": "The equation behind the data",
        "ambiguous": "One of several equations that fit",
        "approximate": "An approximate equation",
    }[result.status]


def sorted_notes(
    result: Result, runs: Sequence[xr.Dataset], cleaned: Sequence[xr.Dataset]
) -> Notes:
    reading = list(dict.fromkeys(note for run in runs for note in notes_of(run)))
    own = [note for note in result.notes if note not in reading]
    flaws = notes_on(cleaned)
    noise = [note for note in own if note in flaws or note.startswith("The noise")]
    stated = [
        f"The standard deviations of {name.removesuffix('_error')} were stated by the user."
        for name in names(runs[0], "error")
    ]
    verdict = [note for note in own if note not in noise]
    return Notes(verdict, [*quality_lines(result), *stated, *noise], reading)


def noise_model(result: Result) -> str:
    if result.estimator not in _NOISE_MODELS:
        return _NO_NOISE_MODEL
    return f"{_NOISE_MODELS[result.estimator]} {_ERRORS}"
