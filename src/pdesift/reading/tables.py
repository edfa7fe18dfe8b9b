"""Find the table in a text file or a sheet: below any title, above any footer."""

import csv
import re
from collections import deque
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from statistics import mode

import numpy as np
import pandas as pd

from pdesift.core.errors import InputError
from pdesift.reading import naming
from pdesift.reading.cells import decimal_mark, is_label, is_value, parse_cells

# The table must start within this many lines, and be recognisable from this many cells of each.
HEAD_LINES = 300
HEAD_CELLS = 40
# This many rows of values in a row are the table, not details of the export above it.
BODY_ROWS = 8
SNIFFED_CHARACTERS = 4000

Row = list[str]


@dataclass(frozen=True)
class Table:
    """Cells by column; the index of `body` holds line numbers. `header` may be empty."""

    header: Row
    units: Row
    body: pd.DataFrame
    decimal: str | None

    def column(self, index: int, name: str) -> np.ndarray | None:
        """The column's numbers or times; None if it holds text."""
        cells = self.body.iloc[:, index]
        if cells.dtype.kind in "biufmM":
            return cells.to_numpy()
        return parse_cells(cells, f"column {name}", self.decimal, "line")


def read_text(path: Path, notes: list[str]) -> Table:
    import charset_normalizer
    import clevercsv

    # Numbers give a detector little to go on, so it chooses among the usual encodings only.
    usual = ["utf_8", "utf_16", "utf_16_le", "utf_32", "cp1252"]
    match = charset_normalizer.from_path(path, cp_isolation=usual, threshold=1).best()
    if match is None:
        raise ValueError("it is not text")
    encoding, ends_cleanly = match.encoding, str(match).endswith(("\n", "\r"))
    del match
    with path.open(encoding=encoding) as file:
        lines = [line.lstrip("\ufeff").rstrip("\n") for line in islice(file, HEAD_LINES)]

    filled = [line for line in lines if re.search(r"\d", line)] or lines
    count = max(3, SNIFFED_CHARACTERS // (1 + len(filled[len(filled) // 2])))
    dialect = clevercsv.Sniffer().sniff("\n".join(filled[-count - 1 :]), delimiters=",;\t| ")
    delimiter = (dialect and dialect.delimiter) or ";"
    spaced = delimiter == " "
    cut = [line.expandtabs().strip() for line in lines] if spaced else lines
    head = [
        [
            cell.strip()
            for cell in next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
        ]
        for line in cut
    ]
    start = _first_data_row(head)
    width = max(len(row) for row in head[start : start + BODY_ROWS])
    sample = pd.Series([cell for row in head[start:] for cell in row[:HEAD_CELLS]][:600], dtype=str)
    decimal = decimal_mark(sample) or ("." if delimiter == "," else None)
    body = pd.read_csv(
        path,
        encoding=encoding,
        sep=r"\s+" if spaced else delimiter,
        decimal=decimal if decimal and decimal != delimiter else ".",
        header=None,
        names=range(max(width, *(len(row) for row in head[max(start - 1, 0) :]))),
        index_col=False,
        skiprows=start,
        skip_blank_lines=False,
        skipinitialspace=True,
        low_memory=False,
    )
    if not ends_cleanly and len(body) > 1 and _is_cut_short(path, encoding, delimiter, width):
        raise InputError(
            f"{path.name} is truncated: it ends in the middle of line {start + len(body)}. Copy "
            "it again, or remove that line."
        )
    body.index = pd.RangeIndex(start + 1, start + 1 + len(body))
    return _table(head[:start], body, width, decimal, notes)


def _is_cut_short(path: Path, encoding: str, delimiter: str, width: int) -> bool:
    with path.open(encoding=encoding) as file:
        (last,) = deque(file, maxlen=1)
    cells = last.split() if delimiter == " " else last.split(delimiter)
    return 0 < len(cells) < width and is_value(cells[0].strip('" '))


def read_sheets(path: Path, notes: list[str]) -> dict[str, Table]:
    """The table of each sheet that holds one."""
    tables = {}
    for name, sheet in pd.read_excel(path, sheet_name=None, header=None, engine="calamine").items():
        sheet = sheet.dropna(axis="columns", how="all")
        top = sheet.head(HEAD_LINES).to_numpy(dtype=object)
        head = [["" if pd.isna(cell) else str(cell).strip() for cell in row] for row in top]
        if any(is_value(cell) for row in head for cell in row[:HEAD_CELLS]):
            start = _first_data_row(head)
            body = sheet.iloc[start:].set_axis(pd.RangeIndex(start + 1, len(sheet) + 1))
            tables[str(name)] = _table(head[:start], body, body.shape[1], None, notes)
    if not tables:
        raise InputError(f"No sheet of {path.name} holds a table of numbers: check the export.")
    return tables


def _first_data_row(head: list[Row]) -> int:
    rows = {index: row[:HEAD_CELLS] for index, row in enumerate(head) if any(row)}
    values = {index: sum(map(is_value, row)) for index, row in rows.items()}
    labels = {index: sum(map(is_label, row)) for index, row in rows.items()}
    numeric = [index for index in rows if values[index]]
    if not numeric:
        raise InputError("The table has no rows of numbers: check the export.")
    usual_labels = mode(labels[index] for index in reversed(numeric))
    usual_values = mode(values[index] for index in reversed(numeric))

    def is_data(index: int) -> bool:
        return labels[index] <= usual_labels or labels[index] < values[index]

    order = list(rows)
    starts = (
        place
        for place, index in enumerate(order)
        if values[index] >= min(2, usual_values) or (values[index] and len(rows[index]) > 2)
        if all(map(is_data, order[place : place + BODY_ROWS]))
    )
    place = next(starts, order.index(numeric[0]))
    first, *rest = (head[index] for index in order[place : place + 2])
    # The first row of a wide table is a header of numbers, after a corner cell or without one.
    cornered = rest and not is_value(first[0]) and is_value(rest[0][0])
    if rest and (cornered or len(first) == len(rest[0]) - 1) and (len(first) > 8 or not place):
        return order[place + 1]
    return order[place]


def _table(
    above: list[Row], body: pd.DataFrame, width: int, decimal: str | None, notes: list[str]
) -> Table:
    body = _without_remarks(body.dropna(how="all"), notes)
    header, units = _header(above, int(body.notna().any().to_numpy().nonzero()[0].max()) + 1, width)
    used = [
        index
        for index, filled in enumerate(body.notna().any())
        if filled or any(header[index : index + 1])
    ]

    def cells(row: Row) -> Row:
        return [row[index] if index < len(row) else "" for index in used] if row else []

    return Table(cells(header), cells(units), body.iloc[:, used].infer_objects(), decimal)


def _without_remarks(body: pd.DataFrame, notes: list[str]) -> pd.DataFrame:
    """Without rows of spaces, comments and a footer, all of which put text in the first column."""
    if body.iloc[:, 0].dtype.kind != "O":
        return body
    first = body.iloc[:, 0].astype(str).fillna("").str.strip()
    alone = body.iloc[:, 1:].isna().all(axis="columns")
    keep = ~((alone & (first == "")) | first.str.match(r"[#%](?![A-Z/0]+[!?]?$)"))
    body, first = body[keep], first[keep]
    end = len(body)
    if is_value(first.iloc[end // 2]):
        while is_label(first.iloc[end - 1]):
            end -= 1
    if end < len(body):
        notes.append(f"Left out the footer from line {body.index[end]} on.")
    return body.iloc[:end]


def _header(above: list[Row], filled: int, width: int) -> tuple[Row, Row]:
    """The row of names and the row of units below it; either may be empty."""
    rows = []
    for row in [row for row in above if any(row)][-3:]:
        row = [row[0].lstrip("#% "), *row[1:]]  # NumPy and MATLAB write the header as a comment
        if len(row) > width and not row[0]:
            row = row[1:]
        if len(row) > width:  # spaces as separators have split `x (m)` in two
            row = re.sub(r"\0(?=[(\[])", " ", "\0".join(row)).split("\0")
        if len(row) == width - 1 and width == filled and width > 3:  # no corner cell
            row = ["", *row]
        if sum(map(bool, row)) >= max(filled - 1, min(filled, 2)) and not any(row[width + 1 :]):
            rows.append(row)
        elif rows:  # units may be given for only some of the columns
            rows.append(row if len(row) == len(rows[-1]) else [])

    full = [place for place, row in enumerate(rows) if sum(map(bool, row)) >= filled - 1 and row]
    if not full:
        return [], []
    place = max(full, key=lambda place: (_axis_count(rows[place]), place))
    below = rows[place + 1] if place + 1 < len(rows) else []
    return rows[place], [re.sub(r"^[(\[](.*)[)\]]$", r"\1", cell) for cell in below]


def _axis_count(row: Row) -> int:
    """How many cells name an axis or give a coordinate, which a title or units seldom do."""
    return sum(is_value(cell) or naming.is_axis(cell) for cell in row[:HEAD_CELLS])
