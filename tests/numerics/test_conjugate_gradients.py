import numpy as np
import pytest

from pdesift.numerics.conjugate_gradients import conjugate_gradients

RNG = np.random.default_rng(0)
ROOT = RNG.normal(size=(60, 20))
MATRIX = ROOT.T @ ROOT


@pytest.mark.parametrize("shape", [(20,), (20, 3)])
def test_solves_each_column_whatever_its_size(shape):
    right = np.ones(shape) * np.array([1, 1e-9, 0])[: np.prod(shape[1:], dtype=int)]
    found = conjugate_gradients(MATRIX.__matmul__, right, rtol=1e-12, max_iterations=50)
    assert found.converged
    np.testing.assert_allclose(found.values, np.linalg.solve(MATRIX, right), rtol=1e-8)


def test_a_complex_entry_counts_as_two_real_ones():
    right = np.arange(10) + 1j
    found = conjugate_gradients(
        lambda z: (MATRIX @ z.view(float)).view(complex), right, atol=1e-11, max_iterations=50
    )
    np.testing.assert_allclose(MATRIX @ found.values.view(float), right.view(float), atol=1e-10)


def test_an_exact_preconditioner_takes_one_iteration():
    inverse = np.linalg.inv(MATRIX).__matmul__
    found = conjugate_gradients(
        MATRIX.__matmul__, np.ones(20), precondition=inverse, rtol=1e-10, max_iterations=1
    )
    assert (found.converged, found.iterations) == (True, 1)


def test_says_when_it_stopped_early():
    found = conjugate_gradients(MATRIX.__matmul__, np.ones(20), rtol=1e-10, max_iterations=3)
    assert (found.converged, found.iterations) == (False, 3)
