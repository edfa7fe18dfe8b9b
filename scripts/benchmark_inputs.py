"""Write the benchmark's fields at one size, in every format."""

from pathlib import Path

from _job import job

from workflow.lib.benchmarks.scaling import write_inputs

with job(snakemake):
    write_inputs(Path(snakemake.output[0]), snakemake.params.fields, snakemake.params.points)
