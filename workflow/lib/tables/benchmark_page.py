"""The benchmarks' measurements as Markdown."""

import os
import platform
from collections.abc import Iterable, Mapping
from importlib.metadata import version

import numpy as np
import pandas as pd

from workflow.lib.benchmarks.peers import PEER
from workflow.lib.score_summaries import error_digits
from workflow.lib.tables.markdown import markdown_table


def page(parts: Mapping[str, pd.DataFrame]) -> str:
    """A section for each part of the benchmark that is given."""
    sections = {
        "peers": ("Beside PySINDy", peer_tables),
        "api": ("Through the API", scaling_table),
        "command_line": ("Through the command line", scaling_table),
        "workflow": ("Through the workflow", scaling_table),
        "samples": ("Scattered samples", samples_table),
        "start_up": ("Start-up", start_up_table),
        "large": ("Large data", large_table),
    }
    given = [(title, table(parts[p])) for p, (title, table) in sections.items() if p in parts]
    return "\n".join(
        [f"# Benchmarks\n\n{machine()}\n", *(f"## {t}\n\n{text}" for t, text in given)]
    )


def machine() -> str:
    packages = ", ".join(f"{name} {version(name)}" for name in ("numpy", "scipy", "pdesift"))
    system = f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores"
    return f"{system}; Python {platform.python_version()}, {packages}. All on one thread."


def peer_tables(rows: pd.DataFrame) -> str:
    """Medians over the seeds, then the geometric mean of each speed-up over the models."""
    keys = ["corruption", "model", "method"]
    rows = rows.assign(error_percent=rows.error_percent.where(rows.right_terms))
    cases = rows.groupby(keys, sort=False)
    table = cases[["cpu_seconds", "peak_mb", "error_percent"]].median()
    table["right"] = cases.right_terms.agg(lambda right: f"{right.sum()}/{len(right)}")
    peer = table.cpu_seconds.xs(PEER, level="method").reindex(table.index.droplevel("method"))
    table["speed_up"] = peer.to_numpy() / table.cpu_seconds
    lines = [
        [*key, *map(_number, (r.cpu_seconds, r.speed_up, r.peak_mb)), r.right, _error(r)]
        for key, r in table.iterrows()
    ]
    header = ["Corruption", "Model", "Method", "CPU s", "Speed-up", "Peak MB", "Right", "Error %"]
    speed_ups = table.speed_up.drop(PEER, level="method")
    means = np.exp(np.log(speed_ups).groupby(["corruption", "method"], sort=False).mean())
    summary = [[*key, _number(mean)] for key, mean in means.items()]
    return "\n".join(
        [
            f"Speed-ups are against PySINDy {version(PEER)}. Errors are of the right runs only.\n",
            markdown_table(header, lines),
            markdown_table(["Corruption", "Method", "Geometric mean of the speed-up"], summary),
        ]
    )


def scaling_table(rows: pd.DataFrame) -> str:
    """A line per case and a column per size. Growth compares the last two sizes."""
    sizes = sorted(rows.cells.unique())
    lines = []
    for (_, case, field), group in rows.groupby(["kind", "case", "field"], sort=False):
        group = group.sort_values("cells")
        growth = (group.cpu_seconds / group.cpu_seconds.shift()).iloc[-1]
        peak = group.peak_mb.iloc[-1] if "peak_mb" in group else np.nan
        right = group.right_terms.dropna().map({True: "yes", False: "no"})
        lines.append([case, field, *_numbers([*group.cpu_seconds, growth, peak]), ", ".join(right)])
    header = ["Case", "Field", *(f"CPU s, {cells:,} cells" for cells in sizes)]
    return markdown_table([*header, "Growth", "Peak MB, largest", "Right, by size"], lines)


def samples_table(rows: pd.DataFrame) -> str:
    lines = [
        [r.field, f"{r.samples:,}", f"`{r.call}`", r.route, *_numbers([r.cpu_seconds, r.peak_mb])]
        + [_outcome(r), _error(r)]
        for _, r in rows.iterrows()
    ]
    header = ["Field", "Samples", "Call", "Route", "CPU s", "Peak MB", "Right", "Error %"]
    return markdown_table(header, lines)


def start_up_table(rows: pd.DataFrame) -> str:
    lines = [
        [f"`{r.command}`", *_numbers([r.wall_seconds, r.cpu_seconds, r.peak_mb])]
        for r in rows.itertuples()
    ]
    return markdown_table(["Command", "Wall s", "CPU s", "Peak MB"], lines)


def large_table(rows: pd.DataFrame) -> str:
    costs = ["data_mb", "cpu_seconds", "wall_seconds", "peak_mb"]
    rows = rows.reindex(
        columns=["case", "route", *costs, "right_terms", "error_percent", "failure"]
    )
    lines = [
        [r.case, r.route, *_numbers([*r[costs], r.peak_mb / r.data_mb]), _outcome(r), _error(r)]
        for _, r in rows.iterrows()
    ]
    header = [
        "Case",
        "Route",
        "Data MB",
        "CPU s",
        "Wall s",
        "Peak MB",
        "Peak / data",
        "Right",
        "Error %",
    ]
    return markdown_table(header, lines)


def _outcome(row: pd.Series) -> str:
    if pd.notna(row.get("failure")):
        return row.failure
    return "" if pd.isna(row.right_terms) else "yes" if row.right_terms else "no"


def _error(row: pd.Series) -> str:
    return "" if pd.isna(row.error_percent) else error_digits(row.error_percent)


def _number(value: float) -> str:
    return "" if pd.isna(value) else np.format_float_positional(value, 3, False, False, "-")


def _numbers(values: Iterable[float]) -> list[str]:
    return [_number(value) for value in values]
