"""All the figures of a report, by the section that they belong to."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

import xarray as xr

from pdesift.core.progress import track
from pdesift.core.result import Result
from pdesift.dynamics.prediction.check import Check
from pdesift.report.evidence.dispersion import dispersions
from pdesift.report.evidence.parts import Parts
from pdesift.report.pictures.coefficients import part_pictures, varying_pictures
from pdesift.report.pictures.curves import error_pictures, size_pictures
from pdesift.report.pictures.drawing import Picture, drawing
from pdesift.report.pictures.lines import line_pictures
from pdesift.report.pictures.maps import data_pictures, prediction_pictures, residual_pictures
from pdesift.report.pictures.samples import misfit_pictures, sample_pictures
from pdesift.report.pictures.waves import dispersion_pictures

LONGEST_NAME = 60


@drawing()
def all_pictures(
    result: Result,
    runs: Sequence[xr.Dataset],
    cleaned: Sequence[xr.Dataset],
    check: Check,
    parts: Parts,
) -> dict[str, list[Picture]]:
    """Each picture has a name of its own, which is safe as the name of a file."""
    sections: dict[str, list[Picture]] = defaultdict(list)
    taken: set[str] = set()

    def add(section: str, pictures: Iterable[Picture], suffix: str = "") -> None:
        for picture in pictures:
            name = re.sub(r"\W+", "_", picture.name)[:LONGEST_NAME].strip("_") + suffix
            # Some file systems take u and U for the same letter.
            while name.casefold() in taken:
                name += "_"
            taken.add(name.casefold())
            sections[section].append(picture._replace(name=name))

    for number, outcome in enumerate(track(check.runs, "Drawing"), 1):
        raw, used = runs[number - 1], cleaned[number - 1]
        of_run, suffix = (f" in run {number}", f"_run{number}") if len(runs) > 1 else ("", "")
        section = f"prediction {number}"
        add(section, line_pictures(raw, used, outcome, of_run), suffix)
        add(section, prediction_pictures(outcome), suffix)
        add(section, error_pictures(outcome, raw[result.dims[0]]), suffix)
        if (field := outcome.reconstruction) is None:
            add("data", data_pictures(raw, used, of_run), suffix)
            add("residual", residual_pictures(result.equations, outcome, of_run), suffix)
        else:
            add("data", sample_pictures(raw, used, field, of_run), suffix)
            add("residual", misfit_pictures(raw, used, field, of_run), suffix)
    add("varying", varying_pictures(result.equations, runs[0]))
    add("parts", part_pictures(parts))
    add("dispersion", dispersion_pictures(dispersions(result.equations, cleaned[0]), runs[0]))
    add("sizes", size_pictures(result.equations))
    return sections
