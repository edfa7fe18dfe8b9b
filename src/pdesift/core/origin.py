"""Where a result came from: the command, and the files that it read."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple


class InputFile(NamedTuple):
    # As the user wrote it, and as an absolute path.
    name: str
    path: Path
    stamp: tuple[int, int] | None


@dataclass(frozen=True)
class Origin:
    """Checksums take time, so only a report computes them. Stamps tell if they would still hold."""

    command: str = ""
    files: tuple[InputFile, ...] = ()
    # Whether the equations were fitted to other data than they now stand beside.
    fitted_elsewhere: bool = False

    def reading(self, paths: Iterable[Path]) -> "Origin":
        """With these files added. A folder stands for all the files in it."""
        files = (f for p in paths for f in (sorted(p.rglob("*")) if p.is_dir() else [p]))
        added = (InputFile(str(f), f.absolute(), stamp(f)) for f in files if f.is_file())
        return Origin(self.command, (*self.files, *added), self.fitted_elsewhere)


def stamp(path: Path) -> tuple[int, int] | None:
    """A file's size and time of change."""
    return (path.stat().st_size, path.stat().st_mtime_ns) if path.is_file() else None
