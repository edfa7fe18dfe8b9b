"""Snakemake does not notice edits to imported modules, so each rule has their hash as a param."""

import ast
import hashlib
from functools import cache
from importlib.util import find_spec

SOURCE_ROOT = Path(find_spec("pdesift").origin).parents[1]


def script_digest(script, *plugins):
    """The hash of all that `scripts/<script>.py` imports, and of the modules it loads by name."""
    return code_digest(*_imports(ROOT / "scripts" / f"{script}.py"), *plugins)


@cache
def code_digest(*modules):
    """The hash of these modules and of every pdesift module that they import, however deeply."""
    paths, pending = set(), list(modules)
    while pending:
        path = _source(pending.pop())
        if path and path not in paths:
            paths.add(path)
            pending += _imports(path)
    # Templates sit in a folder beside the modules that read them.
    paths |= {file for folder in {path.parent for path in paths} for file in _templates(folder)}
    return hashlib.sha256("".join(sorted(map(_hash, paths))).encode()).hexdigest()[:16]


@cache
def _source(module):
    # The scripts' own helpers start with an underscore.
    folder = {"pdesift": SOURCE_ROOT, "workflow": ROOT}.get(module.split(".")[0], ROOT / "scripts")
    path = folder / f"{module.replace('.', '/')}.py"
    return path if path.exists() else None


@cache
def _imports(path):
    modules = []
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.ImportFrom):
            modules += [node.module, *(f"{node.module}.{name.name}" for name in node.names)]
        elif isinstance(node, ast.Import):
            modules += [name.name for name in node.names]
    return sorted(module for module in modules if module and module.startswith(("pdesift.", "workflow.", "_")))


@cache
def _templates(folder):
    return list(folder.glob("templates/*.html"))


@cache
def _hash(path):
    return hashlib.sha256(path.read_bytes()).hexdigest()
