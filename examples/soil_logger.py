"""Write the tutorial's two files, june.csv and august.csv, into the current folder.

They are made up, but look like a logger's record of soil temperature. The values solve
T_t = D T_xx exactly, and then get noise, spikes, a dead battery and a sensor that drops out.
"""

import numpy as np
import pandas as pd

DIFFUSIVITY = 0.005  # cm^2/s
DEPTHS = np.array([5, 10, 15, 20, 30, 40])  # cm
# The surface's swings: a daily cycle and slower weather, as a period in hours and a size in kelvin.
SWINGS = {12: 1.5, 24: 7.0, 53: 1.5, 130: 2.5}


def record(start: str, mean: float, seed: int) -> pd.DataFrame:
    rng = np.random.default_rng(seed)
    times = pd.date_range(start, periods=7 * 24, freq="h", name="time")
    seconds = (times - times[0]).total_seconds().to_numpy()[:, None]
    values = np.full((len(times), len(DEPTHS)), mean)
    for hours, size in SWINGS.items():
        rate, phase = 2j * np.pi / (3600 * hours), 2j * np.pi * rng.random()
        values += size * np.exp(rate * seconds - np.sqrt(rate / DIFFUSIVITY) * DEPTHS + phase).real
    values += rng.normal(0, 0.05, values.shape)
    values += (rng.random(values.shape) < 0.01) * rng.normal(0, 8, values.shape)
    values[100:104, 3] = -999
    table = pd.DataFrame(values.round(2), times, [f"T{depth}cm (°C)" for depth in DEPTHS])
    return table.drop(times[60:63])


record("2024-06-01", 17.0, seed=1).to_csv("june.csv")
record("2024-08-10", 21.0, seed=2).to_csv("august.csv")
