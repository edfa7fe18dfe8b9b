"""Build the library of a dataset's cleaned runs."""

from _job import job

from pdesift.core.search import Search
from workflow.lib.stage_files import build_library_file

with job(snakemake):
    stage = snakemake.params.stage
    search = Search(**stage["search"])
    build_library_file(snakemake.input[0], snakemake.output[0], search, stage["options"])
