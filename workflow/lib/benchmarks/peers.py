"""pdesift with its defaults beside PySINDy with settings tuned to each equation."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np
import xarray as xr
from scipy.ndimage import median_filter

from pdesift.api.discovery import discover
from pdesift.core.result import ByTerm, Equation, Result
from pdesift.core.terms import Term, Variable
from pdesift.dynamics.simulation.corruption import corrupt
from pdesift.models.definition import load_model
from workflow.lib.benchmarks.meters import Row, timed, traced_mb, verdict

PEER = "pysindy"


def pysindy_fit(
    run: xr.Dataset,
    seed: int,
    filtered: bool,
    *,
    order: int,
    windows: Mapping[str, float],
    threshold: float,
) -> Result:
    """Weak SINDy, behind a 3x3 median if `filtered`. A window reaches its axis over `windows`."""
    import pysindy

    # PySINDy places its windows with NumPy's global generator.
    np.random.seed(seed)  # noqa: NPY002
    library = pysindy.WeakPDELibrary(
        function_library=pysindy.PolynomialLibrary(2, include_bias=False),
        derivative_order=order,
        spatiotemporal_grid=np.stack(np.meshgrid(run.x, run.t, indexing="ij"), axis=-1),
        include_bias=True,
        K=500,
        p=4,
        H_xt=[np.ptp(run[dim].values) / windows[dim] for dim in "xt"],
    )
    optimizer = pysindy.STLSQ(threshold=threshold, alpha=1e-12, normalize_columns=False)
    model = pysindy.SINDy(feature_library=library, optimizer=optimizer)
    field = median_filter(run.u.values.T, 3) if filtered else run.u.values.T
    model.fit(field[..., None], t=run.t.values, feature_names=["u"])
    named = zip(model.get_feature_names(), model.coefficients()[0], strict=True)
    equation = Equation(Variable("u", ("t",)), ByTerm({_term(name): c for name, c in named if c}))
    return Result([equation], ["u"], ["t", "x"], PEER)


def _term(name: str) -> Term:
    """PySINDy writes u**2*u_xx as `u^2u_11`."""
    power, _, axes = name.partition("u_")
    factors = [Variable("u")] * {"": 0, "1": 0, "u": 1, "u^2": 2}[power]
    return Term.of(*factors, *([Variable("u", ("x",) * len(axes))] if axes else []))


def compare(
    runs: Mapping[str, xr.Dataset],
    *,
    methods: Sequence[str],
    seeds: Sequence[int],
    corruptions: Mapping[str, Mapping[str, Any]],
    pysindy: Mapping[str, Mapping[str, Any]],
) -> Iterator[Row]:
    """Every tool on the same corrupted copies of each model's clean run, one after the other."""
    for model, clean in runs.items():
        for corruption, options in corruptions.items():
            # The filter rescues PySINDy from outliers, but only harms it under Gaussian noise.
            filtered = bool(options.get("outliers"))
            peaks = {}
            for seed in seeds:
                run = corrupt(clean, seed=seed, **options)
                calls: dict[str, Callable[[], Result]] = {
                    PEER: partial(pysindy_fit, run, seed, filtered, **pysindy[model])
                }
                calls |= {method: partial(discover, run, method) for method in methods}
                for method, call in calls.items():
                    if model == next(iter(runs)) and method not in peaks:
                        call()  # Its imports are not measured.
                    if method not in peaks:
                        peaks[method] = traced_mb(call)
                    result, seconds = timed(call)
                    case = {"corruption": corruption, "model": model, "method": method}
                    cost = {"seed": seed, "cpu_seconds": seconds, "peak_mb": peaks[method]}
                    yield case | cost | verdict(result, load_model(model))
