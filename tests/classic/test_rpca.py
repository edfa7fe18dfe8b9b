import numpy as np
import pytest
import xarray as xr

from pdesift.classic.low_rank import LowRankPlusSparse
from pdesift.core.errors import InputError
from pdesift.stages import denoise


def planted(shape, dtype=float, rank=3):
    """A low-rank array, and outliers in a tenth of its cells."""
    rng = np.random.default_rng(0)

    def normal(*size):
        return rng.normal(size=size) + (1j * rng.normal(size=size) if dtype is complex else 0)

    low_rank = (normal(shape[0], rank) @ normal(rank, np.prod(shape[1:]))).reshape(shape)
    return low_rank, 5 * normal(*shape) * (rng.random(shape) < 0.1)


def as_run(**fields):
    return xr.Dataset({name: (list("txy"[: f.ndim]), f) for name, f in fields.items()})


@pytest.mark.parametrize("dtype", [float, complex])
@pytest.mark.parametrize("shape", [(80, 120), (120, 80), (70, 10, 12)])
def test_recovers_planted_parts(shape, dtype):
    low_rank, outliers = planted(shape, dtype)
    cleaned = denoise(as_run(u=low_rank + outliers), "rpca", sparsity=1.2, tolerance=1e-7)
    np.testing.assert_allclose(cleaned.u, low_rank, atol=1e-3)
    np.testing.assert_allclose(cleaned.u_sparse, outliers, atol=1e-3)
    assert cleaned.u_history.converged and cleaned.u_history[-1] < 1e-7


@pytest.mark.parametrize("dtype", [float, complex])
@pytest.mark.parametrize(("shape", "tolerance"), [((12, 30), 1e-9), ((90, 100), 1e-3)])
def test_steps_equal_the_papers_formulas_with_a_full_svd(shape, tolerance, dtype):
    matrix, anchor = sum(planted(shape, dtype)), planted(shape, dtype)[0]
    splitting = LowRankPlusSparse(matrix, 2.0, 1.2)
    weight, eta, pull = 2 / np.sqrt(max(shape)), 1.25 / np.linalg.norm(matrix), 0.05
    sparse = multiplier = np.zeros_like(matrix)
    for _ in range(25):
        mean = (eta * (matrix - sparse) + multiplier + pull * anchor) / (eta + pull)
        left, values, right = np.linalg.svd(mean, full_matrices=False)
        low_rank = left * (values - 1 / (eta + pull)).clip(0) @ right
        rest = matrix - low_rank + multiplier / eta
        sparse = np.sign(rest) * (abs(rest) - weight / eta).clip(0)
        multiplier = multiplier + eta * (matrix - low_rank - sparse)
        eta *= 1.2
        splitting.step(anchor, pull)
    assert np.linalg.norm(splitting.low_rank - low_rank) < tolerance * np.linalg.norm(low_rank)
    assert np.linalg.norm(splitting.sparse - sparse) < tolerance * np.linalg.norm(sparse)


def test_units_and_offsets_change_nothing_and_rates_are_left_alone():
    field = sum(planted((40, 50)))
    run = as_run(u=field, v=1e-6 * field + 300, u_t=field)
    run.u_t.attrs["role"] = "rate"
    cleaned = denoise(run, "rpca")
    np.testing.assert_allclose((cleaned.v - 300) * 1e6, cleaned.u, atol=1e-4)
    np.testing.assert_array_equal(cleaned.u_t, field)


def test_fills_scattered_gaps_but_not_an_obstacle_or_a_lost_frame():
    low_rank, outliers = planted((80, 100))
    unknowable = np.zeros(low_rank.shape, bool)
    unknowable[:, 40:44] = unknowable[10] = True
    field = np.where(unknowable, np.nan, low_rank + outliers)
    field[21::7, ::9] = np.nan
    cleaned = denoise(as_run(u=field), "rpca", sparsity=1.2).u.values
    np.testing.assert_array_equal(np.isnan(cleaned), unknowable)
    np.testing.assert_allclose(cleaned[~unknowable], low_rank[~unknowable], atol=0.05)


def test_says_when_it_stopped_early():
    cleaned = denoise(as_run(u=sum(planted((30, 30)))), "rpca", max_iterations=3)
    assert not cleaned.u_history.converged


@pytest.mark.parametrize("bad", [{"growth": 1}, {"sparsity": "2"}, {"max_iterations": 0}])
def test_refuses_bad_settings(bad):
    with pytest.raises(InputError, match=next(iter(bad))):
        denoise(as_run(u=np.eye(5)), "rpca", **bad)
