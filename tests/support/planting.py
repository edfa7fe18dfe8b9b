"""Results planted by hand, for tests that need no method to find them."""

from pdesift.api.discovery import Discovery
from pdesift.core.result import Result
from pdesift.core.runs import dims, names
from pdesift.models.definition import table_equations


def equations_for(run, table):
    return table_equations(table, names(run), dims(run), {d: run[d].values for d in dims(run)})


def planted(run, table, **details):
    """A discovery of the equations in `table`, as if a method had found them in `run`."""
    result = Result(equations_for(run, table), names(run), list(dims(run)), "planted", **details)
    return Discovery.of(result, [run], [run])
