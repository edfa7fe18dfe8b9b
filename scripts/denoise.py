"""Clean one run."""

from _job import job

from pdesift.cleaning.stage import denoise
from pdesift.core.storage import read, record, write

with job(snakemake) as clock:
    cleaned = denoise(read(snakemake.input[0]), **snakemake.params.stage["options"])
    write(record(cleaned, "cpu_seconds", denoise=clock()), snakemake.output[0])
