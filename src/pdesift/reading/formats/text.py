"""Text files that hold one table, with any of the usual delimiters and encodings."""

import csv
import re
from collections import deque
from itertools import islice
from pathlib import Path

import pandas as pd

from pdesift.core.errors import InputError
from pdesift.reading.formats import labview
from pdesift.reading.formats.tecplot import is_tecplot, read_tecplot
from pdesift.reading.tables.cells import decimal_mark, is_label
from pdesift.reading.tables.headers import BODY_ROWS, HEAD_LINES, Row, first_data_row, probe
from pdesift.reading.tables.table import Table, build_table

# Fewer than `HEAD_LINES` lines will do if they are long.
HEAD_CHARACTERS = 200_000
SNIFFED_CHARACTERS = 2000


def read_text(path: Path, notes: list[str]) -> Table:
    encoding = _encoding(path)
    with path.open(encoding=encoding) as file:
        lines = file.readlines(HEAD_CHARACTERS)[:HEAD_LINES]
        lines += islice(file, 3 * BODY_ROWS if len(lines) < HEAD_LINES else 0)
    lines = [line.lstrip("\ufeff").rstrip("\n") for line in lines]
    if is_tecplot("\n".join(lines)):
        return read_tecplot(path, encoding)
    delimiter = _delimiter(lines)
    head = _rows(lines, delimiter)
    settings = head[: labview.count_settings(head)]
    head[: len(settings)] = [[] for _ in settings]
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
        (cells,) = _rows([last], delimiter)
        if not last.endswith("\n") and 0 < len(cells) < width and not is_label(cells[0]):
            raise InputError(
                f"{path.name} is truncated: it ends in the middle of line {body.index[-1]}. Copy "
                "it again, or remove that line."
            )
    # In a single column a blank line is an empty cell, unless the whole file is double-spaced.
    spacers = blank if width > 1 or len(blank) >= len(body) // 2 else []
    table = build_table(head[:start], body, width, spacers, decimal, notes)
    return labview.with_settings(table, settings) if settings else table


def _encoding(path: Path) -> str:
    import charset_normalizer

    # Numbers give a detector little to go on, so it chooses among the usual encodings only.
    usual = ["utf_8", "utf_16", "utf_16_le", "utf_32", "cp1252"]
    matches = charset_normalizer.from_path(path, cp_isolation=usual, threshold=1)
    if not matches:
        raise ValueError("it is not text")
    # Nearly any bytes are valid Windows-1252, but they are valid UTF-8 only by design.
    utf_8 = any(match.encoding == "utf_8" for match in matches)
    return "utf_8" if utf_8 and matches[0].encoding == "cp1252" else matches[0].encoding


def _delimiter(lines: list[str]) -> str:
    import clevercsv

    # The last lines, since a title above the table would mislead.
    filled = [line for line in lines if re.search(r"\d", line)] or lines
    count = max(4, SNIFFED_CHARACTERS // (1 + len(filled[len(filled) // 2])))
    dialect = clevercsv.Sniffer().sniff("\n".join(filled[-count:]), delimiters=",;\t| ")
    return str((dialect and dialect.delimiter) or ";")


def _rows(lines: list[str], delimiter: str) -> list[Row]:
    """As pandas counts them: a line break within quotes does not end a row."""
    lines = [(line.expandtabs().strip() if delimiter == " " else line) for line in lines]
    ended = (line.rstrip("\n") + "\n" for line in lines)
    rows = csv.reader(ended, delimiter=delimiter, skipinitialspace=True)
    return [[cell.replace("\n", " ").strip() for cell in row] for row in rows]
