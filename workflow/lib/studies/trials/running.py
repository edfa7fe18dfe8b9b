"""Give cases to `discover`, and make a row of each answer."""

import signal
import time
import traceback
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np

import pdesift
from pdesift.pipeline import Settings
from workflow.lib.studies.trials.catalogue import CASES, family_of
from workflow.lib.studies.trials.judge import Judgement, Record, judge
from workflow.lib.studies.trials.outcomes import NOTHING, Outcome
from workflow.lib.studies.trials.problem import Problem
from workflow.lib.studies.trials.switches import switched_off

# CPU time, so that an outcome does not depend on what else the machine is doing.
MOST_SECONDS = 60.0


class NoAnswer(BaseException):
    """No `Exception`, so that the code which it interrupts cannot catch it."""


def run_cases(
    names: Sequence[str], seed: int, settings: Settings | None = None, without: str = NOTHING
) -> list[dict[str, Any]]:
    # The first discovery loads the package, which must not count as a case's time.
    pdesift.discover(CASES["control/heat"](0).data)
    rows = []
    with switched_off(without):
        for name in names:
            problem = CASES[name](seed)
            row = {"without": without, "family": family_of(name), "case": name, "seed": seed}
            rows.append({**row, "noise": problem.noise, **attempt(problem, settings)})
    return rows


def attempt(problem: Problem, settings: Settings | None = None) -> dict[str, Any]:
    """A refusal or a crash is a row too, with its message in place of the terms."""
    start = time.process_time()
    try:
        with _time_limit():
            result = pdesift.discover(problem.data, settings=settings, **problem.options).to_dict()
        # A result that cannot be read, such as one with a coefficient of NaN, is a crash too.
        seconds, terms = time.process_time() - start, "; ".join(map(_printed, result["equations"]))
        return _row(seconds, judge(result, problem), result["status"], terms, result["estimator"])
    except pdesift.InputError as error:
        outcome: Outcome = "honest" if problem.truth is None else "missed"
        return _row(time.process_time() - start, Judgement(outcome), "refused", str(error))
    except (Exception, NoAnswer) as error:
        traceback.print_exc()
        return _row(time.process_time() - start, Judgement("crash"), "crashed", repr(error))


def _row(
    seconds: float, judgement: Judgement, status: str, terms: str, estimator: str | None = None
) -> dict[str, Any]:
    answer = {"status": status, "estimator": estimator, "terms": terms}
    return {**judgement._asdict(), "cpu_seconds": round(seconds, 3), **answer}


def _printed(equation: Record) -> str:
    """Minor terms are in brackets, and a varying coefficient is shown by its mean."""
    major, minor = (
        " ".join(f"{np.mean(np.array(t['coefficient'], float)):+.4g} {t['term']}" for t in terms)
        for terms in (equation["terms"], equation["minor_terms"])
    )
    return f"{equation['lhs']} = {major or 0}" + (f" [{minor}]" if minor else "")


@contextmanager
def _time_limit() -> Iterator[None]:
    def give_up(*_: object) -> None:
        raise NoAnswer(f"No answer in {MOST_SECONDS:g} s.")

    if not hasattr(signal, "setitimer"):  # Windows has no such timer.
        yield
        return
    previous = signal.signal(signal.SIGPROF, give_up)
    signal.setitimer(signal.ITIMER_PROF, MOST_SECONDS)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        signal.signal(signal.SIGPROF, previous)
