"""From the `datasets:` section to each job's settings and files."""


def as_list(value):
    return [value] if isinstance(value, str) else list(value)


def dataset_methods(dataset):
    return config["datasets"][dataset].get("methods", ["sift"])


def dataset_sources(dataset):
    return [str(Path(path).expanduser()) for path in as_list(config["datasets"][dataset]["files"])]


def reading_options(dataset):
    options = config["datasets"][dataset].get("read", {})
    return in_order({k: as_list(v) if k == "var" else v for k, v in options.items()})


def dataset_recipe(dataset, method):
    entry = config["datasets"][dataset]
    return Recipe.of(method, entry.get("search", {}), entry.get("settings", {}).get(method))


def named_dataset_recipe(w):
    return recipe_named(w.name, (dataset_recipe(w.dataset, method) for method in METHODS))


def cleaned_dataset_runs(dataset, recipe):
    if recipe.denoise["cleaner"] == "none":
        return f"data/datasets/{dataset}/runs"
    return f"data/datasets/{dataset}/denoised/{recipe.cleaning_name}"


def dataset_library(w):
    name = dataset_recipe(w.dataset, w.method).library_name
    return f"data/datasets/{w.dataset}/libraries/{name}.nc"


def dataset_reports():
    return [
        f"data/datasets/{dataset}/{method}.html"
        for dataset in config["datasets"]
        for method in dataset_methods(dataset)
    ]
