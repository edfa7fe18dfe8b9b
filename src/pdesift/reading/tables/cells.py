"""Read numbers, dates and durations from a table's text, however they are spelled."""

import re
from collections.abc import Callable

import numpy as np
import pandas as pd

from pdesift.core.errors import InputError

MISSING = (
    r"(?i:|[-+]?nan|n/?a|<na>|nat|null|none|missing|-+|–|—|\?|\."
    r"|#(?:n/a|div/0!|value!|ref!|num!|name\?|null!))"
)
_DATE = (
    r"(?:\d{1,4}[-/.]\d{1,2}[-/.]\d{2}(?:\d\d)?|\d{1,2}/\d{1,2}/\d{1,4}|\d{4}[-/]\d{1,2}[-/]\d|\d{4}-\d\d"
    r"|\d{1,2}[- ][A-Za-z]{3,9}\.?[- ]\d{2,4}|[A-Za-z]{3,9}\.? \d{1,2},? \d{4})(?:[T ,].*)?"
)
_DURATION = r"(?:(?:\d+ days?,? )?\d+:\d\d:\d\d(?:[.,]\d+)?|\d+:\d\d)(?: ?[AaPp][Mm])?"
_NUMBER = r"[-+−(]*\s*(?:[.,]?\d[\d.,'’\s]*(?:[eEdD][-+−]?\d+)?|(?i:inf(?:inity)?))"
_VALUE = re.compile(rf"{_NUMBER}(?:[-+]{_NUMBER})?[ij]?[-)]?|{_DATE}|{_DURATION}")
_GROUPED = {
    ",": r"[-+]?[1-9]\d{0,2}(?:,\d{3})+(?:\.\d*)?",
    ".": r"[-+]?[1-9]\d{0,2}(?:\.\d{3})+(?:,\d*)?",
}
_OTHER_MARK = {",": ".", ".": ","}


def is_value(cell: str) -> bool:
    return bool(_VALUE.fullmatch(cell))


def is_label(cell: str) -> bool:
    return not is_value(cell) and not re.fullmatch(MISSING, cell)


def decimal_mark(cells: pd.Series) -> str | None:
    """The decimal mark, if any cell shows it: `0,5` and `1.234,5` do, `1,234` does not."""
    numbers = cells[cells.str.fullmatch(r"[-+]?[\d.,]+(?:[eE][-+]?\d+)?")]
    votes = {
        mark: (
            numbers.str.fullmatch(rf"[^{mark}]*[{mark}][^.,]*")
            & ~numbers.str.fullmatch(_GROUPED[mark])
        ).sum()
        for mark in ".,"
    }
    return max(votes, key=votes.__getitem__) if any(votes.values()) else None


def parse_cells(
    cells: pd.Series, name: str, decimal: str | None = None, place: str = "entry"
) -> np.ndarray | None:
    """Numbers, dates or durations; None if the cells are mostly other text.

    The index of `cells` numbers them for messages. `decimal` is the mark that the rest of the
    table uses.
    """
    codes, distinct = pd.factorize(cells.astype(str).fillna(""))
    text = pd.Series(distinct).str.strip().str.normalize("NFKC")
    given = text[~text.str.fullmatch(MISSING)]
    if given.empty:
        return np.full(len(cells), np.nan)

    def describe(index: int) -> str:
        return f"{text[index][:40]!r} in {place} {cells.index[(codes == index).argmax()]} of {name}"

    sample = given.iloc[:200]
    if sample.str.lower().isin(["true", "false"]).all():
        parsed = given.str.lower().map({"true": 1.0, "false": 0.0})
    elif sample.str.fullmatch(_DURATION).mean() > 0.5:
        parsed = _durations(given, describe)
    elif sample.str.fullmatch(_DATE).mean() > 0.5:
        parsed = _dates(given, describe(given.index[0]))
    elif sample.map(is_value).mean() >= 0.5:
        plain = _plain_signs(given)
        mark = decimal_mark(plain) or decimal
        if mark is None and (commas := plain.str.fullmatch(r"[-+]?\d+,\d{3}")).any():
            raise InputError(
                f"The comma of {describe(commas.idxmax())} may mark decimals or thousands: save "
                "the numbers with a decimal point and no thousands mark."
            )
        parsed = _numbers(plain, mark or ".")
    else:
        return None
    if parsed.isna().any():
        raise InputError(
            f"Cannot read {describe(parsed.isna().idxmax())}: correct it, or leave the cell empty."
        )
    return parsed.reindex(text.index).to_numpy()[codes]


