"""The Python API's `fit`: the parameters of an equation that the user already knows."""

from collections.abc import Mapping, Sequence
from typing import Literal, Unpack

from pdesift.api.discovery import Discovery
from pdesift.api.every_block import Runs, on_every_block
from pdesift.api.grouping import groups_in
from pdesift.api.inputs import Source, opened, origin_of
from pdesift.core.errors import InputError
from pdesift.core.formulas import Bounds, Formulas
from pdesift.core.geometry import Geometry
from pdesift.core.progress import stage
from pdesift.core.result import Result
from pdesift.core.runs import dims, names
from pdesift.reading.fields.interpolation import naming_dropped_points
from pdesift.reading.options import ReadOptions
from pdesift.reading.to_runs import tidy
from pdesift.report.units import parameter_units
from pdesift.sift.parameters.estimation import ESTIMATORS, fit_parameters
from pdesift.sift.pooling.claims import Parameters
from pdesift.stages import denoise


def fit(
    data: Source | Sequence[Source],
    equation: str | Sequence[str],
    *,
    start: Mapping[str, float] | None = None,
    bounds: Bounds | None = None,
    estimator: Literal["weak_form", "joint_fit"] | None = None,
    check: bool = False,
    **reading: Unpack[ReadOptions],
) -> Discovery:
    """Fit the parameters of `equation`, such as `"u_t = D*u_xx + r*u*(1 - u/K)"`, to `data`.

    - `data`: as for `discover`.
    - `equation`: one equation, or a list of them, which may share parameters. A name that is no
      field, derivative, coordinate, scalar or function is a parameter.
    - `start`, `bounds`: for any of the parameters, a first value, and a lower and an upper bound.
      Either bound may be None.
    - `estimator`: by default, the sampling decides.
    - `check`: also integrate the equations and judge their prediction.
    - `reading`: options such as `var`, `dims` and `errors`; see `ReadOptions`.

    The values are in `result.parameters`. Raises `InputError` for data or options that it refuses.
    """
    if estimator not in (None, *ESTIMATORS):
        raise InputError(f"Unknown `estimator` {estimator!r}: choose weak_form or joint_fit.")
    datasets = opened(data, reading)
    runs, large = tidy(datasets, reading)
    first = runs[0]
    formulas = Formulas.parse(
        equation,
        names(first),
        dims(first),
        start,
        bounds,
        names(first, "scalar"),
        Geometry.of(first),
    )

    def fit_to(runs: Runs) -> tuple[Result, Runs]:
        cleaned = [denoise(run, "repair") for run in runs]
        with stage("Fitting the parameters"):
            return fit_parameters(cleaned, formulas, estimator), cleaned

    with naming_dropped_points(runs):
        result, cleaned = fit_to(runs)
    if large:
        result, runs, cleaned = on_every_block(
            (result, runs, cleaned), large, lambda found, _: Parameters(found, formulas), fit_to
        )
    texts = [equation] if isinstance(equation, str) else equation
    for fitted, text in zip(result.equations, texts, strict=True):
        fitted.groups = groups_in(fitted, text, first)
    result.notes += [
        f"{name} was fitted as a parameter: the data's variable of that name is not used."
        for name in result.parameters
        if name in datasets[0].variables
    ]
    for name, units in parameter_units(equation, runs[0]).items():
        result.parameters[name].units = units
    arguments = {"equation": equation, "start": start, "bounds": bounds, "estimator": estimator}
    origin = origin_of("pdesift.fit", data, {**arguments, **reading})
    discovery = Discovery.of(result, runs, cleaned, origin)
    discovery.formulas = formulas
    if check:
        discovery.check()
    return discovery
