"""Run and score one study's trials on one example of the supplement."""

from _job import job

from pdesift.core.storage import read
from pdesift.models.definition import load_model
from workflow.lib.studies.supplement.example_trials import run_trials
from workflow.lib.studies.supplement.records import write_records

with job(snakemake):
    stage = snakemake.params.stage
    runs = [read(path) for path in snakemake.input]
    truth = stage["truth"] or load_model(**stage["model"])
    write_records(run_trials(runs, truth, stage["trials"], stage["window"]), snakemake.output[0])
