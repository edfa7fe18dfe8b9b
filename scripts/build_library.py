"""Build the library of cleaned runs, with the stored outliers in their time derivative, if any."""

from dataclasses import asdict

from _job import job

from pdesift.core.search import Search
from pdesift.core.storage import read, record, recorded, write
from pdesift.stages import STAGES, build_library
from workflow.lib.run_files import read_runs
from workflow.lib.studies.rates import split_rate_outliers, with_corrupted_rates

with job(snakemake) as clock:
    stage = snakemake.params.stage
    runs = read_runs(snakemake.input.runs)
    cleaning = recorded(runs[-1], "cpu_seconds")
    if path := snakemake.input.get("outliers"):
        _, outliers = split_rate_outliers(read(path))
        runs = [with_corrupted_rates(runs[0], outliers, stage["options"])]
    search, options = Search(**stage["search"]), STAGES["library"].settings(stage["options"])
    library = build_library(runs, search, **options).to_dataset()
    settings = recorded(runs[0], "settings") | {"library": options, "search": asdict(search)}
    library = record(library, "settings", **settings)
    write(record(library, "cpu_seconds", **cleaning, library=clock()), snakemake.output[0])
