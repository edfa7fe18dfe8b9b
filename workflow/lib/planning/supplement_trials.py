"""Spell out the studies of workflow/supplement.yaml as trials: one method on one set of data."""

from collections.abc import Iterator
from itertools import product
from typing import Any

from pdesift.core.errors import InputError
from pdesift.methods import METHODS
from pdesift.pipeline import Pipeline
from workflow.lib.planning.params import Section

# Plain data throughout, since Snakemake compares a job's trials with those of its last run.
Trial = dict[str, Any]


def plan_trials(supplement: Section) -> list[Trial]:
    return [
        {"study": study, **trial}
        for study, blocks in supplement["studies"].items()
        for block in blocks
        for trial in _block_trials(supplement, block)
    ]


def _block_trials(supplement: Section, block: Section) -> Iterator[Trial]:
    variants = block.get("variants") or [{"method": method} for method in supplement["methods"]]
    sizes = block.get("grids", {})
    grids = [dict(zip(sizes, points, strict=True)) for points in product(*sizes.values())]
    outliers = block.get("outliers", 0)
    cases = product(block["examples"], block.get("noise_percent", [0]), grids, variants)
    for name, noise, grid, variant in cases:
        if name not in supplement["examples"]:
            raise InputError(
                f"Unknown example {name!r}: choose from {', '.join(supplement['examples'])}."
            )
        example, method = supplement["examples"][name], variant["method"]
        noisy = bool(noise or outliers)
        seeds = block.get("seeds") or example.get("seeds") or supplement["seeds"]
        # Where nothing is drawn at random, one seed stands for all.
        seeds = seeds if noisy or "rows" in variant.get("library", {}) else seeds[:1]
        for width, seed in product(variant.get("widths", [None]), seeds):
            search, settings = _search_and_settings(example, variant, noisy, width, seed)
            yield {
                "example": name,
                "noise_percent": noise,
                "outliers": outliers,
                "grid": grid,
                "variant": variant.get("name", method),
                "width": width,
                "method": method,
                "seed": seed,
                "search": search | block.get("search", {}),
                "settings": settings,
            }


def _search_and_settings(
    example: Section, variant: Section, noisy: bool, width: float | None, seed: int
) -> tuple[dict[str, Any], dict[str, dict[str, Any]]]:
    """Only PDE-FIND's methods get the example's settings."""
    settings = Pipeline(variant["method"]).options
    search, layers = dict(example.get("question", {})), [variant]
    pointwise = METHODS[variant["method"]].form == "pointwise"
    if pointwise:
        own = example.get("pde_find", {})
        search |= own.get("search", {})
        chosen = dict(own.get("noisy" if noisy else "clean", {}))
        # Degrees and widths belong to one way of differentiating.
        if "space" in variant.get("library", {}):
            chosen.pop("library", None)
        # PDE-FIND gives no verdict: whatever it selects is its answer.
        layers = [{"regress": {"min_explained": 0}}, chosen, variant]
    for layer, stage in product(layers, settings):
        settings[stage] |= layer.get(stage, {})
    if width is not None:
        settings["library"]["space_width"] = width
    if pointwise:
        settings["library"]["seed"] = seed
    return search, settings
