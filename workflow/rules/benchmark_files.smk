"""From the `benchmarks:` section to each job's settings and files."""

BENCHMARKS = config["benchmarks"]
ROUTES = ("api", "command_line", "workflow")
LARGE_CASES = ("in_memory", "two_fields", "beyond_memory")


def benchmark_tables(*parts):
    """The CSV files of each of these parts."""
    files = {
        "peers": ["peers"],
        "start_up": ["start_up"],
        "large": [f"large/{case}" for case in LARGE_CASES],
        **{route: [f"{route}/{size}" for size in BENCHMARKS["sizes"]] for route in ROUTES},
    }
    return {part: [f"data/benchmarks/{name}.csv" for name in files[part]] for part in parts}


def benchmark_methods():
    return [
        {"method": method, "vary": vary}
        for kind, vary in (("constant", None), ("varying", "t"))
        for method in BENCHMARKS["methods"][kind]
    ]


def benchmark_digest(script):
    """A time depends on all of the code, some of which runs in other processes."""
    sources = sorted((SOURCE_ROOT / "pdesift").rglob("*.py"))
    modules = (".".join(path.relative_to(SOURCE_ROOT).with_suffix("").parts) for path in sources)
    return script_digest(script, *modules)
