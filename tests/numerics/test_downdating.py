import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pdesift.numerics.block_tridiagonal import Cholesky
from pdesift.numerics.downdating import Downdated


@settings(max_examples=10, deadline=None, derandomize=True)
@given(st.integers(0, 1000), st.integers(1, 5))
def test_it_acts_as_the_dense_difference_does(seed, rank):
    rng = np.random.default_rng(seed)
    root = np.tril(0.1 * rng.normal(size=(8, 8))) + np.eye(8)
    columns, right = 0.1 * rng.normal(size=(8, rank)), rng.normal(size=(8, 3))
    dense = root @ root.T - columns @ columns.T
    factor = Downdated(Cholesky([root[:4, :4], root[4:, 4:]], [root[4:, :4]]), columns)
    solved, whitened = np.linalg.solve(dense, right), factor.whiten(right)
    assert factor.solve(right) == pytest.approx(solved)
    assert whitened.T @ whitened == pytest.approx(right.T @ solved)
    assert factor.log_determinant() == pytest.approx(np.linalg.slogdet(dense)[1])
