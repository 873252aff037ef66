"""LatentDirichletAllocation and document completion, as a user calls them."""

import _thread
import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import optimize, sparse, special, stats
from sklearn import decomposition
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.pipeline import make_pipeline

from mlcore.base import ConvergenceWarning
from mlcore.datasets import load_state_of_the_union
from mlcore.topics import (
    LatentDirichletAllocation,
    completion_perplexity,
    gibbs,
    sample_corpus,
    split_tokens,
)

METHODS = pytest.mark.parametrize("method", ["batch", "gibbs"])


def make_corpus(seed=0, K=3, V=30, N=40):
    rng = np.random.default_rng(seed)
    beta = rng.dirichlet(np.full(V, 0.1), K)
    return sample_corpus(beta, 0.2, rng.poisson(50, N), rng)[0], beta


def make_model(K=3, method="batch", **settings):
    settings = {"max_iter": 200, "random_state": 0} | settings
    return LatentDirichletAllocation(K, learning_method=method, **settings)


def compute_largest_distance(model, beta):
    """Return the largest total variation distance of a topic from its matched estimate."""
    estimate = model.components_ / model.components_.sum(axis=1, keepdims=True)
    distances = np.abs(beta[:, None] - estimate).sum(axis=2) / 2
    return distances[optimize.linear_sum_assignment(distances)].max()


@METHODS
@pytest.mark.parametrize("seed", range(3))
def test_fit_converges_and_recovers_planted_topics(method, seed):
    X, beta = make_corpus(seed, K=8, V=150, N=400)
    settings = {"learning_method": "gibbs", "max_iter": 150} if method == "gibbs" else {}
    model = LatentDirichletAllocation(8, random_state=seed, **settings).fit(X)
    assert model.converged_
    assert compute_largest_distance(model, beta) < 0.15  # two planted topics are 0.9 apart
    assert_allclose(model.components_.sum(axis=0), X.sum(axis=0) + 1)


def test_many_topics_are_recovered_from_few_long_documents(rng):
    beta = rng.dirichlet(np.full(400, 0.05), 20)
    X, _ = sample_corpus(beta, 0.1, [600] * 160, rng)
    assert compute_largest_distance(make_model(20).fit(X), beta) < 0.2


@pytest.mark.parametrize("seed", range(4))
def test_linearly_dependent_topics_are_recovered(seed):
    bars = np.r_[np.repeat(np.eye(5), 5, axis=1), np.tile(np.eye(5), 5)] / 5
    X, _ = sample_corpus(bars, 0.1, [60] * 150, seed)
    assert compute_largest_distance(make_model(10).fit(X), bars) < 0.2


def test_results_match_scikit_learn_at_the_same_topics():
    X, _ = make_corpus()
    settings = {"doc_topic_prior": 0.7, "topic_word_prior": 0.3, "mean_change_tol": 1e-10}
    settings |= {"max_doc_update_iter": 5000}
    ours = make_model(tol=1e-12, **settings).fit(X)
    peer = decomposition.LatentDirichletAllocation(3, max_iter=0, **settings).fit(X)
    lam = peer.components_ = np.array(ours.components_)
    expected_logs = special.digamma(lam) - special.digamma(lam.sum(axis=1, keepdims=True))
    peer.exp_dirichlet_component_ = np.exp(expected_logs)
    for method in ("transform", "score", "perplexity"):
        assert_allclose(getattr(ours, method)(X[:9]), getattr(peer, method)(X[:9]), rtol=1e-6)
    assert_allclose(ours.transform(X, normalize=False), peer.transform(X, normalize=False), 1e-6)
    assert_allclose(ours.bound_, peer.perplexity(X), rtol=1e-6)
    peer._em_step(X, len(X), batch_update=True)  # our fit is a fixed point of its iteration
    assert_allclose(peer.components_, ours.components_, atol=1e-3)


def test_one_topic_gives_the_exact_evidence():
    X, _ = make_corpus()
    counts = X.sum(axis=0)
    log_coefficient = special.gammaln(counts.sum() + 1) - special.gammaln(counts + 1).sum()
    log_evidence = stats.dirichlet_multinomial.logpmf(counts, np.full(30, 0.3), counts.sum())
    for method in ("batch", "gibbs"):
        model = make_model(1, method, topic_word_prior=0.3).fit(X)
        assert_allclose([model.score(X), model.history_[-1]], log_evidence - log_coefficient)


@pytest.mark.parametrize("container", [sparse.coo_array, sparse.coo_matrix])
@pytest.mark.parametrize("sparse_format", ["csr", "csc", "coo", "lil", "dok", "bsr", "dia"])
def test_sparse_format_does_not_change_the_fit(container, sparse_format):
    X, _ = make_corpus(N=15)
    counts = container(X.astype(np.int32)).asformat(sparse_format)
    assert_allclose(make_model().fit_transform(counts), make_model().fit_transform(X))


@METHODS
@pytest.mark.parametrize("sparse_format", ["csr", "coo"])
def test_duplicates_zeros_and_empty_documents(method, sparse_format):
    values = np.array([200, 0, 200, 3, 0, 5], np.uint8)
    columns = [2, 0, 2, 1, 1, 0]
    indices = (
        (columns, [0, 3, 4, 5, 6]) if sparse_format == "csr" else [([0, 0, 0, 1, 2, 3], columns)]
    )
    counts = getattr(sparse, f"{sparse_format}_array")((values, *indices), shape=(4, 4))
    dense = [[0, 0, 400, 0], [0, 3, 0, 0], [0, 0, 0, 0], [5, 0, 0, 0]]
    model = make_model(2, method).fit(counts)
    assert_allclose(model.components_, make_model(2, method).fit(dense).components_)
    assert_allclose(model.components_[:, 3], 0.5)
    assert_allclose(model.transform(counts)[2], 0.5)
    assert_array_equal(counts.data, [200, 0, 200, 3, 0, 5])


