"""The report: one HTML page that needs no other file and no network."""

import json
import warnings
from collections.abc import Sequence
from importlib.metadata import version

import matplotlib as mpl
import xarray as xr

from pdesift.core.progress import track
from pdesift.core.result import Result
from pdesift.dynamics.prediction.check import Check
from pdesift.report.exports import as_latex
from pdesift.report.html.curves import coefficient_pictures, error_pictures, size_pictures
from pdesift.report.html.drawing import Picture
from pdesift.report.html.fragment import templates
from pdesift.report.html.maps import data_pictures, prediction_pictures, residual_pictures
from pdesift.report.html.samples import misfit_pictures, sample_pictures
from pdesift.report.style import styled


def page(
    result: Result, runs: Sequence[xr.Dataset], cleaned: Sequence[xr.Dataset], check: Check
) -> str:
    data, residuals, predictions = list[Picture](), [], []
    # Users' names must not reach TeX, and may hold letters that the font lacks.
    with styled(), mpl.rc_context({"text.usetex": False}), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        for index, outcome in enumerate(track(check.runs, "Drawing")):
            of_run = f" in run {index + 1}" if len(runs) > 1 else ""
            if (field := outcome.reconstruction) is None:
                data += list(data_pictures(runs[index], cleaned[index], of_run))
                residuals += list(residual_pictures(result.equations, outcome, of_run))
            else:
                data += list(sample_pictures(runs[index], cleaned[index], field, of_run))
                residuals += list(misfit_pictures(runs[index], cleaned[index], field, of_run))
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
