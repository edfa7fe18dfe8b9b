"""Find where a table's values start, and which of the rows above them is its header."""

import re
from statistics import mode

from pdesift.core.errors import InputError
from pdesift.reading import naming
from pdesift.reading.tables.cells import is_label, is_value

# The table must start within this many lines.
HEAD_LINES = 300
# A long row is judged by about this many of its cells.
PROBED_CELLS = 40
# This many rows of values in a row are the table, not details of the export above it.
BODY_ROWS = 8
# A row of more numbers than this, after a corner cell, is the header of a wide table.
WIDE_ROW = 8

Row = list[str]


def probe(row: Row) -> Row:
    return row[:: 1 + len(row) // PROBED_CELLS]


def first_data_row(head: list[Row]) -> int:
    rows = {index: probe(row) for index, row in enumerate(head) if any(row)}
    values = {index: sum(map(is_value, row)) for index, row in rows.items()}
    labels = {index: sum(map(is_label, row)) for index, row in rows.items()}
    numeric = [index for index in rows if values[index]]
    if not numeric:
        raise InputError("The table has no rows of numbers: check the export.")
    usual_labels = mode(labels[index] for index in reversed(numeric))
    usual_values = mode(values[index] for index in reversed(numeric))

    def is_data(index: int) -> bool:
        return labels[index] <= usual_labels or labels[index] - usual_labels < values[index]

    order = list(rows)
    starts = (
        place
        for place, index in enumerate(order)
        if values[index] >= min(2, usual_values)
        or (values[index] and len(rows[index]) > 1 + bool(labels[index]))
        if all(map(is_data, order[place : place + BODY_ROWS]))
    )
    place = next(starts, order.index(numeric[0]))
    first, *rest = (head[index] for index in order[place : place + 2])
    if rest and (len(first) > WIDE_ROW or not place) and _heads_a_matrix(first, rest[0]):
        return order[place + 1]
    return order[place]


def _heads_a_matrix(row: Row, below: Row) -> bool:
    """Whether a row of numbers has a corner cell, or lacks one, before the coordinates."""
    margin = next((index for index, cell in enumerate(below) if is_value(cell)), 0)
    if len(row) == len(below) - 1:
        return True
    if len(row) <= margin or is_value(row[margin]) or not is_value(below[margin]):
        return False
    # An empty corner may just be a missing value, but coordinates do not repeat or go missing.
    cells = row[margin + 1 : max(index for index, cell in enumerate(row) if cell) + 1]
    return is_label(row[margin]) or (all(map(is_value, cells)) and len(set(cells)) == len(cells))


def find_header(above: list[Row], filled: range, width: int) -> tuple[Row, Row, Row]:
    """The row above the names, the names, and the row of units below them; any may be empty.

    The rows of values have `width` cells, and nothing outside the columns `filled`.
    """
    written = [row for row in above if any(is_label(cell) or is_value(cell) for cell in row)]
    rows = [_aligned(row, filled, width) for row in written[-3:]]
    full = [
        place
        for place, row in enumerate(rows)
        if sum(map(bool, row)) >= max(len(filled) - 1, min(len(filled), 2))
        and not any(row[width + 1 :])
    ]
    if not full:
        return [], [], []
    place = max(full, key=lambda place: (_axis_count(rows[place]), place))
    names, *below = rows[place : place + 2]
    units = below[0] if below and len(below[0]) == len(names) else []
    return (
        rows[place - 1] if place else [],
        names,
        [re.sub(r"^[(\[](.*)[)\]]$", r"\1", cell) for cell in units],
    )


def without_pivot(above: Row, names: Row, below: Row) -> tuple[Row, Row, Row]:
    """The field of each column, the names and the units, if the header has a pivot table's form.

    That form has the fields above, the name of the columns' axis in the corner, and the name of
    the rows' axis below the corner, where units would stand.
    """
    margin = next((index for index, cell in enumerate(below) if not cell), 0)
    if not margin or any(below[margin:]) or not all(map(is_value, probe(names[margin:]))):
        return [], names, below
    down, across = below[margin - 1], names[margin - 1]
    repeated = len(above) > margin + 1 and above[margin] == above[margin + 1] != ""
    two_axes = naming.is_axis(down) and not (naming.time_rank(down) and naming.time_rank(across))
    if not (repeated or two_axes):
        return [], names, below
    # A workbook merges the cells above the columns of one field.
    fields = list(above)
    for index in range(1, len(fields)):
        fields[index] = fields[index] or fields[index - 1]
    return fields, [*below[: margin - 1], f"{down}\\{across}", *names[margin:]], []


def _aligned(row: Row, filled: range, width: int) -> Row:
    row = [row[0].lstrip("#% "), *row[1:]]  # NumPy and MATLAB write the header as a comment
    if len(row) > width and not row[0]:
        row = row[1:]
    if len(row) > width:  # spaces as separators have split `x (m)` or `T @ t=0` apart
        row = re.sub(r"\0(?=[(\[@])|(?<=@)\0", " ", "\0".join(row)).split("\0")
    if len(row) == width - 1 and width == len(filled) and width > 3:  # no corner cell
        row = ["", *row]
    return row


def _axis_count(row: Row) -> int:
    """How many cells name an axis or give a coordinate, which a title or units seldom do."""
    return sum(is_value(cell) or naming.is_axis(cell) for cell in probe(row))
