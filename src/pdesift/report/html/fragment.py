"""The result as HTML without figures: what a notebook shows, and the top of the report."""

from collections.abc import Sequence
from functools import cache

import jinja2
import xarray as xr
from markupsafe import Markup

from pdesift.core.result import Result
from pdesift.report import summary
from pdesift.report.notation import HTML
from pdesift.report.printable import printable


@cache
def templates() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("pdesift.report.html"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals["summary"] = summary
    # `HTML` escapes the names itself.
    environment.filters |= {
        "equation": lambda equation: Markup(HTML.equation(equation)),
        "term": lambda term: Markup(HTML.term(term)),
        "printable": printable,
    }
    return environment


def fragment(result: Result, runs: Sequence[xr.Dataset], check: str) -> str:
    return templates().get_template("fragment.html").render(result=result, runs=runs, check=check)
