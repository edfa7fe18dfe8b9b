"""Time and memory. Run these with `--cores 1` on an idle machine; see docs/benchmarks.md."""

from workflow.lib.planning.benchmark_jobs import (
    LARGE_CASES,
    ROUTES,
    benchmark_digest,
    benchmark_methods,
    benchmark_tables,
)
from workflow.lib.planning.experiment import integrator_module

BENCHMARKS = config["benchmarks"]


wildcard_constraints:
    route="|".join(ROUTES),
    size=r"\w+",


rule benchmarks:
    """pdesift beside PySINDy, every method and reader by size, scattered samples, start-up."""
    input:
        **benchmark_tables(BENCHMARKS, "peers", *ROUTES, "samples", "start_up"),
    output:
        "figures/benchmarks.md",
    log:
        "logs/benchmarks/all.log",
    conda:
        ENV
    params:
        code=script_digest("tabulate_benchmarks"),
    script:
        "../../scripts/tabulate_benchmarks.py"


use rule benchmarks as tabulate_benchmark with:
    input:
        unpack(lambda w: benchmark_tables(BENCHMARKS, w.part)),
    output:
        "figures/benchmarks/{part}.md",
    log:
        "logs/benchmarks/tabulate/{part}.log",
    wildcard_constraints:
        part="|".join(["peers", *ROUTES, "samples", "start_up", "large"]),


rule large_benchmarks:
    """The default method on millions of cells, and on a file larger than its memory."""
    input:
        "figures/benchmarks/large.md",


rule benchmark_peers:
    input:
        **{model: f"data/simulated/{model}.nc" for model in BENCHMARKS["peers"]["pysindy"]},
    output:
        "data/benchmarks/peers.csv",
    log:
        "logs/benchmarks/peers.log",
    conda:
        ENV
    params:
        options=in_order(BENCHMARKS["peers"]),
        code=lambda w: benchmark_digest("benchmark_peers"),
    script:
        "../../scripts/benchmark_peers.py"


rule benchmark_inputs:
    output:
        directory("data/benchmarks/inputs/{size}"),
    log:
        "logs/benchmarks/inputs/{size}.log",
    conda:
        ENV
    params:
        fields=BENCHMARKS["fields"],
        points=lambda w: in_order(BENCHMARKS["sizes"][w.size]),
        code=lambda w: script_digest("benchmark_inputs", integrator_module("etdrk4")),
    script:
        "../../scripts/benchmark_inputs.py"


rule benchmark_route:
    input:
        "data/benchmarks/inputs/{size}",
    output:
        "data/benchmarks/{route}/{size}.csv",
    log:
        "logs/benchmarks/{route}/{size}.log",
    conda:
        ENV
    params:
        fields=BENCHMARKS["fields"],
        methods=benchmark_methods(BENCHMARKS),
        cells=lambda w: BENCHMARKS["sizes"][w.size]["t"] * BENCHMARKS["sizes"][w.size]["x"],
        snakefile=str(ROOT / "Snakefile"),
        code=lambda w: benchmark_digest("benchmark_route"),
    script:
        "../../scripts/benchmark_route.py"


rule benchmark_samples:
    output:
        "data/benchmarks/samples.csv",
    log:
        "logs/benchmarks/samples.log",
    conda:
        ENV
    params:
        counts=BENCHMARKS["samples"]["counts"],
        corruption=in_order(BENCHMARKS["samples"]["corruption"]),
        snakefile=str(ROOT / "Snakefile"),
        code=lambda w: benchmark_digest("benchmark_samples"),
    script:
        "../../scripts/benchmark_samples.py"


rule benchmark_start_up:
    input:
        "data/simulated/burgers.nc",
    output:
        "data/benchmarks/start_up.csv",
    log:
        "logs/benchmarks/start_up.log",
    conda:
        ENV
    params:
        snakefile=str(ROOT / "Snakefile"),
        code=lambda w: benchmark_digest("benchmark_start_up"),
    script:
        "../../scripts/benchmark_start_up.py"


rule benchmark_large:
    input:
        lambda w: ["data/simulated/reaction_diffusion.nc"] if w.case == "two_fields" else [],
    output:
        "data/benchmarks/large/{case}.csv",
    log:
        "logs/benchmarks/large/{case}.log",
    wildcard_constraints:
        case="|".join(LARGE_CASES),
    conda:
        ENV
    params:
        options=lambda w: in_order(BENCHMARKS["large"].get(w.case, {})),
        code=lambda w: benchmark_digest("benchmark_large"),
    script:
        "../../scripts/benchmark_large.py"
