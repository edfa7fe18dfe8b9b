"""Markdown tables."""

from collections.abc import Iterable, Sequence

import numpy as np


def markdown_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """Columns are padded, so that the table also reads well as plain text."""
    lines = [[str(cell).replace("|", r"\|") for cell in row] for row in (header, *rows)]
    widths = [max(3, *map(len, column)) for column in zip(*lines, strict=True)]
    lines.insert(1, ["-" * width for width in widths])
    return "".join(f"| {' | '.join(map(str.ljust, line, widths))} |\n" for line in lines)


def percent(value: float) -> str:
    """Three digits of an error, or two and an exponent if it is tiny."""
    if 0 < value < 1e-3:
        return np.format_float_scientific(value, 1, unique=False, exp_digits=1)
    return f"{value:#.3g}".rstrip(".") if value < 1000 else f"{value:.0f}"
