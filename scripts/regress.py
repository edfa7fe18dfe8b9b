"""Find the equations in a dataset's library."""

from _job import job

from workflow.lib.stage_files import regress_file

with job(snakemake):
    method, options = snakemake.wildcards.method, snakemake.params.stage["options"]
    regress_file(snakemake.input[0], snakemake.output[0], method, options)
