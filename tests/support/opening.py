"""The runs that `discover` would get."""

from pdesift.api.inputs import opened
from pdesift.reading.to_runs import tidy_runs


def open_runs(data, **reading):
    return tidy_runs(opened(data, reading), reading)
