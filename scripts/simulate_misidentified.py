"""Simulate the equations that were found with an incomplete library."""

from _job import job

from pdesift.core.storage import write
from pdesift.models.definition import load_model
from workflow.lib.studies.supplement.misidentified import simulate_misidentified
from workflow.lib.studies.supplement.published import read_published
from workflow.lib.studies.supplement.records import read_records

with job(snakemake):
    solutions = simulate_misidentified(
        load_model(**snakemake.params.model).changed(**snakemake.params.changes),
        read_records(snakemake.input.records),
        read_published(snakemake.input.published),
    )
    write(solutions, snakemake.output[0])
