"""The words in the table of the trials. docs/workflow.md defines the outcomes."""

from typing import Literal, get_args

Outcome = Literal["right", "hedged", "listed", "honest", "missed", "wrong", "crash"]
OUTCOMES: tuple[Outcome, ...] = get_args(Outcome)
FAILURES: tuple[Outcome, ...] = ("wrong", "crash")
# Higher is worse. `honest` is the best outcome of a case that has no true equation.
HARM = {"right": 0, "honest": 0, "hedged": 1, "listed": 2, "missed": 3, "wrong": 4, "crash": 4}

# What the column `without` holds where no rule is switched off.
NOTHING = "nothing"
