"""Rules of sift that the trials can switch off, to measure what each of them is worth.

They are patched from outside, so the package itself needs no switches.
"""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from typing import Any
from unittest import mock

import numpy as np

from workflow.lib.studies.trials.outcomes import NOTHING


def always(value: Any) -> Callable[..., Any]:
    """A stand-in for a function."""
    return lambda *arguments, **options: value


def unchanged(first: Any, *others: Any) -> Any:
    """A stand-in for a function that improves its first argument."""
    return first


def _no_cells(*arguments: Any) -> np.ndarray:
    return np.empty(0, int)


def _none_of(cells: np.ndarray) -> np.ndarray:
    return np.zeros(len(cells), bool)


# For each rule, the function or constant in `pdesift.sift` that makes it, and a neutral stand-in.
# Name the module that uses it: one that imported it keeps the original if its source is patched.
SWITCHES: dict[str, tuple[str, Any]] = {
    "markers_and_clipping": ("measurement.invalid._special_values", always(())),
    "stuck_sensors": ("measurement.invalid._stuck", lambda repeats, _: repeats & False),
    "blank_frames": ("measurement.invalid._blank_frames", _none_of),
    "dead_lines": ("repair.dead_lines", _no_cells),
    "faulty_lines": ("repair.faulty_lines", _no_cells),
    "uneven_noise": ("repair.noise_profile", always(None)),
    "noise_cut_off_at_zero": ("measurement.bias.cut_off_noise", always(None)),
    "noise_of_a_magnitude": ("measurement.bias.noise_floor", always(None)),
    "artefacts": ("outliers.artefacts.MOST_VALUES", 0),
    "calibration": ("subsets.fit_calibrated", always(None)),
    "calibration_of_few": ("joint_fit.calibrating.MOST_WORK", 0),
    "invalid_samples": ("joint_fit.repairing.invalid_samples", always(())),
    "misleading_grids": ("second_opinion._can_mislead", always(False)),
    "learnt_noise": ("subsets.fit_in_learnt_noise", always(None)),
    "shared_noise": ("weak_fit.estimate.with_shared_noise", unchanged),
    "beyond_clipping": ("repair.unclipped", lambda _, refilled, cells: refilled[cells]),
    "coherent_features": ("outliers.rounds.is_signal", lambda errors, *_: _none_of(errors)),
    "fronts": ("outliers.rounds.on_front", lambda _, cells, *others: _none_of(cells)),
    "overshoot": ("outliers.rounds.limit_overshoot", always(None)),
    "rough_edges": ("weak_form.blocks.without_rough_edges", unchanged),
    "around_activity": ("weak_form.blocks.around_activity", unchanged),
    "hidden_jumps": ("weak_form.blocks.hides_jumps", always(False)),
    "plain_terms_first": ("subsets._of_plain_terms", always(None)),
    "second_start": ("weak_fit.fitting._from_derivatives", unchanged),
    "wider_but_approximate": ("widening.search.is_far_better", always(False)),
    "own_weights": ("weak_fit.fitting._most_likely", unchanged),
    "completing_terms": ("weak_fit.fitting._is_worth_its_length", always(False)),
    "shrinking": ("selection.beam.SubsetSearch.shrink", always(None)),
    "test_on_entry": ("weak_fit.fitting._earns_entry", always(True)),
    "test_without_the_term": ("weak_fit.pruning.BEYOND_DOUBT", 0),
    "idle_parts": ("weak_fit.pruning._without_idle_parts", unchanged),
    "lowest_degree": ("selection.choice._lowest_degree", lambda search, _: search.best()),
    "overstated_noise": ("selection.choice.OVERSTATED", 0),
    "weak_terms": ("subsets.with_weak_terms", unchanged),
    "consistency": ("verdict.weak_form.is_consistent", always(True)),
    "well_posedness": ("verdict.weak_form.is_well_posed", always(True)),
    "lower_order": ("subsets._of_lower_order", always(None)),
    "elbow": ("verdict.weak_form._has_elbow", always(True)),
    "plainer_rival": ("verdict.rivals._plainer", always([])),
    "longer_rival": ("verdict.rivals._longer", always([])),
    "rival_of_one_shape": ("verdict.rivals._of_one_shape", always([])),
}


def switched_off(rule: str) -> AbstractContextManager[Any]:
    if rule == NOTHING:
        return nullcontext()
    attribute, stand_in = SWITCHES[rule]
    return mock.patch(f"pdesift.sift.{attribute}", stand_in)
