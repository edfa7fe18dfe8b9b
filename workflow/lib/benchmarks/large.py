"""The default method on large data, all with outliers in a tenth of the cells."""

import json
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path

import xarray as xr

from pdesift.api.discovery import discover
from pdesift.core import storage
from pdesift.core.result import Result
from pdesift.dynamics.simulation.corruption import corrupt
from pdesift.models.definition import Model, Table, load_model
from workflow.lib.benchmarks import large_fields
from workflow.lib.benchmarks.fields import FIELDS, corrupted_field
from workflow.lib.benchmarks.meters import (
    PDESIFT,
    CommandFailed,
    Row,
    commanded,
    launched,
    timed,
    traced_mb,
    verdict,
)

DRIFT = {"u_t": large_fields.DRIFT}
ON_CLUSTER = """
import sys
import dask
from distributed import Client
from pdesift.cli.main import main
dask.config.set({"distributed.nanny.pre-spawn-environ.MALLOC_TRIM_THRESHOLD_": None})
with Client(n_workers=2, threads_per_worker=1, memory_limit="1.5GB", dashboard_address=None):
    sys.exit(main(sys.argv[1:]))
"""


def in_memory(field: str, sizes: Sequence[Mapping[str, int]]) -> Iterator[Row]:
    for points in sizes:
        yield _through_the_api(corrupted_field(field, points), FIELDS[field])


def porous_medium(points: Mapping[str, int]) -> Iterator[Row]:
    run = corrupt(large_fields.barenblatt(points), seed=0, outliers=1)
    yield _through_the_api(run, {"u_t": large_fields.POROUS_MEDIUM})


def _through_the_api(run: xr.Dataset, truth: Model | Table) -> Row:
    """The peak is what the call holds besides the field itself."""
    discover(corrupted_field("kdv_burgers", {"t": 32, "x": 48}))  # Imports are not measured.
    result, seconds = timed(partial(discover, run))
    cost = {"cpu_seconds": seconds, "peak_mb": traced_mb(partial(discover, run))}
    return {"route": "API", "data_mb": run.nbytes / 1e6} | cost | verdict(result, truth)


def two_fields(clean: xr.Dataset, work: Path) -> Iterator[Row]:
    """The reaction-diffusion system."""
    path = work / "reaction_diffusion.nc"
    storage.write(corrupt(clean, seed=0, outliers=1), path)
    truth = load_model("reaction_diffusion")
    yield _on_file(path, "pdesift discover", partial(commanded, "discover", path, truth))


def beyond_memory(points: Mapping[str, int], cap_gb: float, work: Path) -> Iterator[Row]:
    """A file through commands whose address space is capped, and on a local cluster."""
    path, axes, cap = work / "waves.nc", large_fields.axes_of(points), cap_gb * 1e9
    large_fields.write_frames(path, axes, large_fields.waves(axes))
    repair = (PDESIFT, "repair", path, "-o", work / "repaired.nc")
    yield _on_file(
        path, "pdesift discover", lambda: commanded("discover", path, DRIFT, cap_bytes=cap)
    )
    yield _on_file(path, "two workers", partial(_on_cluster, path))
    yield _on_file(path, "pdesift repair", lambda: launched(*repair, cap_bytes=cap)[1])


def hidden_feature(
    points: Mapping[str, int], cap_gb: float, places: Sequence[Sequence[float]], work: Path
) -> Iterator[Row]:
    """A file of noise with a small feature, once at each place."""
    path, axes = work / "spots.nc", large_fields.axes_of(points)
    command = partial(commanded, "discover", path, DRIFT, cap_bytes=cap_gb * 1e9)
    for place in places:
        large_fields.write_frames(path, axes, large_fields.spots(axes, place))
        yield {"case": f"hidden_feature at {place}"} | _on_file(path, "pdesift discover", command)


def _on_file(path: Path, route: str, measure: Callable[[], Row]) -> Row:
    """Failing is a result."""
    row = {"route": route, "data_mb": path.stat().st_size / 1e6}
    try:
        return row | measure()
    except CommandFailed as error:
        return row | {"right_terms": False, "failure": str(error).splitlines()[-1]}


def _on_cluster(path: Path) -> Row:
    """Only the wall time, as the workers are processes of their own."""
    output, cost = launched(sys.executable, "-c", ON_CLUSTER, "discover", path, "--json")
    result = Result.from_dict(json.loads(output))
    return {"wall_seconds": cost["wall_seconds"]} | verdict(result, DRIFT)
