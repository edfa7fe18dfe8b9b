"""The parts of the weak-form library: terms are integrated against smooth test functions."""
