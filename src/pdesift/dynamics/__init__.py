"""Integrate equations in time.

`system` compiles equations to first order in time. `spectral` and `method_of_lines` discretise that
system in space. `simulation` runs models with the first. `prediction` checks found equations
against data with the second, and predicts from a start with either.
"""
