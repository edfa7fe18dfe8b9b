"""`as_printed` against a direct transcription of Algorithms 1 and 2 of the DLrSR paper."""

import numpy as np
import pytest
from support.exact_runs import coefficients, line, run_of

from pdesift.classic import lrstr, pointwise, rpca
from pdesift.core.errors import InputError
from pdesift.core.search import Search

SHAPE = (50, 64)
LAMBDA = 2 / np.sqrt(max(SHAPE))


def shrink_singular_values(a, tau):
    left, sigma, right = np.linalg.svd(a, full_matrices=False)
    return left @ np.diag(np.maximum(sigma - tau, 0)) @ right


def shrink_entries(a, tau):
    return np.sign(a) * np.maximum(abs(a) - tau, 0)


def first_multiplier(u):
    return u / max(np.linalg.svd(u)[1][0], abs(u).max() / LAMBDA)


def algorithm_1(u, rho, iterations):
    y, e, eta = first_multiplier(u), 0, 1.25 / np.linalg.norm(u)
    eta_max = 1e8 / np.linalg.norm(u)
    for _ in range(iterations):
        z = shrink_singular_values(u - e + y / eta, 1 / eta)
        e = shrink_entries(u - z + y / eta, LAMBDA / eta)
        y = y + eta * (u - z - e)
        eta = min(rho * eta, eta_max)
    return z, e


def stridge(d, x):
    """The best of 50 thresholds, by the rule in docs/classic-methods.md."""
    unit, target = d / np.linalg.norm(d, axis=0), x / (np.linalg.norm(x) or 1)
    best, least = np.zeros(d.shape[1], d.dtype), np.inf
    for threshold in np.geomspace(1e-3, 3, 50):
        kept = np.arange(d.shape[1])
        for _ in range(d.shape[1]):
            a = unit[:, kept]
            w = np.linalg.solve(a.conj().T @ a + 1e-5 * np.eye(len(kept)), a.conj().T @ target)
            kept = kept[abs(w) >= threshold]
        if len(kept):
            xi = np.zeros_like(best)
            xi[kept] = np.linalg.lstsq(d[:, kept], x)[0]
            loss = np.log((np.linalg.norm(x - d @ xi) / np.linalg.norm(x)) ** 2 + 1e-3) + len(kept)
            best, least = (xi, loss) if loss < least else (best, least)
    return best


def algorithm_2(ut, d, rho, iterations):
    y, e, eta, xi = first_multiplier(ut), 0, 1.25 / np.linalg.norm(ut), np.zeros(d.shape[1])
    lambda4 = LAMBDA / np.sqrt(np.mean(abs(ut) ** 2))
    for _ in range(iterations):
        mean = (eta * (ut - e + y / eta) + lambda4 * (d @ xi).reshape(SHAPE)) / (eta + lambda4)
        x = shrink_singular_values(mean, 1 / (eta + lambda4))
        xi = stridge(d, x.ravel())
        e = shrink_entries(ut - x + y / eta, LAMBDA / eta)
        y = y + eta * (ut - x - e)
        eta = rho * eta
    return x, xi, e


def planted(dtype):
    """Four matrices of rank 2, and outliers in a tenth of the cells."""
    rng = np.random.default_rng(0)

    def normal(*size):
        return rng.normal(size=size) + (1j * rng.normal(size=size) if dtype is complex else 0)

    outliers = 5 * normal(*SHAPE) * (rng.random(SHAPE) < 0.1)
    return normal(4, SHAPE[0], 2) @ normal(4, 2, SHAPE[1]), outliers


def as_run(**fields):
    return run_of(line(*SHAPE), **{name: lambda *_, f=f: f for name, f in fields.items()})


@pytest.mark.parametrize("dtype", [float, complex])
@pytest.mark.parametrize(("rho", "iterations"), [(1.1, 3), (1.1, 40), (4.0, 16)])
def test_robust_pca_is_algorithm_1(dtype, rho, iterations):
    matrices, outliers = planted(dtype)
    u = 2 + matrices[0] + outliers
    settings = {"growth": rho, "max_iterations": iterations, "tolerance": 1e-30}
    cleaned = rpca.clean(as_run(u=u), as_printed=True, **settings)
    z, e = algorithm_1(u, rho, iterations)
    np.testing.assert_allclose(cleaned.u, z, atol=1e-10)
    np.testing.assert_allclose(cleaned.u_sparse, e, atol=1e-10)
    assert abs(rpca.clean(as_run(u=u), **settings).u - z).max() > 1e-6


@pytest.mark.parametrize("dtype", [float, complex])
@pytest.mark.parametrize("iterations", [4, 25])
def test_lrstr_is_algorithm_2(dtype, iterations):
    matrices, outliers = planted(dtype)
    ut = 2 * matrices[1] - matrices[3] + outliers
    run = as_run(u_t=ut, **dict(zip("uabc", matrices, strict=True)))
    run.u_t.attrs["role"] = "rate"
    library = pointwise.build([run], Search(lhs="u_t", terms=list("uabc")))
    settings = {"as_printed": True, "max_iterations": iterations, "tolerance": 1e-30}
    x, xi, e = algorithm_2(ut, matrices.reshape(4, -1).T, 1.2, iterations)
    parts = lrstr.decompose(library, **settings)
    np.testing.assert_allclose(parts.low_rank, x, atol=1e-9)
    np.testing.assert_allclose(parts.sparse, e, atol=1e-9)
    expected = {name: c for name, c in zip("uabc", xi, strict=True) if c}
    assert coefficients(lrstr.solve(library, **settings)) == pytest.approx(expected)


def test_gaps_and_a_field_of_zeros_are_no_obstacle():
    matrices, outliers = planted(float)
    u = matrices[0] + outliers
    u[3::7, ::9] = np.nan
    cleaned = rpca.clean(as_run(u=u, v=np.zeros(SHAPE)), sparsity=1.2, as_printed=True)
    np.testing.assert_allclose(cleaned.u, matrices[0], atol=0.05)
    assert not cleaned.v.any()


def test_the_setting_must_be_true_or_false():
    run = as_run(u=planted(float)[0][0])
    with pytest.raises(InputError, match="as_printed"):
        rpca.clean(run, as_printed="no")
    with pytest.raises(InputError, match="as_printed"):
        lrstr.solve(pointwise.build([run], Search()), as_printed="no")
