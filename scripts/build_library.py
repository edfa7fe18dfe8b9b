"""Build the library of cleaned runs, with the stored outliers in their time derivative, if any."""

from _job import job

from pdesift.core.search import Search
from pdesift.core.storage import read, record, recorded, write
from pdesift.library.stage import build_library
from pdesift.simulation.corruption import split_rate_outliers
from pdesift.studies.rates import with_corrupted_rates

with job(snakemake) as clock:
    stage = snakemake.params.stage
    runs = [read(path) for path in snakemake.input.runs]
    cleaning = sum(recorded(run, "cpu_seconds").get("denoise", 0) for run in runs)
    if path := snakemake.input.get("outliers"):
        _, outliers = split_rate_outliers(read(path))
        runs = [with_corrupted_rates(runs[0], outliers, stage["options"])]
    library = build_library(runs, Search(**stage["search"]), **stage["options"])
    write(record(library, "cpu_seconds", denoise=cleaning, library=clock()), snakemake.output[0])
