"""The fast array helpers against their plain definitions."""

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import ndimage

from pdesift.numerics.arrays import boxes_around, neighbours, window_sum
from pdesift.numerics.banded import Banded

quick = settings(max_examples=50, derandomize=True, deadline=None, database=None)
shapes = st.lists(st.integers(1, 9), min_size=1, max_size=3).map(tuple)


def random(shape):
    return np.random.default_rng(0).normal(size=shape)


@quick
@given(shapes, st.integers(0, 4), st.data())
def test_window_sum(shape, reach, data):
    axes = sorted(data.draw(st.sets(st.integers(0, len(shape) - 1), min_size=1)))
    expected = ndimage.uniform_filter(random(shape), 2 * reach + 1, mode="nearest", axes=axes)
    found = window_sum(random(shape), reach, axes)
    np.testing.assert_allclose(found, expected * (2 * reach + 1) ** len(axes), atol=1e-11)


@quick
@given(shapes, st.integers(1, 3))
def test_neighbours_and_boxes(shape, reach):
    values = random(shape)
    cells = np.arange(values.size)
    found = values.take(neighbours(cells, shape, reach))
    for index, shift in enumerate([*range(-reach, 0), *range(1, reach + 1)]):
        for axis, length in enumerate(shape):
            expected = values.take(np.arange(length) + shift, axis, mode="clip")
            np.testing.assert_array_equal(found[index, axis], expected.ravel())
    means = values.take(boxes_around(cells, shape)).mean(axis=0)
    np.testing.assert_allclose(means, ndimage.uniform_filter(values, mode="nearest").ravel())


@quick
@given(st.integers(1, 150), st.integers(1, 150), st.integers(0, 2), st.sampled_from([1, 1j]))
def test_a_banded_product(rows, columns, axis, unit):
    distance = np.arange(rows)[:, None] * columns / rows - np.arange(columns)
    matrix = random((rows, columns)) * (abs(distance) < 4)
    values = np.moveaxis(unit * random((columns, 2, 3)), 0, axis)
    expected = np.moveaxis(np.tensordot(matrix, values, (1, axis)), 0, axis)
    np.testing.assert_allclose(Banded(matrix)(values, axis), expected, atol=1e-12)
