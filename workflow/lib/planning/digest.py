"""Snakemake does not notice edits to imported modules, so each rule has their hash as a param."""

import ast
import hashlib
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import pdesift
from workflow.lib.planning.paths import ROOT

# The folder that holds each top-level module whose edits count.
FOLDERS = {
    "pdesift": Path(pdesift.__file__).parents[1],
    "workflow": ROOT,
    "_job": ROOT / "scripts",
}


@cache
def script_digest(script: str, *plugins: str) -> str:
    """The hash of `script_sources`."""
    hashes = sorted(map(_hash, script_sources(script, *plugins)))
    return hashlib.sha256("".join(hashes).encode()).hexdigest()[:16]


def script_sources(script: str, *plugins: str) -> set[Path]:
    """The files behind all that `scripts/<script>.py` imports, however deeply.

    `plugins` are the modules that it loads by name. Snakemake watches the script itself.
    """
    pending = [*_imported(ROOT / "scripts" / f"{script}.py")]
    for module in plugins:
        # Skipping a module that has moved would let results go stale without a sign.
        if not (path := _source(module)):
            raise ModuleNotFoundError(f"The job of {script}.py names no module: {module}.")
        pending.append(path)
    paths: set[Path] = set()
    while pending:
        if (path := pending.pop()) not in paths:
            paths.add(path)
            pending += _imported(path)
    return paths | {file for folder in {p.parent for p in paths} for file in _templates(folder)}


def package_modules() -> list[str]:
    """Every module of pdesift."""
    folder = FOLDERS["pdesift"]
    paths = sorted((folder / "pdesift").rglob("*.py"))
    return [".".join(path.relative_to(folder).with_suffix("").parts) for path in paths]


@cache
def _source(module: str) -> Path | None:
    parts = module.split(".")
    if parts[0] not in FOLDERS:
        return None
    stem = FOLDERS[parts[0]].joinpath(*parts)
    return next((p for p in (stem.with_suffix(".py"), stem / "__init__.py") if p.is_file()), None)


@cache
def _imported(path: Path) -> set[Path]:
    nodes = ast.walk(ast.parse(path.read_bytes(), path))
    return {source for node in nodes for source in _named_by(node) if source}


def _named_by(node: ast.AST) -> Iterator[Path | None]:
    if isinstance(node, ast.Import):
        yield from (_source(alias.name) for alias in node.names)
    elif isinstance(node, ast.ImportFrom) and node.module:
        # The name is either a module of that package, or something that the module defines.
        for alias in node.names:
            yield _source(f"{node.module}.{alias.name}") or _source(node.module)


@cache
def _templates(folder: Path) -> list[Path]:
    """Templates sit in a folder beside the modules that read them."""
    return list(folder.glob("templates/*.html"))


@cache
def _hash(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()
