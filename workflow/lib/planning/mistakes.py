"""Refuse a part of the config with one line that names the place and the cause."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import yaml
from jsonschema import Draft202012Validator
from jsonschema.exceptions import best_match
from snakemake.exceptions import WorkflowError

from pdesift.core.errors import InputError
from pdesift.core.search import Search
from pdesift.methods import METHODS
from pdesift.pipeline import Pipeline
from pdesift.stages import STAGES
from workflow.lib.planning.analysis import Analysis
from workflow.lib.planning.params import Section
from workflow.lib.planning.paths import SCHEMAS


@contextmanager
def checking(*keys: object) -> Iterator[None]:
    """Report what the library refuses inside the block as a mistake at these keys."""
    try:
        yield
    except InputError as error:
        place = ".".join(map(str, keys)) or "its top level"
        raise WorkflowError(f"Mistake in the config, at {place}: {error}") from None


def read_schema(name: str) -> dict[str, Any]:
    return yaml.safe_load((SCHEMAS / f"{name}.schema.yaml").read_text(encoding="utf-8"))


def check_schema(section: Section, schema: Section, *keys: str) -> None:
    # Snakemake's own `validate` would bury the cause under a print of the whole config.
    if error := best_match(Draft202012Validator(schema).iter_errors(section)):
        with checking(*keys, *error.absolute_path):
            raise InputError(error.message)


def check_exponents(value: object, *keys: object) -> None:
    if isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            check_exponents(item, *keys, key)
    elif isinstance(value, str) and re.fullmatch(r"[-+]?[\d.]+[eE][-+]?\d+", value):
        with checking(*keys):
            raise InputError(f"YAML reads {value} as text. Write it like 1.0e-3 or 1.0e+3.")


def check_methods(methods: Iterable[str], *keys: str) -> None:
    with checking(*keys):
        for method in methods:
            Pipeline(method)


def check_analysis(analysis: Analysis) -> None:
    Search(**analysis.search)
    for name, stage in STAGES.items():
        options = analysis.pipeline.options[name]
        # A method's own modules need no check, which saves importing them.
        if len(options) > 1 or not any(analysis.module(name) in m for m in METHODS.values()):
            stage.settings(options)
