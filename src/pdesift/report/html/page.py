"""The report: one HTML page that needs no other file and no network."""

import base64
import json
from collections.abc import Sequence

import xarray as xr

from pdesift.core.result import Result
from pdesift.dynamics.prediction.check import Check
from pdesift.report.evidence.dispersion import is_linear
from pdesift.report.evidence.parts import Parts
from pdesift.report.exports import as_latex
from pdesift.report.html import wording
from pdesift.report.html.fragment import templates
from pdesift.report.pictures.collection import all_pictures
from pdesift.report.pictures.drawing import Picture, rendered
from pdesift.report.provenance import Origin, checksums, versions


def page(
    result: Result,
    runs: Sequence[xr.Dataset],
    cleaned: Sequence[xr.Dataset],
    check: Check,
    parts: Parts,
    origin: Origin,
) -> str:
    return (
        templates()
        .get_template("page.html")
        .render(
            result=result,
            runs=runs,
            check=check,
            by_parts=parts,
            origin=origin,
            pictures=all_pictures(result, runs, cleaned, check, parts),
            png=_png,
            wording=wording,
            notes=wording.sorted_notes(result, runs, cleaned),
            is_linear=is_linear(result.equations),
            latex=as_latex(result),
            json=json.dumps(result.to_dict()),
            versions=versions(),
            checksums=checksums(origin, runs),
        )
    )


def _png(picture: Picture) -> str:
    return base64.b64encode(rendered(picture.figure, "png")).decode("ascii")
