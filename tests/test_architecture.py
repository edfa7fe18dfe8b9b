"""Imports go one way, as docs/architecture.md lays out."""

import ast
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
