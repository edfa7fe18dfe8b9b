"""Rows, switches and the page."""

from pkgutil import resolve_name

import pandas as pd
import pytest

import pdesift
from workflow.lib.studies.trials import running
from workflow.lib.studies.trials.catalogue import CASES
from workflow.lib.studies.trials.problem import Problem
from workflow.lib.studies.trials.switches import SWITCHES, always, switched_off
from workflow.lib.tables.trials_page import trials_page


@pytest.mark.parametrize("rule", SWITCHES)
def test_a_switch_replaces_things_that_exist_and_puts_them_back(rule):
    attribute, stand_in = SWITCHES[rule]
    original = resolve_name(f"pdesift.sift.{attribute}")
    with switched_off(rule):
        assert resolve_name(f"pdesift.sift.{attribute}") is stand_in
    assert resolve_name(f"pdesift.sift.{attribute}") is original


def test_a_switch_reaches_the_run(monkeypatch):
    monkeypatch.setitem(SWITCHES, "answering", ("subsets._constant", always(None)))
    (before,), (after,) = (
        running.run_cases(["control/heat"], 0, without=rule) for rule in ("nothing", "answering")
    )
    assert (before["outcome"], before["estimator"]) == ("right", "weak_form")
    assert before["terms"] == "u_t = +0.1 u_xx"
    assert (after["outcome"], after["without"]) == ("crash", "answering")


@pytest.mark.parametrize(("truth", "outcome"), [({"u_t": {"u": 1}}, "missed"), (None, "honest")])
def test_a_refusal_is_no_crash(truth, outcome):
    row = running.attempt(Problem(CASES["control/heat"](0).data, truth, {"lhs": "q_t"}))
    assert (row["outcome"], row["status"]) == (outcome, "refused")


def test_a_run_that_does_not_end_is_a_crash(monkeypatch):
    def endless(*arguments, **options):
        while True:
            pass

    monkeypatch.setattr(pdesift, "discover", endless)
    monkeypatch.setattr(running, "MOST_SECONDS", 0.05)
    row = running.attempt(Problem(None, None))
    assert row["outcome"] == "crash" and "No answer" in row["terms"]


def test_the_page_counts_outcomes_intervals_and_what_a_rule_is_worth():
    columns = ["without", "family", "case", "outcome", "cpu_seconds", "intervals", "covering"]
    runs = [
        ("nothing", "flaw", "flaw/a", "right", 1, 4, 3),
        ("nothing", "flaw", "flaw/b", "wrong", 2, 0, 0),
        ("nothing", "outside", "outside/c", "honest", 6, 0, 0),
        ("caution", "flaw", "flaw/a", "right", 9, 4, 4),
        ("caution", "flaw", "flaw/b", "hedged", 9, 0, 0),
        ("caution", "outside", "outside/c", "wrong", 9, 0, 0),
    ]
    scores = pd.DataFrame(runs, columns=columns).assign(seed=0, noise="white", terms="u_t = u")
    lines = trials_page(scores, {}).splitlines()
    rows = {" ".join(line.replace("|", " ").split()) for line in lines}
    assert rows >= {
        "flaw 2 1 0 0 0 0 1 0 1.50 2.00",
        "all 3 1 0 0 1 0 1 0 2.00 6.00",
        "flaw/b 0 wrong `u_t = u`",
        "white 4 3 75%",
        "correlated 0 0 –",
        "caution 0 +1 0 -1 0 0 0 outside (1)",
    }
    assert not any(row.startswith("outside/c") for row in rows)
