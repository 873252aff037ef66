"""Both inference methods against enumeration, SciPy and mpmath."""

from itertools import islice, product

import mpmath
import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import sparse, special

from mlcore.topics import gibbs, mean_field, updates

X = sparse.csr_array([[2.0, 1, 0], [0, 0, 0], [1, 0, 2]])
TOKENS = gibbs.expand_tokens(X)
K, ALPHA, ETA = 3, 0.7, 0.4
ASSIGNMENTS = np.array(list(product(range(K), repeat=6)))


def compute_sequential_log_joint(z):
    """Multiply the posterior predictive probabilities of the tokens, one at a time."""
    n, m = np.full((3, K), ALPHA), np.full((3, K), ETA)
    total = 0.0
    for i, v, k in zip(TOKENS.d, TOKENS.w, z, strict=True):
        total += np.log(n[i, k] / n[i].sum() * m[v, k] / m[:, k].sum())
        n[i, k] += 1
        m[v, k] += 1
    return total


@pytest.fixture(scope="module")
def log_joints():
    return np.array([compute_sequential_log_joint(z) for z in ASSIGNMENTS])


def test_collapsed_log_joint_equals_the_chain_rule(log_joints):
    counts = (gibbs.count_assignments(TOKENS, z, K) for z in ASSIGNMENTS)
    assert_allclose([gibbs.collapsed_log_joint(*c, ALPHA, ETA) for c in counts], log_joints)


def test_chain_has_the_enumerated_coassignment_probabilities(log_joints, rng):
    z = np.zeros(6, np.intp)
    chain = gibbs.iterate_sweeps(TOKENS, z, K, ALPHA, ETA, rng)
    draws = np.array([z[:, None] == z for _ in islice(chain, 100, 20_100)])
    is_coassigned = ASSIGNMENTS[:, :, None] == ASSIGNMENTS[:, None]
    expected = np.tensordot(special.softmax(log_joints), is_coassigned, 1)
    batch_means = draws.reshape(100, 200, 6, 6).mean(axis=1)
    standard_error = batch_means.std(axis=0) / 10
    assert np.all(np.abs(draws.mean(axis=0) - expected) <= 4.5 * standard_error + 1e-12)


def test_counts_match_the_assignments_across_blocks(rng):
    tokens = gibbs.expand_tokens(sparse.csr_array(rng.poisson(300, (40, 20)).astype(float)))
    z = rng.integers(K, size=len(tokens.d))
    previous_z = z.copy()
    counts = next(gibbs.iterate_sweeps(tokens, z, K, ALPHA, ETA, rng))
    assert (z != previous_z)[-1000:].mean() > 0.5
    for actual, expected in zip(counts, gibbs.count_assignments(tokens, z, K), strict=True):
        assert_allclose(actual, expected)


def test_trend_is_detected_only_in_a_rising_or_short_trace(rng):
    noise = rng.normal(size=400)
    assert not gibbs.has_upward_trend(noise, 0)
    assert gibbs.has_upward_trend(noise + np.arange(400) / 5, 0)
    assert gibbs.has_upward_trend(noise[:10], 0)


def test_exp_digamma_matches_mpmath():
    x = np.geomspace(0.004, 1e150, 400) ** np.linspace(1, 0.1, 400)
    expected = [float(mpmath.exp(mpmath.digamma(value))) for value in x]
    assert_allclose([updates.exp_digamma(value) for value in x], expected, rtol=1e-11)
    assert updates.exp_digamma(1e-8) == updates.TINY


def test_elbo_increases_and_stays_below_the_enumerated_evidence(log_joints, rng):
    steps = mean_field.MeanField(X, ALPHA, ETA, max_iter=1)
    parameters = rng.gamma(2, size=(3, K)), rng.gamma(2, size=(K, 3))
    history = []
    for _ in range(30):
        elbo, expectations = steps.e_step(parameters)
        parameters = steps.m_step(expectations)
        history.append(elbo)
    assert np.diff(history).min() > -1e-12
    assert history[0] < history[-1] < special.logsumexp(log_joints)
