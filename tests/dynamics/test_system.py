import numpy as np
import pytest
from scipy.integrate import solve_ivp

from pdesift.core.parsing import parse_term
from pdesift.core.result import Equation
from pdesift.core.terms import Variable
from pdesift.dynamics.grid import Grid
from pdesift.dynamics.method_of_lines import MethodOfLines
from pdesift.dynamics.simulation.etdrk4 import integrate
from pdesift.dynamics.spectral import Spectral
from pdesift.dynamics.system import compile_equations, term_table
from pdesift.models.definition import Varying

U, U_T, U_TT = (Variable("u", ("t",) * order) for order in range(3))
X, TIMES = np.linspace(0, 2 * np.pi, 48, endpoint=False), np.linspace(0, 1, 5)
# u = exp(-t) sin(x) solves this.
DAMPED_WAVE = {U_TT: {parse_term("u_xx"): 2.0, parse_term("u_t"): -3.0}}


class ExactSolution:
    times, is_complex = TIMES, False

    def __init__(self, grid):
        self.fixed = grid.fixed

    def everywhere(self, variable, time):
        return (-1) ** len(variable.derivative) * np.exp(-time) * np.sin(X)

    def on_boundary(self, variable, time):
        return self.everywhere(variable, time)[self.fixed]


def test_rates_of_a_second_order_equation_with_varying_coefficients():
    terms = {"u_xx": Varying("x", np.cos), "u_t": Varying("t", np.exp), "t*x*u": 2.0}
    system = compile_equations({U_TT: {parse_term(t): c for t, c in terms.items()}}, {"x": X})
    values = {U: 3.0, U_T: 5.0, Variable("u", ("x", "x")): 7.0}
    assert system.state == [U, U_T] and set(system.derivatives) == set(values)
    rates = system.rates(0.5, values, np.empty((2, len(X))))
    np.testing.assert_allclose(rates, [5 + 0 * X, 7 * np.cos(X) + 5 * np.exp(0.5) + 3 * X])


def test_a_found_coefficient_is_interpolated_across_gaps_and_held_beyond_its_ends():
    points = np.arange(7.0)
    values = np.where(points == 2, np.nan, points**3)
    equation = Equation(U_T, {parse_term("u"): values}, varies_along="x", coordinate=points)
    system = compile_equations(term_table([equation]), {"x": np.array([-1, 2.5, 9])})
    np.testing.assert_allclose(system.rates(0, {U: 1}, np.empty((1, 3))), [[0, 2.5**3, 216]])


def test_the_spectral_discretisation_follows_an_exact_solution():
    system = compile_equations(DAMPED_WAVE, {"x": X})
    ode = Spectral(system, {"x": 2 * np.pi}, np.array([np.sin(X), -np.sin(X)]), TIMES, {})
    assert integrate(ode, 0.01)[-1, 0] == pytest.approx(np.sin(X) / np.e, abs=1e-7)


def test_the_method_of_lines_follows_an_exact_solution_and_knows_its_jacobian():
    grid = Grid({"x": X}, np.ones(len(X), bool), [Variable("u", ("x", "x"))])
    ode = MethodOfLines(compile_equations(DAMPED_WAVE, grid.positions), grid, ExactSolution(grid))
    start = ode.reference(0)
    end = solve_ivp(ode.rate, (0, 1), start, rtol=1e-9, atol=1e-9).y[:, -1]
    assert ode.fields(end)[0] == pytest.approx(np.sin(X[grid.free]) / np.e, abs=1e-7)
    change = ode.rate(0, end) - ode.rate(0, start)
    assert ode.jacobian(0, start) @ (end - start) == pytest.approx(change, abs=1e-7)
