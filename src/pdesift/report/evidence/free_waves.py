"""The complex rate s at which each Fourier mode of the data changes.

On a periodic axis a mode's amplitude obeys da/dt = s a, which a regression over time solves. On
any other the amplitude is taken under a window w. For a linear equation with the symbol s(k),

    da/dt = s(k) a + c_1 a' + c_2 a'' + ...,

where a', a'' are the amplitudes under the derivatives of w. So those join the regression, and
the window leaves no bias. With several fields, or second order in time, s is an eigenvalue.
"""

from collections.abc import Iterator, Mapping
from functools import reduce

import numpy as np
import xarray as xr
from numpy.polynomial import polynomial
from scipy import signal
from scipy.interpolate import make_interp_spline

from pdesift.core.runs import dims, spacing
from pdesift.dynamics.boundaries import joins_up, repeats_its_end
from pdesift.numerics.arrays import scattered

MOST_WAVES = 24
# A mode must have this many times the power of the noise, which is at least this share of the most.
SIGNIFICANT, NOISE_FLOOR = 20.0, 1e-7
STRAIGHT = 30.0
# What the rates leave of a mode's change must be noise, or under this share of that change. Under a
# window less is allowed, since taking out its leaks magnifies any misfit.
MOST_LEFT, MOST_LEFT_IF_WINDOWED = 0.25, 0.02
# Errors come from leaving out each of this many groups of frames in turn.
GROUPS = 6
# The patterns, by their singular values, that show whether an axis is periodic.
PATTERNS = 4
# It is if its seam is as smooth as this share of its other points.
SMOOTH_SHARE = 0.7
# The longest filter in time, in frames.
LONGEST_FILTER = 17

# A wavenumber, its rate, and the errors of the rate's two parts as one complex number.
Wave = tuple[float, complex, complex]


def free_waves(
    data: xr.Dataset, along: str, orders: Mapping[str, int], time_order: int
) -> tuple[dict[str, float], list[Wave]]:
    """The wavenumbers of the strongest mode along the other axes, and the waves that share them.

    `data` is even and has no gaps. `orders` has the highest derivative to allow for on each axis.
    """
    across, waves = _measured(data, along, orders, time_order, SMOOTH_SHARE)
    # In a rough field no window works, but a seam that is no rougher than the rest does no harm.
    return (across, waves) if waves else _measured(data, along, orders, time_order, 1.0)


