"""Imports go one way, as docs/architecture.md lays out."""

import ast
import re
from graphlib import TopologicalSorter
from pathlib import Path

import pdesift

ROOT = Path(pdesift.__file__).parent
ROWS = [
    ["cli"],
    ["api"],
    ["density", "report"],
    ["pipeline"],
    ["stages", "methods"],
    ["sift", "classic", "dynamics", "reading"],
    ["models"],
    ["numerics"],
    ["core"],
]
ROW = {name: index for index, row in enumerate(ROWS) for name in row}


def imports():
    for path in ROOT.rglob("*.py"):
        if path.name == "__init__.py":
            continue
        home = path.relative_to(ROOT).parts[0].removesuffix(".py")
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.ImportFrom) and node.module.startswith("pdesift."):
                yield home, node.module.split(".")[1]


def test_modules_import_only_from_their_own_folder_and_lower_rows():
    assert {(a, b) for a, b in imports() if a != b and ROW[a] >= ROW[b]} == set()


def test_a_method_cannot_see_the_truth():
    method = {"sift", "classic", "stages", "pipeline"}
    assert {b for a, b in imports() if a in method} & {"models", "dynamics"} == set()


def test_no_modules_import_each_other_in_a_cycle():
    """Imports inside functions count too: they hide a cycle, but do not remove it."""
    paths = {
        ".".join(path.relative_to(ROOT.parent).with_suffix("").parts): path
        for path in ROOT.rglob("*.py")
    }
    graph = {module: set() for module in paths}
    for module, path in paths.items():
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.ImportFrom):
                graph[module] |= {node.module, *(f"{node.module}.{n.name}" for n in node.names)}
            elif isinstance(node, ast.Import):
                graph[module] |= {name.name for name in node.names}
    TopologicalSorter(graph).prepare()


def test_only_the_command_line_names_flags():
    flagged = [
        path.name
        for folder in ("reading", "api")
        for path in (ROOT / folder).rglob("*.py")
        if re.search(r"(?<![`\w-])--[a-z]", path.read_text())
    ]
    assert flagged == []