def _plain_signs(cells: pd.Series) -> pd.Series:
    """Without spaces between thousands, and with `−5`, `(5)` and `5-` as `-5`."""
    cells = cells.str.replace("−", "-").str.replace(r"(?<=\d)[ '’](?=\d{3})", "", regex=True)
    return cells.str.replace(r"^\(([\d.,]+)\)$|^([\d.,]+)-$", r"-\1\2", regex=True)


def _numbers(cells: pd.Series, decimal: str) -> pd.Series:
    thousands = _OTHER_MARK[decimal]
    grouped = cells.str.fullmatch(_GROUPED[thousands])
    cells = cells.mask(grouped, cells[grouped].str.replace(thousands, ""))
    # Fortran writes its exponents with a D.
    cells = cells.str.replace(decimal, ".").str.replace(r"(?<=[\d.])[dD]", "e", regex=True)
    if cells.str.contains(r"[\d.][ij]\)?$").any():
        return cells.map(_complex).astype(complex)
    return pd.to_numeric(cells, errors="coerce").astype(float)


def _complex(cell: str) -> complex:
    plain = re.sub(r"i(?=\)?$)", "j", cell.replace(" ", "").replace("+-", "-"))
    try:
        number = complex(plain)
    except ValueError:
        return np.nan
    # A missing complex cell, `(nan+0j)`, must not count as unreadable; infinity means missing too.
    return np.inf if np.isnan(number) else number


def _durations(cells: pd.Series, describe: Callable[[int], str]) -> pd.Series:
    """Durations, and times of day as the time since midnight."""
    parts = cells.str.replace(",", ".").str.extract(r"^(.*?) ?(?:([AaPp])[Mm])?$")
    short = parts[0].str.count(":") == 1
    times = pd.to_timedelta(parts[0].mask(short, parts[0] + ":00"), errors="coerce")
    if (late := short & (times > pd.Timedelta(days=1))).any():
        raise InputError(
            f"The time {describe(late.idxmax())} may count hours or minutes: write it as 0:25:00."
        )
    noon = pd.Timedelta(hours=12)
    return times.mask(parts[1].notna(), times % noon + parts[1].isin(["P", "p"]).astype(int) * noon)


def _dates(cells: pd.Series, first: str) -> pd.Series:
    """The dates in UTC, in the one order of day and month that fits them all."""

    def parse(texts: pd.Series, layout: str = "ISO8601") -> pd.Series:
        return pd.to_datetime(texts, format=layout, errors="coerce", utc=True).dt.tz_localize(None)

    parts = cells.str.extract(r"^(\d{1,2})[-/.](\d{1,2})[-/.](\d{4}|\d\d)\b,?(.*)")
    if parts.iloc[0].isna().any():
        dates = parse(cells)
        return dates if dates.notna().all() else parse(cells, "mixed")
    one, two, year, clock = (parts[column] for column in parts)
    short = len(year.iloc[0]) == 2
    year = year.mask(year.str.len() == 2, np.where(year < "70", "20", "19") + year)
    orders = ((two, one), (one, two))
    days = [year + "-" + month.str.zfill(2) + "-" + day.str.zfill(2) for month, day in orders]
    readings = sorted(map(parse, days), key=lambda dates: dates.isna().sum())
    elapsed = [dates - dates.min() for dates in readings]
    # Only differences matter, so within one day the order does not. With dots the day is first.
    dotted = bool(re.match(r"\d+\.", cells.iloc[0]))
    doubtful = readings[1].notna().all() and not elapsed[0].equals(elapsed[1]) and not dotted
    if doubtful or (short and year.nunique() > max(one.nunique(), 2)):
        raise InputError(
            f"The date {first} may have the day or the month first: write dates as 2024-01-31."
        )
    # The times of day are few, however many the dates.
    codes, clocks = pd.factorize(clock)
    midnight = "2000-01-01"
    return (
        readings[0]
        + (parse(midnight + pd.Series(clocks), "mixed") - pd.Timestamp(midnight)).to_numpy()[codes]
    )
