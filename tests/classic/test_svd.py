import numpy as np
import pytest
from support.exact_runs import line, schrodinger

from pdesift.core.errors import InputError
from pdesift.stages import denoise


@pytest.mark.parametrize("grid", [(60, 96), (96, 60), (64, 64)])
def test_optimal_threshold_finds_three_modes_under_noise(grid):
    exact = schrodinger(line(*grid))
    noise = 0.02 * np.random.default_rng(0).normal(size=grid)
    cleaned = denoise(exact + noise, "svd")
    assert cleaned.u_rank == 3
    assert np.linalg.norm(cleaned.u - exact.u) < 0.4 * np.linalg.norm(noise)


def test_given_rank_equals_the_truncated_svd_around_an_obstacle():
    run = schrodinger()
    left, values, right = np.linalg.svd(run.u.values[:, 5:], full_matrices=False)
    run.u[:, :5] = np.nan
    cleaned = denoise(run, "svd", rank=2).u
    np.testing.assert_allclose(cleaned[:, 5:], left[:, :2] * values[:2] @ right[:2], atol=1e-10)
    assert cleaned[:, :5].isnull().all()


def test_refuses_scattered_gaps():
    run = schrodinger()
    run.u[3, 4] = np.nan
    with pytest.raises(InputError, match="sift"):
        denoise(run, "svd")
