"""Build one method's library and regress on it, in each scenario of a draw."""

from _job import job

from pdesift.core.search import Search
from workflow.lib.stage_files import build_library_file, regress_file

with job(snakemake):
    for scenario, (library, result) in snakemake.output.items():
        analysis = snakemake.params.stage["analyses"][scenario]
        search, settings = Search(**analysis["search"]), analysis["settings"]
        outliers = snakemake.input.outliers if scenario == "u_ut" else None
        build_library_file(
            snakemake.input[scenario], library, search, settings["library"], outliers
        )
        regress_file(library, result, snakemake.wildcards.method, settings["regress"])
