"""Open a result that was saved as JSON or netCDF, in any released format."""

import json
from pathlib import Path

from pdesift.api.discovery import Discovery
from pdesift.api.inputs import origin_of
from pdesift.core import storage
from pdesift.core.errors import InputError
from pdesift.core.geometry import Geometry
from pdesift.core.result import FORMAT_VERSION, Result
from pdesift.core.storage import PathLike
from pdesift.dynamics.prediction.check import Check


def load(path: PathLike) -> Discovery:
    """The result that `to_json` or `to_netcdf` wrote. It has no data, so `check` needs some."""
    file = Path(path)
    if not file.is_file():
        raise InputError(f"There is no file {file}: check its name.")
    try:
        is_netcdf = file.suffix.lower() == ".nc"
        record = json.loads(storage.read(file).attrs["result"] if is_netcdf else file.read_bytes())
        version = record["format_version"]
        if version <= FORMAT_VERSION:
            checked = Check.from_dict(record["check"]) if "check" in record else None
            own = vars(Result.from_dict(record))
            own["geometry"] = Geometry.from_dict(record.get("geometry", {}), own["dims"][1:])
            origin = origin_of("pdesift.load", path, {})
            return Discovery(
                **own, origin=origin, start_date=record.get("start_date"), prediction=checked
            )
    except (ValueError, KeyError, TypeError, AttributeError, OSError) as error:
        raise InputError(
            f"{file} is no result of pdesift: give a .json or .nc file that it wrote."
        ) from error
    raise InputError(f"{file} has format {version}, from a newer pdesift: upgrade to open it.")
