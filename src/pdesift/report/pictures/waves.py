"""Measured against modelled dispersion and decay."""

from collections.abc import Iterable, Iterator

import numpy as np
import xarray as xr

from pdesift.core.runs import dims
from pdesift.report.evidence.dispersion import Dispersion
from pdesift.report.pictures.drawing import ROW_HEIGHT, WIDTH, Picture, label
from pdesift.report.style import BLUE, new_figure


def dispersion_pictures(found: Iterable[Dispersion], run: xr.Dataset) -> Iterator[Picture]:
    time = dims(run)[0]
    for waves in found:
        in_time, in_space = (run[dim].attrs.get("units") for dim in (time, waves.along))
        frequency = _titled("angular frequency", "rad", in_time)
        wavenumber = _titled(f"wavenumber along {waves.along}", "rad", in_space)
        if waves.driven:
            across, up, decay = frequency, wavenumber, f"decay along {waves.along}"
        else:
            across, up, decay = wavenumber, frequency, "decay rate"
        decay = _titled(decay, "1", in_space if waves.driven else in_time)
        figure = new_figure(1.2 * ROW_HEIGHT, WIDTH)
        panels = [("Dispersion", up, np.imag), ("Decay", decay, np.real)]
        # Rounding errors must not fill a panel in which the true answer is zero.
        least = 0.02 * np.abs(waves.values).max()
        for axes, (title, ylabel, part) in zip(figure.subplots(1, 2), panels, strict=True):
            lines = axes.plot(waves.curve_at, np.sort(-part(waves.curve), axis=1), color=BLUE)
            dots = axes.errorbar(
                waves.at, -part(waves.values), 2 * part(waves.errors), fmt="ko", elinewidth=0.6
            )
            bars = np.outer([-2, 2], np.median(part(waves.errors))) + part(waves.values)
            shown = -np.append(part(waves.curve), bars)
            low, high = min(shown.min(), 0), max(shown.max(), 0)
            margin = max(0.08 * (high - low), least)
            axes.set(title=title, xlabel=across, ylabel=ylabel, ylim=(low - margin, high + margin))
            axes.set_xscale("log" if waves.driven else "linear")
        figure.legend([dots, lines[0]], ["measured", "the equation"], loc="outside right center")
        yield Picture(f"dispersion_{waves.along}", figure, _caption(waves))


def _titled(name: str, above: str, units: str | None) -> str:
    return label(f"{name} ({above}/{units})" if units else name)


def _caption(waves: Dispersion) -> str:
    if waves.driven:
        how = (
            f"Dots show how each frequency is delayed and damped along {waves.along}, from the "
            "cross-spectra of neighbouring places. That assumes waves that run one way."
        )
    else:
        how = f"Dots show how fast each Fourier mode along {waves.along} turns and decays"
        how += "".join(
            f", at the wavenumber {k:.3g} along {d}" for d, k in waves.across.items() if k
        )
        how += "."
    return f"{how} They do not use the equation's coefficients. Bars are two standard errors."
