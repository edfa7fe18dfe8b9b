"""Draw Figure 2."""

from _job import job

from pdesift.core.storage import read, read_result
from pdesift.regression.lrstr import decompose
from pdesift.showing.figures.steps import steps
from pdesift.showing.figures.style import save

with job(snakemake):
    files = snakemake.input
    library = read(files.library)
    # A result holds no arrays, so X and E2 are worked out again.
    parts = decompose(library, **snakemake.params.options)
    observed, cleaned = read(files.observed)["u"], read(files.cleaned)["u"]
    save(steps(observed, cleaned, library, parts, read_result(files.result)), snakemake.output)
