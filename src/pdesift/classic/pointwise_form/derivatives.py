"""Numerical derivatives along one axis: the five schemes of the PDE-FIND supplement (2.2)."""

import math
from dataclasses import dataclass
from typing import NoReturn

import numpy as np
from scipy import sparse

from pdesift.core.errors import InputError
from pdesift.core.runs import is_even, spacing
from pdesift.numerics.differences import derivative_matrix
from pdesift.numerics.smoothing import tikhonov_smooth

SCHEMES = ("polynomial", "finite_difference", "gaussian", "tikhonov", "spectral")
# A Gaussian kernel is cut off at this many deviations.
GAUSSIAN_REACH = 4
# The spectral filter is exp(-(k / cut-off) ** FILTER_POWER): flat, then steep.
FILTER_POWER = 8


@dataclass(frozen=True)
class Differentiator:
    """Derivatives along one axis. `width`, in cells, says how much the scheme smooths.

    | scheme | `degree` | `width` |
    |---|---|---|
    | polynomial | of the fitted polynomial | points on each side |
    | finite_difference | order of accuracy | |
    | gaussian | order of accuracy of the differences | the kernel's deviation |
    | tikhonov | the same | the fourth root of lambda |
    | spectral | | the wavelength of the filter's cut-off; 0 for no filter |

    A derivative whose stencil holds a NaN is NaN.
    """

    dim: str
    coordinate: np.ndarray
    scheme: str
    degree: int
    width: float

    @property
    def margin(self) -> int:
        """Cells at each end where the scheme is unreliable."""
        reach = {"polynomial": 1, "gaussian": GAUSSIAN_REACH, "tikhonov": GAUSSIAN_REACH}
        return math.ceil(reach.get(self.scheme, 0) * self.width)

    def apply(self, values: np.ndarray, order: int, axis: int, at: np.ndarray) -> np.ndarray:
        """The derivative of this order along `axis`, at the indices `at`."""
        if order == 0:
            return values.take(at, axis)
        lines = np.moveaxis(values, axis, 0)
        shape = (len(at), *lines.shape[1:])
        lines = lines.reshape(len(lines), -1)
        if self.scheme == "spectral":
            result = self._spectral(lines, order)[at]
        else:
            result = self._stencils(order, at) @ self._smoothed(lines)
        return np.moveaxis(result.reshape(shape), 0, axis)

    def _stencils(self, order: int, at: np.ndarray) -> sparse.csr_array:
        if self.scheme == "polynomial":
            if order > self.degree:
                cause = f"a polynomial of degree {self.degree} has no derivative {order}"
                self._refuse(cause, "Lower the order, or raise the polynomial's degree and width")
            return derivative_matrix(self.coordinate, order, self.degree, int(self.width), at)
        reach = (order + 1) // 2 + (self.degree + 1) // 2 - 1
        if len(self.coordinate) <= 2 * reach:
            self._refuse(f"derivative {order} needs {2 * reach + 1} points", "Lower the order")
        return derivative_matrix(self.coordinate, order, 2 * reach, reach, at)

    def _smoothed(self, lines: np.ndarray) -> np.ndarray:
        if self.scheme == "gaussian" and self.width:
            from scipy.ndimage import gaussian_filter1d

            self._require_even()
            return gaussian_filter1d(lines, self.width, axis=0, truncate=GAUSSIAN_REACH)
        if self.scheme == "tikhonov":
            # Tikhonov's derivative g is the slope of the curve s that minimises
            # |s - f|^2 + lambda |g'|^2. Solving for s instead of g makes the system banded.
            self._require_even(lines)
            return tikhonov_smooth(lines, self.width**4)
        return lines

    def _spectral(self, lines: np.ndarray, order: int) -> np.ndarray:
        self._require_even(lines)
        size = len(lines)
        frequency = np.fft.fftfreq(size)
        response = (2j * np.pi * frequency / spacing(self.coordinate)) ** order
        response *= np.exp(-((frequency * self.width) ** FILTER_POWER))
        if size % 2 == 0 and order % 2:
            # The Nyquist mode has no direction.
            response[size // 2] = 0
        if np.iscomplexobj(lines):
            return np.fft.ifft(response[:, None] * np.fft.fft(lines, axis=0), axis=0)
        spectrum = response[: size // 2 + 1, None] * np.fft.rfft(lines, axis=0)
        return np.fft.irfft(spectrum, size, axis=0)

    def _require_even(self, whole_lines: np.ndarray | None = None) -> None:
        cure = "Use polynomial derivatives, or the method sift"
        if not is_even(self.coordinate):
            self._refuse("the axis is unevenly spaced", cure)
        if whole_lines is not None:
            missing = np.isnan(whole_lines)
            if (missing.any(axis=0) & ~missing.all(axis=0)).any():
                self._refuse("cells are missing", cure)

    def _refuse(self, cause: str, cure: str) -> NoReturn:
        raise InputError(f"No {self.scheme} derivative along {self.dim}: {cause}. {cure}.")
