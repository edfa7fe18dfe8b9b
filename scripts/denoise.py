"""Clean each run."""

from time import process_time

from _job import job

from pdesift.core.storage import record
from pdesift.stages import STAGES, denoise
from workflow.lib.run_files import read_runs, write_runs

with job(snakemake):
    start = process_time()
    options = STAGES["denoise"].settings(snakemake.params.stage["options"])
    runs = [denoise(run, **options) for run in read_runs(snakemake.input[0])]
    runs = [record(run, "settings", denoise=options) for run in runs]
    seconds = process_time() - start
    write_runs([record(run, "cpu_seconds", denoise=seconds) for run in runs], snakemake.output[0])
