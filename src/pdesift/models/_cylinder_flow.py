"""Two-dimensional flow past a cylinder: Fourier pseudo-spectral, with volume penalisation.

The cylinder has unit diameter and sits at the origin of a periodic box, in a stream of unit speed.
A strong drag stops the fluid inside it (Angot, Bruneau and Fabrie 1999), and a fringe at the far
end restores the uniform stream before it comes round again. Both forces are local, so between
them the vorticity obeys the plain Navier-Stokes equation.
"""

import math

import numpy as np
from scipy import fft

# The box, in diameters. The cylinder blocks a twelfth of its width.
INFLOW, LENGTH, WIDTH = -6.0, 24, 12
FRINGE_CENTRE, FRINGE_HALF_WIDTH, FRINGE_DRAG = 15.5, 1.2, 5.0
# Where the fringe's drag is still below rounding error.
FRINGE_START = 12.0
# The time step over the cell size.
COURANT = 0.4


class CylinderFlow:
    """The vorticity's Fourier modes, on a grid of `resolution` cells per diameter."""

    def __init__(self, resolution: int, viscosity: float) -> None:
        self.viscosity, self.longest_step = viscosity, COURANT / resolution
        self.shape = (LENGTH * resolution, WIDTH * resolution)
        x = INFLOW + np.arange(self.shape[0])[:, None] / resolution
        y = -WIDTH / 2 + np.arange(self.shape[1]) / resolution
        self.kx = 2 * np.pi * fft.fftfreq(self.shape[0], 1 / resolution)[:, None]
        self.ky = 2 * np.pi * fft.rfftfreq(self.shape[1], 1 / resolution)[None, :]
        self.k_squared = self.kx**2 + self.ky**2
        stream = 1 / np.where(self.k_squared, self.k_squared, np.inf)
        self.to_u, self.to_v = 1j * self.ky * stream, -1j * self.kx * stream

        # A sharp cut-off would spread the cylinder's force over the box as ripples.
        cutoff = np.pi * resolution
        taper = np.exp(-36 * ((self.kx / cutoff) ** 16 + (self.ky / cutoff) ** 16))
        self.curl_x, self.curl_y = 1j * self.kx * taper, -1j * self.ky * taper

        # The edge is one cell wide, and the drag as strong as the explicit step allows.
        inside = (1 - np.tanh(2 * resolution * (np.hypot(x, y) - 0.5))) / 2
        self.fringe = FRINGE_DRAG * np.exp(-(((x - FRINGE_CENTRE) / FRINGE_HALF_WIDTH) ** 4))
        self.drag = inside * 2 / self.longest_step + self.fringe

        # One vortex behind the cylinder breaks the symmetry, so that shedding starts at once.
        self.modes = fft.rfft2(4 * np.exp(-4 * ((x - 1.2) ** 2 + y**2)), norm="forward")
        self.modes[0, 0] = 0

    def advance(self, duration: float) -> None:
        """Runge-Kutta steps of fourth order, with the viscous decay as an integrating factor."""
        steps = math.ceil(duration / self.longest_step - 1e-9)
        h = duration / max(steps, 1)
        half = np.exp(-self.viscosity * self.k_squared * h / 2)
        for _ in range(steps):
            carried, a = half * self.modes, half * self._rate(self.modes)
            b = self._rate(carried + h / 2 * a)
            c = self._rate(carried + h / 2 * b)
            d = self._rate(half * (carried + h * c))
            self.modes = half * (carried + h / 6 * (a + 2 * (b + c))) + h / 6 * d

    def refined(self, resolution: int) -> "CylinderFlow":
        """The same flow on a grid that is at least as fine."""
        finer = CylinderFlow(resolution, self.viscosity)
        rows, columns = self.shape[0] // 2, self.shape[1] // 2
        finer.modes[:] = 0
        finer.modes[:rows, :columns] = self.modes[:rows, :columns]
        finer.modes[1 - rows :, :columns] = self.modes[1 - rows :, :columns]
        return finer

    def sample(self, x: np.ndarray, y: np.ndarray) -> np.ndarray:
        """Vorticity and both velocities on any grid, as (3, x, y), from the Fourier series."""
        along = np.exp(1j * np.outer(x - INFLOW, self.kx))
        # The modes with negative ky are not stored: they are the conjugates of the others.
        across = np.exp(1j * np.outer(self.ky, y + WIDTH / 2)) * np.where(self.ky.T, 2, 1)
        modes = np.array([self.modes, self.to_u * self.modes, self.to_v * self.modes])
        fields = (along @ (modes @ across)).real
        fields[1] += 1
        return fields

    def _rate(self, modes: np.ndarray) -> np.ndarray:
        """The curl of the vortex force and of the two drags."""
        w, u, v = (
            fft.irfft2(m, self.shape, norm="forward")
            for m in (modes, self.to_u * modes, self.to_v * modes)
        )
        u += 1
        force_x = fft.rfft2(v * w - self.drag * u + self.fringe, norm="forward")
        force_y = fft.rfft2(-u * w - self.drag * v, norm="forward")
        return self.curl_x * force_y + self.curl_y * force_x
