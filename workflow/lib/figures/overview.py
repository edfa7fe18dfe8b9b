"""The README's picture."""

import io

import xarray as xr
from matplotlib.figure import Figure
from PIL import Image

from pdesift.core.result import Result
from pdesift.core.storage import PathLike, atomic
from pdesift.report.notation import LATEX
from pdesift.report.style import VERMILION, new_figure, styled
from workflow.lib.figures.drawing import TRUTH, show_field

DOTS_PER_INCH, COLOURS = 180, 96


@styled()
def overview_figure(result: Result, fields: xr.Dataset) -> Figure:
    figure = new_figure(2.9, 8.0)
    left, middle, right = figure.subplots(1, 3, width_ratios=[1.15, 1, 1])
    measured, predicted = (fields[n].dropna("t", how="all") for n in ("measured", "predicted"))
    limit = float(abs(fields["true"]).max())
    show_field(left, measured, limit)
    left.set_title("Data with noise, outliers and gaps")
    show_field(middle, predicted, limit)
    middle.set_title(f"Predicted from the true field at $t = {float(predicted.t[0]):g}$")

    last = fields.isel(t=-1)
    right.plot(last.x, last["predicted"], color=VERMILION, label="predicted")
    right.plot(last.x, last["true"], **TRUTH, label="true")
    right.set(xlabel="$x$", ylabel="$u$", title=f"At $t = {float(last.t):g}$")
    right.set_ylim(-1.1 * limit, 1.4 * limit)
    right.legend(loc="upper center", ncols=2)
    (equation,) = result.equations
    figure.suptitle(f"Found from the data on the left:   ${LATEX.equation(equation)}$", size=13)
    return figure


@styled()
def save_small(figure: Figure, path: PathLike) -> None:
    """As a PNG with a palette, since every version of it stays in git."""
    buffer = io.BytesIO()
    figure.savefig(buffer, format="png", dpi=DOTS_PER_INCH)
    with atomic(path) as draft:
        Image.open(buffer).convert("RGB").quantize(COLOURS).save(draft, optimize=True)
