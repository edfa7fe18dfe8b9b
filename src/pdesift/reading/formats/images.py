"""Images and TIFF stacks. Rows are y, counted from the top, and columns are x."""

from contextlib import ExitStack
from pathlib import Path
from typing import Any

import numpy as np
import xarray as xr

from pdesift.core.errors import InputError
from pdesift.reading import limits
from pdesift.reading.formats.named_arrays import Arrays

# tifffile's letters. Any other axis lists the pages, which are taken as times.
_AXES = {"X": "x", "Y": "y", "Z": "z", "T": "t", "C": "component", "S": "component"}


def open_image(path: Path, stack: ExitStack) -> Arrays:
    from PIL import Image

    with Image.open(path) as image:
        if getattr(image, "n_frames", 1) > 1:
            raise InputError(f"{path.name} is animated: save it as a TIFF stack.")
        grey = image.mode in ("L", "F") or image.mode.startswith("I")
        return _field(np.asarray(image if grey else image.convert("RGB")), "YX" if grey else "YXS")


def open_tiff(path: Path, stack: ExitStack) -> Arrays:
    import tifffile

    with tifffile.TiffFile(path) as file:
        first, *others = file.series
        # Pages that were appended one by one each count as a series.
        pages = [first, *others] if first.axes in ("YX", "YXS") else [first]
        if len(pages) <= len(others) or any(page.shape != first.shape for page in pages):
            raise InputError(f"{path.name} holds several image series: save each as its own file.")
        limits.check_whole(first.size * len(pages))
        values, axes = first.asarray(), first.axes
        if others:
            values, axes = np.stack([page.asarray() for page in pages]), "T" + axes
        imagej = file.imagej_metadata or {}
        # ImageJ calls the pages of any stack slices, until it is told their depth or their rate.
        if "T" not in axes and "spacing" not in imagej:
            axes = axes.replace("Z", "T")
        arrays = _field(values, axes)
        return arrays | _calibration(arrays["u"], imagej, file.pages.first.get_resolution())


def _field(values: np.ndarray, axes: str) -> Arrays:
    if "S" in axes:
        colours = np.moveaxis(values, axes.index("S"), 0)[:3]
        if (colours == colours[0]).all():
            values, axes = colours[0], axes.replace("S", "")
    dims = [_AXES.get(letter, "t") for letter in axes]
    if len(set(dims)) < len(dims):
        raise InputError(f"The image has the axes {axes}: save one channel and one position of it.")
    return {"u": xr.Variable(dims, values, encoding={"conventional_dims": True})}


def _calibration(field: xr.Variable, imagej: dict[str, Any], resolution: Any) -> Arrays:
    """The coordinates that ImageJ states. Other programs' resolutions are meant for printing."""
    steps = {"t": (imagej.get("finterval"), imagej.get("tunit", "s"))}
    if (unit := imagej.get("unit", "pixel")) not in ("pixel", "pixels", "inch"):
        unit = unit.replace("\\u00B5", "µ")
        steps |= {"x": (1 / resolution[0], unit), "y": (1 / resolution[1], unit)}
        steps["z"] = imagej.get("spacing"), unit
    return {
        dim: xr.Variable(dim, step * np.arange(field.sizes[dim]), {"units": unit})
        for dim, (step, unit) in steps.items()
        if step and dim in field.dims
    }
