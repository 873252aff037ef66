from itertools import product

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import special

from mlcore.factor_graphs import ising

J = 0.35


def enumerate_images(h):
    """Return every image, and its unnormalised log-probability."""
    x = np.array(list(product([-1, 1], repeat=h.size))).reshape(-1, *h.shape)
    terms = h * x, J * x[:, 1:] * x[:, :-1], J * x[:, :, 1:] * x[:, :, :-1]
    return x, sum(term.sum(axis=(1, 2)) for term in terms)


@pytest.mark.parametrize(("shape", "atol"), [((1, 1), 1e-12), ((6, 1), 1e-12), ((3, 4), 0.03)])
def test_belief_propagation_approximates_enumeration(shape, atol):
    h = np.random.default_rng(0).normal(size=shape)
    x, log_p = enumerate_images(h)
    beliefs = ising.make_factor_graph(h, J).run_sum_product()
    means = np.reshape([p[1] - p[0] for p in beliefs.marginals.values()], shape)
    assert_allclose(means, np.tensordot(special.softmax(log_p), x, 1), atol=atol)
    assert_allclose(beliefs.log_partition, special.logsumexp(log_p), atol=atol)


def test_skipped_updates_stay_within_the_tolerance():
    graph = ising.make_factor_graph(np.random.default_rng(0).normal(size=(20, 30)), J)
    loose, tight = (graph.run_sum_product(tol=tol).marginals for tol in (1e-6, 1e-13))
    assert_allclose(list(loose.values()), list(tight.values()), atol=1e-6)


def test_mean_field_raises_the_bound_to_a_stationary_point():
    h = np.random.default_rng(0).normal(size=(2, 3))
    x, log_p = enumerate_images(h)

    def compute_bound(m):
        q = np.prod((1 + m * x) / 2, axis=(1, 2))
        return q @ (log_p - np.log(q))

    m = np.zeros(h.shape)
    for _ in range(40):
        previous, m = m, ising.update_mean_field(h, J, m)
        assert compute_bound(m) >= compute_bound(previous) - 1e-12
    for step in 1e-6 * np.eye(6).reshape(6, 2, 3):
        assert abs(compute_bound(m + step) - compute_bound(m - step)) < 1e-12


def test_gibbs_sweep_preserves_the_distribution():
    rng = np.random.default_rng(0)
    h = rng.normal(size=(2, 3)) / 2
    x, log_p = enumerate_images(h)
    p = special.softmax(log_p)
    draws = [ising.update_gibbs(h, J, x[s], rng.random(h.shape)) for s in rng.choice(64, 2000, p=p)]
    flat, draws = x.reshape(-1, 6), np.reshape(draws, (-1, 6))
    atol = 4 / np.sqrt(2000)  # four standard errors
    assert_allclose(draws.mean(axis=0), p @ flat, atol=atol)
    assert_allclose(draws.T @ draws / 2000, flat.T * p @ flat, atol=atol)


def test_mismatched_shapes_are_refused():
    with pytest.raises(ValueError, match="must have length 3"):
        ising.update_mean_field(np.ones((2, 3)), J, np.ones((2, 1)))
