"""Clean each run."""

from _job import job
from _runs import read_runs, write_runs

from pdesift.cleaning.stage import denoise
from pdesift.core.storage import record

with job(snakemake) as clock:
    runs = [
        denoise(run, **snakemake.params.stage["options"]) for run in read_runs(snakemake.input[0])
    ]
    write_runs([record(run, "cpu_seconds", denoise=clock()) for run in runs], snakemake.output[0])