def _measured(
    data: xr.Dataset, along: str, orders: Mapping[str, int], time_order: int, share: float
) -> tuple[dict[str, float], list[Wave]]:
    time, *space = dims(data)
    values = np.stack([field.values - field.values.mean() for field in data.values()], axis=-1)
    windows = {}
    for axis, dim in enumerate(space, 1):
        values = np.delete(values, -1, axis) if repeats_its_end(values, axis) else values
        count = values.shape[axis]
        windows[dim] = (
            np.ones((1, count)) if _wraps(values, axis, share) else _windows(count, orders[dim])
        )

    def transformed(derivatives: Mapping[str, int]) -> np.ndarray:
        window = reduce(np.multiply.outer, [windows[d][derivatives.get(d, 0)] for d in space])
        return np.fft.fftn(values * window[..., None], axes=range(1, len(space) + 1))

    modes, axis = transformed({}), space.index(along)
    power = np.mean(np.abs(modes) ** 2, axis=0)
    noise = np.median(power.reshape(-1, len(data)), axis=0)
    noise = np.maximum(noise, NOISE_FLOOR * power.reshape(-1, len(data)).max(axis=0)) + 1e-300
    strength = (power / noise).max(axis=-1)
    np.moveaxis(strength, axis, 0)[0] = 0
    # Waves that run straight along the axis are the easiest to read, so they are preferred.
    preference = np.ones(strength.shape)
    np.moveaxis(preference, axis, -1)[(0,) * (len(space) - 1)] = STRAIGHT
    peak = np.unravel_index((strength * preference).argmax(), strength.shape)
    line = (*peak[:axis], slice(None), *peak[axis + 1 :])
    numbers = [
        2 * np.pi * np.fft.fftfreq(n, spacing(data[d].values))
        for d, n in zip(space, strength.shape, strict=True)
    ]
    usable = (strength[line] > SIGNIFICANT) & (np.iscomplexobj(values) | (numbers[axis] > 0))
    chosen = np.flatnonzero(usable)
    chosen = chosen[:: max(1, -(-len(chosen) // MOST_WAVES))]

    own = modes[:, *line] / np.sqrt(noise)
    leaks = [transformed({d: n})[:, *line] for d in space for n in range(1, len(windows[d]))]
    # A steady source, or an offset, leaks through the window too.
    others = np.concatenate([own[..., :0], *leaks, *[np.ones_like(own[..., :1])] * bool(leaks)], -1)
    step = spacing(data[time].values)
    quiet = own[:, np.argsort(-np.abs(numbers[axis]))[: len(numbers[axis]) // 2]]
    filters, gains = _filters(quiet, time_order)
    waves = [
        (numbers[axis][mode], rate / step, error / step)
        for mode in chosen
        for rate, error in _rates(own[:, mode], others[:, mode], filters, gains)
    ]
    across = {d: float(k[i]) for d, k, i in zip(space, numbers, peak, strict=True) if d != along}
    return across, waves


def _wraps(values: np.ndarray, axis: int, share: float) -> bool:
    """Whether the ends join up. Noise would hide a kink, so the leading patterns are tested."""
    count = values.shape[axis]
    lines = np.moveaxis(values, axis, 0).reshape(count, -1)
    vectors, sizes, _ = np.linalg.svd(lines[:, scattered(lines.shape[1], 512)], False)
    sums = np.insert((vectors * sizes)[:, :PATTERNS], 0, 0, axis=0).cumsum(axis=0)
    integral = make_interp_spline(np.linspace(0, 1, count + 1), sums)
    edges = (np.linspace(0, 1, min(blocks, count) + 1) for blocks in (count, 48, 16))
    return all(joins_up(np.diff(integral(points), axis=0), 0, share) for points in edges)


def _windows(count: int, order: int) -> np.ndarray:
    """A squared Hann window, and its derivatives up to `order`."""
    spectrum = np.fft.rfft(np.sin(np.pi * (np.arange(count) + 0.5) / count) ** 4)[:3]
    slopes = 1j * np.arange(3)
    return np.array([np.fft.irfft(spectrum * slopes**n, count) for n in range(min(order, 4) + 1)])


def _filters(quiet: np.ndarray, order: int) -> tuple[list[np.ndarray], np.ndarray]:
    """Filters for the derivatives in time up to `order`, and the noise that each lets through.

    Differences and means of neighbouring frames relate exactly, by z = 2 tanh(s / 2). Further
    means take out noise. `quiet` is (time, mode, field), of modes that hold little but noise.
    """
    length = max(order, min(len(quiet) // 8, LONGEST_FILTER))
    filters, gains = [], []
    for n in range(order + 1):
        taps = polynomial.polymul(
            polynomial.polypow([1, -1], n), polynomial.polypow([0.5, 0.5], length - n)
        )
        filters.append(taps[:, None])
        # Sensors filter in time, so the noise need not be white.
        power = np.mean(np.abs(signal.convolve(quiet, taps[:, None, None], "valid")) ** 2, axis=0)
        gains.append(np.sqrt(np.maximum(np.median(power, axis=0), np.sum(taps**2))))
    return filters, np.array(gains)


def _rates(
    own: np.ndarray, others: np.ndarray, filters: list[np.ndarray], gains: np.ndarray
) -> Iterator[tuple[complex, complex]]:
    """Rates per frame, with their errors. `own` is (time, field), and `others` holds its leaks."""
    series = [signal.convolve(own, f, "valid", "direct") for f in filters]
    state, change = (np.hstack(part) / gains[:-1].ravel() for part in (series[:-1], series[1:]))
    leaks = np.hstack(
        [signal.convolve(others, f, "valid", "direct") for f in filters[:-1] if others.size]
        or [state[:, :0]]
    )

    def unleaked(rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        basis = np.linalg.qr(leaks[rows])[0]
        x, y = (part[rows] - basis @ (basis.conj().T @ part[rows]) for part in (state, change))
        return x, y

    frames = np.arange(len(state))
    if len(frames) < 2 * (state.shape[1] + leaks.shape[1]):
        return
    x, y = unleaked(frames)
    # Directions that hold only noise, such as a wave that was never started, are left out.
    rank = int(np.sum(np.linalg.svdvals(x) ** 2 > SIGNIFICANT * len(x)))
    left = np.linalg.norm(y - x @ np.linalg.lstsq(x, y)[0]) ** 2
    from_noise = len(y) * np.sum((gains[1:] / gains[:-1]) ** 2)
    allowed = MOST_LEFT_IF_WINDOWED if others.size else MOST_LEFT
    if not rank or left > 4 * from_noise + allowed * np.linalg.norm(y) ** 2:
        return
    rates = _eigenrates(x, y, rank)
    groups = frames // max(1, min(len(filters[0]), len(frames) // (2 * GROUPS))) % GROUPS
    trials = np.array([_eigenrates(*unleaked(groups != group), rank) for group in range(GROUPS)])
    for rate in rates:
        nearest = trials[range(GROUPS), np.abs(trials - rate).argmin(axis=1)]
        yield rate, complex(nearest.real.std(), nearest.imag.std()) * np.sqrt(GROUPS - 1)


def _eigenrates(state: np.ndarray, change: np.ndarray, rank: int) -> np.ndarray:
    """Of the regression of `change` on the `rank` strongest directions of `state`."""
    left, sizes, right = np.linalg.svd(state, full_matrices=False)
    reduced = left[:, :rank].conj().T @ change @ right[:rank].conj().T / sizes[:rank, None]
    return 2 * np.arctanh(np.linalg.eigvals(reduced) / 2)