@METHODS
@pytest.mark.filterwarnings("ignore::mlcore.base.ConvergenceWarning")
def test_sparse_input_is_never_made_dense(method, rng):
    X = sparse.random_array((3000, 20_000), density=1e-4, rng=rng).ceil()
    make_model(2, method).fit(np.eye(3))  # loads the compiled code
    tracemalloc.start()
    make_model(2, method, max_iter=2, max_doc_update_iter=2).fit_transform(X)
    peak_bytes = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak_bytes < 1e7  # the dense matrix has 6e7 entries


def test_pipeline_after_count_vectorizer():
    texts = ["cat dog cat pet", "dog pet dog cat", "tax bank debt", "bank debt tax tax"] * 3
    theta = make_pipeline(CountVectorizer(), make_model(2)).fit(texts).transform(texts[:4])
    assert theta.argmax(axis=1).tolist() in ([0, 0, 1, 1], [1, 1, 0, 0])


@METHODS
@pytest.mark.parametrize("X", [[[3]], [[1, 2, 0]], [[1], [4]], [[2, 1]] * 5, np.eye(6)])
def test_more_topics_than_documents_or_words(method, X, recwarn):
    model = make_model(4, method).fit(X)
    assert_allclose(model.transform(X).sum(axis=1), 1)
    assert_allclose(model.components_.sum(axis=0), np.sum(X, axis=0) + 1)
    assert not recwarn


@pytest.mark.parametrize("prior", [1e-8, 1e-3, 1e8])
def test_extreme_priors_with_an_unseen_word(prior):
    X = np.c_[make_corpus()[0], np.zeros(40)]
    model = make_model(doc_topic_prior=prior, topic_word_prior=prior).fit(X)
    assert_allclose(model.components_.sum(), X.sum() + prior * 3 * 31)
    assert np.isfinite([model.score(X + 1), *model.transform(X + 1).ravel()]).all()


@pytest.mark.parametrize("scale", [1e-9, 0.3, 1e9])
def test_scaled_counts_converge(scale):
    X, beta = make_corpus()
    model = make_model().fit(scale * X)
    assert model.converged_
    assert scale < 1 or compute_largest_distance(model, beta) < 0.15


@METHODS
def test_iteration_limit_warns(method):
    with pytest.warns(ConvergenceWarning, match="max_iter=2"):
        model = make_model(method=method, max_iter=2).fit(make_corpus()[0])
    assert (model.n_iter_, model.converged_) == (2, False)


def test_interrupt_stops_the_sampler_and_keeps_the_earlier_fit(monkeypatch):
    X, _ = make_corpus()
    model = make_model(method="gibbs").fit(X)
    components = model.components_
    monkeypatch.setattr(gibbs, "resample_topics", lambda *_: _thread.interrupt_main())
    with pytest.raises(KeyboardInterrupt):
        model.fit(X[:5])
    assert model.components_ is components


@pytest.mark.parametrize(
    ("X", "method", "message"),
    [
        ([[1, 2], [0, -1]], "batch", "Negative values.*-1 at row 1, column 1"),
        (sparse.csc_array([[0, 0], [np.nan, 1]]), "batch", "nan at row 1, column 0"),
        (sparse.csr_array([[1j]]), "batch", "real matrix"),
        (sparse.coo_array([1, 2]), "batch", r"shape \(2,\)"),
        ([[0, 0]], "batch", "no tokens"),
        ([[1, 0.5]], "gibbs", "integers.*0.5 at row 0, column 1"),
        ([[1e9, 1]], "gibbs", 'learning_method="batch"'),
        ([[1, 1]], "online", "learning_method"),
    ],
)
def test_invalid_input_is_named(X, method, message):
    with pytest.raises(ValueError, match=message):
        make_model(2, method).fit(X)


def test_split_tokens_is_binomial(rng):
    X = rng.poisson(2, (200, 50))
    observed, held_out = split_tokens(X, 0.3, rng)
    assert_array_equal((observed + held_out).toarray(), X)
    assert stats.binomtest(int(held_out.sum()), X.sum(), 0.3).pvalue > 1e-4
    assert (
        stats.binomtest(np.sum(held_out.toarray()[X == 2] == 1), np.sum(X == 2), 0.42).pvalue > 1e-4
    )


def test_completion_perplexity_of_one_topic_is_the_exponential_of_a_cross_entropy():
    X, _ = make_corpus()
    observed, held_out = split_tokens(X[20:], random_state=0)
    model = make_model(1).fit(X[:20])
    p = held_out.sum(axis=0)
    cross_entropy = stats.entropy(p) + stats.entropy(p, X[:20].sum(axis=0) + 1)
    assert_allclose(completion_perplexity(model, observed, held_out), np.exp(cross_entropy))
    with pytest.raises(ValueError, match="observed has shape"):
        completion_perplexity(model, observed[1:], held_out)
    with pytest.raises(ValueError, match="no tokens"):
        completion_perplexity(model, observed, 0 * held_out)


def test_sample_corpus_rejects_unnormalized_topics():
    with pytest.raises(ValueError, match="row 1 sums to 3"):
        sample_corpus([[0.5, 0.5], [1, 2]], 1.0, [4])


def test_state_of_the_union_counts():
    addresses = load_state_of_the_union()
    assert addresses.X.shape == (1415, 1500)
    assert addresses.X.sum() == 76_103
    assert addresses["year"][[0, -1]].tolist() == [1790, 2024]
    assert (addresses["president"][0], addresses["china"][-1]) == ("George Washington", 5)
