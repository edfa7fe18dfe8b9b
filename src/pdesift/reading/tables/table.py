"""A table as it stands in a text file or a sheet: below any title, above any footer."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from pdesift.reading.tables.cells import is_label, is_value, parse_cells
from pdesift.reading.tables.headers import Row, find_header, without_pivot

# Coordinates that say where in a table each value stood, so that it can be put back.
SOURCE_ROW = "source row"
SOURCE_COLUMN = "source column"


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
    # The field of each column, where the header has a row for that.
    fields: Row = field(default_factory=list)

    def column(self, index: int, name: str) -> np.ndarray | None:
        """The column's numbers or times; None if it holds text."""
        cells = self.body.iloc[:, index]
        if cells.dtype.kind in "biufmM":
            return cells.to_numpy()
        return parse_cells(cells, f"column {name}", self.decimal, "line")

    def only(self, indices: Sequence[int], header: Row) -> "Table":
        """Some of the columns, under other names."""
        units = [self.units[index] for index in indices] if self.units else []
        return Table(header, units, self.body.iloc[:, list(indices)], self.gaps, self.decimal)

    def with_gaps(self, values: np.ndarray) -> np.ndarray:
        """One row of `values` per row of `body`, with NaN put in for the gaps."""
        if self.gaps.empty:
            return values
        places = self.body.index.searchsorted(self.gaps)
        return np.insert(values.astype(np.result_type(values, float)), places, np.nan, axis=0)


def build_table(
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
    over, header, units = find_header(above, filled, width)
    # Without a header, an empty column inside the table is a position without data.
    used = [
        index
        for index in range(len(has_cells))
        if has_cells[index] or any(header[index : index + 1]) or (index in filled and not header)
    ]

    def cells(row: Row) -> Row:
        return [row[index] if index < len(row) else "" for index in used] if row else []

    fields, header, units = without_pivot(cells(over), cells(header), cells(units))
    return Table(header, units, body.iloc[:, used].infer_objects(), gaps, decimal, fields)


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
