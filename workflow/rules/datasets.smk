"""Users' own files, through the same stages as the paper's models."""

from workflow.lib.planning.dataset_jobs import DatasetJobs, cleaned_folder

datasets = DatasetJobs(config["datasets"])


wildcard_constraints:
    dataset=r"[\w-]+",


rule datasets:
    """A result and a report for each entry of `datasets:` and each of its methods."""
    input:
        datasets.outputs(),


rule read_dataset:
    input:
        files=lambda w: datasets.sources(w.dataset),
        coords=lambda w: datasets.coordinate_files(w.dataset),
    output:
        directory("data/datasets/{dataset}/runs"),
    log:
        "logs/datasets/{dataset}/read.log",
    conda:
        ENV
    params:
        options=lambda w: datasets.reading(w.dataset),
        code=script_digest("read_dataset"),
    script:
        "../../scripts/read_dataset.py"


use rule denoise as denoise_dataset with:
    input:
        "data/datasets/{dataset}/runs",
    output:
        directory("data/datasets/{dataset}/denoised/{name}"),
    log:
        "logs/datasets/{dataset}/denoise/{name}.log",
    params:
        stage=lambda w: datasets.analysis_named(w.dataset, w.name).denoise_job(),


# Two rules, unlike `identify`: a library of large files is worth keeping while a solver is tuned.
rule build_dataset_library:
    input:
        lambda w: cleaned_folder(w.dataset, datasets.analysis_named(w.dataset, w.name)),
    output:
        "data/datasets/{dataset}/libraries/{name}.nc",
    log:
        "logs/datasets/{dataset}/build_library/{name}.log",
    conda:
        ENV
    params:
        stage=lambda w: datasets.analysis_named(w.dataset, w.name).library_job(),
    script:
        "../../scripts/build_library.py"


rule regress_dataset:
    input:
        lambda w: datasets.library_file(w.dataset, w.method),
    output:
        "data/datasets/{dataset}/fits/{method}.json",
    log:
        "logs/datasets/{dataset}/regress/{method}.log",
    conda:
        ENV
    params:
        stage=lambda w: datasets.analysis(w.dataset, w.method).regress_job(),
    script:
        "../../scripts/regress.py"


rule report_dataset:
    input:
        result="data/datasets/{dataset}/fits/{method}.json",
        files=lambda w: datasets.sources(w.dataset) + datasets.coordinate_files(w.dataset),
        runs="data/datasets/{dataset}/runs",
        cleaned=lambda w: cleaned_folder(w.dataset, datasets.analysis(w.dataset, w.method)),
    output:
        page=report("data/datasets/{dataset}/{method}.html", category="Datasets"),
        result="data/datasets/{dataset}/{method}.json",
    log:
        "logs/datasets/{dataset}/report/{method}.log",
    conda:
        ENV
    params:
        analysis=lambda w: datasets.analysis(w.dataset, w.method).arguments(),
        code=lambda w: script_digest(
            "report_dataset", *datasets.analysis(w.dataset, w.method).plugins()
        ),
    script:
        "../../scripts/report_dataset.py"
