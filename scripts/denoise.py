"""Clean each run."""

from _job import job

from pdesift.core.storage import record
from pdesift.stages import STAGES, denoise
from workflow.lib.run_files import read_runs, write_runs

with job(snakemake) as clock:
    options = STAGES["denoise"].settings(snakemake.params.stage["options"])
    runs = [denoise(run, **options) for run in read_runs(snakemake.input[0])]
    runs = [record(run, "settings", denoise=options) for run in runs]
    write_runs([record(run, "cpu_seconds", denoise=clock()) for run in runs], snakemake.output[0])
