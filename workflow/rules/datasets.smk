"""Users' own files, through the same stages as the paper's models."""


wildcard_constraints:
    dataset=r"[\w-]+",


rule datasets:
    """A result and a report for each entry of `datasets:` and each of its methods."""
    input:
        dataset_reports(),


rule read_dataset:
    input:
        lambda w: dataset_sources(w.dataset),
    output:
        directory("data/datasets/{dataset}/runs"),
    log:
        "logs/datasets/{dataset}/read.log",
    conda:
        ENV
    params:
        options=lambda w: reading_options(w.dataset),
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
        stage=lambda w: stage_job("denoise", named_dataset_recipe(w)),


use rule build_library as build_dataset_library with:
    input:
        runs=lambda w: cleaned_dataset_runs(w.dataset, named_dataset_recipe(w)),
    output:
        "data/datasets/{dataset}/libraries/{name}.nc",
    log:
        "logs/datasets/{dataset}/build_library/{name}.log",
    params:
        stage=lambda w: stage_job("library", named_dataset_recipe(w)),


use rule regress as regress_dataset with:
    input:
        dataset_library,
    output:
        "data/datasets/{dataset}/fits/{method}.json",
    log:
        "logs/datasets/{dataset}/regress/{method}.log",
    params:
        stage=lambda w: stage_job("regress", dataset_recipe(w.dataset, w.method)),


rule report_dataset:
    input:
        result="data/datasets/{dataset}/fits/{method}.json",
        runs="data/datasets/{dataset}/runs",
        cleaned=lambda w: cleaned_dataset_runs(w.dataset, dataset_recipe(w.dataset, w.method)),
    output:
        page=report("data/datasets/{dataset}/{method}.html", category="Datasets"),
        result="data/datasets/{dataset}/{method}.json",
    log:
        "logs/datasets/{dataset}/report/{method}.log",
    conda:
        ENV
    params:
        recipe=lambda w: dataset_recipe(w.dataset, w.method)._asdict(),
        code=lambda w: script_digest("report_dataset", *dataset_recipe(w.dataset, w.method).plugins),
    script:
        "../../scripts/report_dataset.py"
