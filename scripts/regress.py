"""Find the equations in one library."""

from _job import job

from pdesift.core.storage import read, recorded, write_result
from pdesift.stages import library_from_dataset, regress

with job(snakemake) as clock:
    library, options = read(snakemake.input[0]), snakemake.params.stage["options"]
    form = recorded(library, "settings")["library"]["form"]
    result = regress(library_from_dataset(library, form), **options)
    result.method = snakemake.wildcards.method
    result.diagnostics["workflow"] = {
        "settings": recorded(library, "settings") | {"regress": options},
        "cpu_seconds": recorded(library, "cpu_seconds") | {"regress": clock()},
    }
    write_result(result, snakemake.output[0])
