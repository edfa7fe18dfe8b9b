"""Draw Figure 2."""

from _job import job

from pdesift.classic.lrstr import decompose
from pdesift.classic.pointwise_form.pointwise_library import PointwiseLibrary
from pdesift.core.storage import read, read_result
from workflow.lib.figures.drawing import save
from workflow.lib.figures.steps import steps

with job(snakemake):
    files = snakemake.input
    library = PointwiseLibrary.from_dataset(read(files.library))
    # A result holds no arrays, so X and E2 are worked out again.
    parts = decompose(library, **snakemake.params.options)
    observed, cleaned = read(files.observed)["u"], read(files.cleaned)["u"]
    save(steps(observed, cleaned, library, parts, read_result(files.result)), snakemake.output)
