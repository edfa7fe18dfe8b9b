"""From the `benchmarks:` section to each job's settings and files."""

from workflow.lib.planning.digest import package_modules, script_digest
from workflow.lib.planning.params import Section

ROUTES = ("api", "command_line", "workflow")
LARGE_CASES = ("in_memory", "porous_medium", "two_fields", "beyond_memory", "hidden_feature")


def benchmark_tables(section: Section, *parts: str) -> dict[str, list[str]]:
    """The CSV files of each of these parts."""
    files = {
        "peers": ["peers"],
        "samples": ["samples"],
        "start_up": ["start_up"],
        "large": [f"large/{case}" for case in LARGE_CASES],
        **{route: [f"{route}/{size}" for size in section["sizes"]] for route in ROUTES},
    }
    return {part: [f"data/benchmarks/{name}.csv" for name in files[part]] for part in parts}


def benchmark_methods(section: Section) -> list[dict[str, str | None]]:
    return [
        {"method": method, "vary": vary}
        for kind, vary in (("constant", None), ("varying", "t"))
        for method in section["methods"][kind]
    ]


def benchmark_digest(script: str) -> str:
    """A time depends on all of the package, some of which runs in other processes."""
    return script_digest(script, *package_modules())
