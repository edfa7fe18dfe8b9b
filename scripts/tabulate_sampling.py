"""Sum up the sampling study's named cases and its fitted parameters."""

from _job import job

from pdesift.core.storage import write_text
from workflow.lib.csv_files import read_tables
from workflow.lib.tables.sampling_page import sampling_page

with job(snakemake):
    cases, fits = read_tables([snakemake.input.cases]), read_tables(snakemake.input.fits)
    write_text(sampling_page(cases, snakemake.params.published, fits), snakemake.output[0])
