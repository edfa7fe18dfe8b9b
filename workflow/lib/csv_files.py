"""Tables of scores and measurements on disk."""

from collections.abc import Iterable

import pandas as pd

from pdesift.core.storage import PathLike, atomic


def read_tables(paths: Iterable[PathLike]) -> pd.DataFrame:
    """The rows of all these files."""
    return pd.concat(map(pd.read_csv, paths), ignore_index=True)


def write_table(table: pd.DataFrame, path: PathLike) -> None:
    with atomic(path) as draft:
        table.to_csv(draft, index=False)
