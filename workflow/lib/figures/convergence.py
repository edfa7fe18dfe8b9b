"""Figure 3 of the DLrSR paper: LrSTR converges."""

from collections.abc import Mapping
from itertools import cycle

import numpy as np
from matplotlib.figure import Figure

from pdesift.core.result import Result
from pdesift.report.style import new_figure, styled
from workflow.lib.labels import scenario_label


@styled()
def convergence(results: Mapping[str, Result]) -> Figure:
    """A curve per scenario, from the history that LrSTR keeps."""
    figure = new_figure(2.7)
    left, right = figure.subplots(1, 2, sharex=True)
    for (scenario, result), dashes in zip(results.items(), cycle(("-", "--", "-."))):
        (history,) = result.diagnostics["history"].values()
        iterations = np.arange(1, len(history["loss"]) + 1)
        left.plot(iterations, history["loss"], dashes, label=scenario_label(scenario, maths=True))
        # There are no coefficients, and so no norm, before the first fit.
        norms = np.ma.masked_equal(history["nuclear_norm"], 0)
        right.plot(iterations, norms, dashes)
    left.set(xlabel="iteration", ylabel="loss", xlim=(0, None), ylim=(0, None))
    right.set(xlabel="iteration", ylabel=r"nuclear norm $\|D(Z, Q)\,\xi\|_*$")
    figure.legend(loc="outside lower center", ncols=len(results))
    return figure
