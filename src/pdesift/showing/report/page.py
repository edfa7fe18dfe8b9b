"""The report: one HTML page that needs no other file and no network."""

import json
import warnings
from collections.abc import Sequence
from importlib.metadata import version

import matplotlib as mpl
import xarray as xr

from pdesift.core.progress import track
from pdesift.core.result import Result
from pdesift.judging.prediction.check import Check
from pdesift.showing.exports import as_latex
from pdesift.showing.figures.style import styled
from pdesift.showing.report.curves import coefficient_pictures, error_pictures, size_pictures
from pdesift.showing.report.fragment import templates
from pdesift.showing.report.maps import data_pictures, prediction_pictures, residual_pictures


def page(
    result: Result, runs: Sequence[xr.Dataset], cleaned: Sequence[xr.Dataset], check: Check
) -> str:
    data, residuals, predictions = [], [], []
    # Users' names must not reach TeX, and may hold letters that the font lacks.
    with styled(), mpl.rc_context({"text.usetex": False}), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        for index, outcome in enumerate(track(check.runs, "Drawing")):
            of_run = f" in run {index + 1}" if len(runs) > 1 else ""
            data += list(data_pictures(runs[index], cleaned[index], of_run))
            residuals += list(residual_pictures(result.equations, outcome, of_run))
            errors = error_pictures(outcome, result.dims[0])
            predictions.append([*prediction_pictures(outcome), *errors])
        coefficients = list(coefficient_pictures(result.equations))
        sizes = list(size_pictures(result.equations))
    template = templates().get_template("page.html")
    return template.render(
        result=result,
        runs=runs,
        check=check,
        coefficients=coefficients,
        data=data,
        sizes=sizes,
        residuals=residuals,
        predictions=predictions,
        latex=as_latex(result),
        json=json.dumps(result.to_dict()),
        version=version("pdesift"),
    )
