"""Read the table in a text file or a sheet: below any title, above any footer."""

import csv
import re
from collections import deque
from collections.abc import Collection
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import numpy as np
import pandas as pd

from pdesift.core.errors import InputError
from pdesift.reading.cells import decimal_mark, is_label, is_value, parse_cells
from pdesift.reading.headers import BODY_ROWS, Row, find_header, first_data_row, probe

# The table must start within this many lines. Fewer will do if they are long.
HEAD_LINES = 300
HEAD_CHARACTERS = 200_000
SNIFFED_CHARACTERS = 2000


@dataclass(frozen=True)
class Table:
    """Cells by column; the index of `body` holds line numbers. `header` may be empty.

    `gaps` numbers the lines between those of `body` that hold only missing values. They matter
    where the order of the rows is the only coordinate.
    """

    header: Row
    units: Row
    body: pd.DataFrame
    gaps: pd.Index
    decimal: str | None

    def column(self, index: int, name: str) -> np.ndarray | None:
        """The column's numbers or times; None if it holds text."""
        cells = self.body.iloc[:, index]
        if cells.dtype.kind in "biufmM":
            return cells.to_numpy()
        return parse_cells(cells, f"column {name}", self.decimal, "line")

    def with_gaps(self, values: np.ndarray) -> np.ndarray:
        """One row of `values` per row of `body`, with NaN put in for the gaps."""
        if self.gaps.empty:
            return values
        places = self.body.index.searchsorted(self.gaps)
        return np.insert(values.astype(np.result_type(values, float)), places, np.nan, axis=0)


def read_text(path: Path, notes: list[str]) -> Table:
    encoding = _encoding(path)
    with path.open(encoding=encoding) as file:
        lines = file.readlines(HEAD_CHARACTERS)[:HEAD_LINES]
        lines += islice(file, 3 * BODY_ROWS if len(lines) < HEAD_LINES else 0)
    lines = [line.lstrip("\ufeff").rstrip("\n") for line in lines]
    delimiter = _delimiter(lines)
    head = [_split(line, delimiter) for line in lines]
    start = first_data_row(head)
    width = max(len(row) for row in head[start : start + BODY_ROWS])
    sample = pd.Series([cell for row in head[start:] for cell in probe(row)][:600], dtype=str)
    decimal = decimal_mark(sample) or ("." if delimiter == "," else None)
    body = pd.read_csv(
        path,
        encoding=encoding,
        sep=r"\s+" if delimiter == " " else delimiter,
        decimal=decimal if decimal and decimal != delimiter else ".",
        header=None,
        names=range(max(len(row) for row in head[max(start - 1, 0) :])),
        index_col=False,
        skiprows=start,
        skip_blank_lines=False,
        skipinitialspace=True,
        low_memory=False,
    )
    body.index = pd.RangeIndex(start + 1, start + 1 + len(body))
    blank: list[int] = []
    if body.iloc[:, [0, width - 1]].isna().to_numpy().any():
        with path.open(encoding=encoding) as file:
            blank = [number for number, line in enumerate(file, start=1) if line.isspace()]
            file.seek(0)
            (last,) = deque(file, maxlen=1)
        cells = _split(last, delimiter)
        if not last.endswith("\n") and 0 < len(cells) < width and not is_label(cells[0]):
            raise InputError(
                f"{path.name} is truncated: it ends in the middle of line {body.index[-1]}. Copy "
                "it again, or remove that line."
            )
    # In a single column a blank line is an empty cell, unless the whole file is double-spaced.
    spacers = blank if width > 1 or len(blank) >= len(body) // 2 else []
    return _table(head[:start], body, width, spacers, decimal, notes)


def _encoding(path: Path) -> str:
    import charset_normalizer

    # Numbers give a detector little to go on, so it chooses among the usual encodings only.
    usual = ["utf_8", "utf_16", "utf_16_le", "utf_32", "cp1252"]
    match = charset_normalizer.from_path(path, cp_isolation=usual, threshold=1).best()
    if match is None:
        raise ValueError("it is not text")
    return match.encoding


def _delimiter(lines: list[str]) -> str:
    import clevercsv

    # The last lines, since a title above the table would mislead.
    filled = [line for line in lines if re.search(r"\d", line)] or lines
    count = max(4, SNIFFED_CHARACTERS // (1 + len(filled[len(filled) // 2])))
    dialect = clevercsv.Sniffer().sniff("\n".join(filled[-count:]), delimiters=",;\t| ")
    return str((dialect and dialect.delimiter) or ";")


def _split(line: str, delimiter: str) -> Row:
    line = line.expandtabs().strip() if delimiter == " " else line
    return [c.strip() for c in next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))]


def read_sheets(path: Path, notes: list[str]) -> dict[str, Table]:
    """The table of each sheet that holds one."""
    tables = {}
    for name, sheet in pd.read_excel(path, sheet_name=None, header=None, engine="calamine").items():
        top = sheet.head(HEAD_LINES).to_numpy(dtype=object)
        head = [["" if pd.isna(cell) else str(cell).strip() for cell in row] for row in top]
        if any(is_value(cell) for row in head for cell in probe(row)):
            start = first_data_row(head)
            body = sheet.iloc[start:].set_axis(pd.RangeIndex(start + 1, len(sheet) + 1))
            tables[str(name)] = _table(head[:start], body, body.shape[1], [], None, notes)
    if not tables:
        raise InputError(f"No sheet of {path.name} holds a table of numbers: check the export.")
    return tables


def _table(
    above: list[Row],
    body: pd.DataFrame,
    width: int,
    spacers: Collection[int],
    decimal: str | None,
    notes: list[str],
) -> Table:
    present = body.notna().to_numpy()
    occupied = present.any(axis=1)
    gaps = body.index[~occupied].difference(pd.Index(spacers, dtype=int))
    margin = int(present.any(axis=0).argmax())
    body = _without_remarks(body[occupied] if not occupied.all() else body, margin, notes)
    gaps = gaps[gaps < body.index[-1]]
    has_cells = body.notna().to_numpy().any(axis=0)
    filled = range(int(has_cells.argmax()), len(has_cells) - int(has_cells[::-1].argmax()))
    header, units = find_header(above, filled, width)
    # Without a header, an empty column inside the table is a position without data.
    used = [
        index
        for index in range(len(has_cells))
        if has_cells[index] or any(header[index : index + 1]) or (index in filled and not header)
    ]

    def cells(row: Row) -> Row:
        return [row[index] if index < len(row) else "" for index in used] if row else []

    return Table(cells(header), cells(units), body.iloc[:, used].infer_objects(), gaps, decimal)


def _without_remarks(body: pd.DataFrame, margin: int, notes: list[str]) -> pd.DataFrame:
    """Without rows of spaces, comments and a footer, all of which put text in the first column."""
    if body.iloc[:, margin].dtype.kind != "O":
        return body
    codes, distinct = pd.factorize(body.iloc[:, margin].astype(str).fillna(""))
    first = pd.Series(distinct).str.strip()
    alone = body.iloc[:, margin + 1 :].isna().to_numpy().all(axis=1)
    comment = first.str.match(r"[#%](?![A-Z/0]+[!?]?$)")  # but not #N/A or #DIV/0!
    keep = ~((alone & (first == "").to_numpy()[codes]) | comment.to_numpy()[codes])
    body, codes = body[keep], codes[keep]
    end = len(body)
    if is_value(first[codes[end // 2]]):
        while is_label(first[codes[end - 1]]):
            end -= 1
    if end < len(body):
        notes.append(f"Left out the footer from line {body.index[end]} on.")
    return body.iloc[:end]
