import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from pdesift.numerics.block_tridiagonal import BandMatrix


@settings(max_examples=25, derandomize=True, deadline=None)
@given(st.integers(1, 6), st.integers(1, 30), st.integers(0, 99))
def test_every_operation_equals_that_of_the_dense_matrix(block, extra, seed):
    rng, size = np.random.default_rng(seed), block + extra
    band, dense = BandMatrix(size, block), np.zeros((size, size))
    for start in range(size - block):
        rows = rng.normal(size=(3 * block + 3, block + 1))
        band.add_gram(start, rows)
        dense[start : start + block + 1, start : start + block + 1] += rows.T @ rows
    right, factor = rng.normal(size=(size, 2)), band.cholesky()
    np.testing.assert_allclose(band @ right, dense @ right, atol=1e-10)
    np.testing.assert_allclose(factor.solve(right), np.linalg.solve(dense, right), atol=1e-9)
    np.testing.assert_allclose(factor.log_determinant(), np.linalg.slogdet(dense)[1])
    inverse, last = factor.inverse_band(), size - block - 1
    expected = np.tril(np.linalg.inv(dense)[last:, last:])
    np.testing.assert_allclose(inverse.square(last, block + 1), expected, atol=1e-10)
    np.testing.assert_allclose(inverse.trace_with(band), size)
