"""Latent Dirichlet allocation on sparse counts. The score is per token, by document completion.

By default we iterate to convergence and scikit-learn stops after ten iterations. The second case
limits both sides to ten, and the time of ours includes its initialisation.
"""

import warnings
from functools import partial

import numpy as np
from scipy import sparse
from sklearn import decomposition

from mlcore import LatentDirichletAllocation
from mlcore.base import ConvergenceWarning
from mlcore.datasets import load_state_of_the_union
from mlcore.topics import completion_perplexity, sample_corpus, split_tokens

from ..data import DRAW, draw_size
from ..harness import Case

TOPIC_COUNT = 10


class TruncatedLDA(LatentDirichletAllocation):
    """Our estimator, without the warning that ten iterations are too few."""

    def fit(self, X, y=None):
        """Fit to X."""
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            return super().fit(X)


def split_corpus(X, training_count):
    """Return the training documents, no target, and the two halves of the other documents."""
    return X[:training_count], None, *split_tokens(X[training_count:], random_state=DRAW)


def load_addresses():
    """Shuffle the State of the Union passages, and train on 900 of them."""
    X = np.random.default_rng(DRAW).permutation(load_state_of_the_union().X)
    return split_corpus(sparse.csr_array(X), 900)


def make_corpus(N, V):
    """Draw documents of about 80 tokens, with word frequencies that follow Zipf's law."""
    rng = np.random.default_rng(DRAW)
    frequencies = 1 / np.arange(10, V + 10)
    beta = rng.dirichlet(0.1 * frequencies / frequencies.mean(), TOPIC_COUNT)
    batches = np.array_split(rng.poisson(80, N + 2000), 20)
    X = [sparse.csr_array(sample_corpus(beta, 0.2, lengths, rng)[0]) for lengths in batches]
    return split_corpus(sparse.vstack(X, "csr"), N)


def score_completion(model, observed, held_out):
    """Return the mean log-probability of a held-out token."""
    return -np.log(completion_perplexity(model, observed, held_out))


N, V = map(draw_size, (10_000, 5000))
SMALL = {"state_of_the_union": load_addresses}
LARGE = {f"{N:,} × {V:,}": partial(make_corpus, N, V)}
CASES = [
    Case(
        f"LatentDirichletAllocation{suffix}",
        partial(make_model, TOPIC_COUNT, random_state=0),
        [partial(decomposition.LatentDirichletAllocation, TOPIC_COUNT, random_state=0)],
        data,
        method="transform",
        quality=score_completion,
    )
    for suffix, make_model, data in [
        ("", LatentDirichletAllocation, SMALL | LARGE),
        (", max_iter=10", partial(TruncatedLDA, max_iter=10), SMALL),
    ]
]
