"""Sample a corpus from the model, and evaluate a fitted model by document completion."""

from functools import partial
from typing import Any

import numpy as np

from .._core.parameters import as_generator, check_size
from .._core.rules import bounded, matrix, nonnegative, number, validate, vector
from .._core.types import Array, Seed
from .._core.validation import sums_to_one
from .validation import Counts, as_counts, check_has_tokens


def _check_topics(beta: Array, lengths: Array) -> None:
    if not (is_normalized := sums_to_one(beta)).all():
        k = is_normalized.argmin()
        raise ValueError(f"Each row of beta must sum to 1, but row {k} sums to {beta[k].sum():g}.")
    check_size((len(lengths), beta.shape[1]), "The corpus", "Sample fewer documents at a time.")


@validate(
    _check_topics,
    beta=nonnegative(matrix()),
    alpha=number(0, strict=True),
    lengths=bounded(vector(), 0, 2**53, integer=True),
)
def sample_corpus(
    beta: Array, alpha: float, lengths: Array, random_state: Seed = None
) -> tuple[Array, Array]:
    r"""Draw the word counts and the topic proportions of documents.

    .. math:: \theta_i \sim \operatorname{Dir}(\alpha), \qquad
              x_i \sim \operatorname{Mu}(L_i, \textstyle\sum_k \theta_{ik} \beta_k)

    Parameters
    ----------
    beta : array-like of shape (K, V)
        The word probabilities of each topic.
    alpha : float
        The parameter of the symmetric Dirichlet prior.
    lengths : array-like of shape (N,)
        The number of tokens in each document.
    random_state : int or Generator, optional

    Returns
    -------
    X : ndarray of shape (N, V)
    theta : ndarray of shape (N, K)
    """
    rng = as_generator(random_state)
    theta = rng.dirichlet(np.full(len(beta), alpha), size=len(lengths))
    p = theta @ beta
    p /= p.sum(axis=1, keepdims=True)  # beta may have been rounded
    X = rng.multinomial(lengths.astype(int), p)
    return X.astype(float), theta


@validate(X=partial(as_counts, integer=True), held_out_fraction=number(0, 1, strict=True))
def split_tokens(
    X: Counts, held_out_fraction: float = 0.5, random_state: Seed = None
) -> tuple[Counts, Counts]:
    """Hold out each token independently, and return the observed and the held-out counts.

    Parameters
    ----------
    X : array-like or sparse matrix of shape (N, V)
        Integer word counts.
    held_out_fraction : float, default 0.5
        The probability that a token is held out.
    random_state : int or Generator, optional

    Returns
    -------
    observed, held_out : scipy.sparse.csr_array of shape (N, V)
        Their sum is X.
    """
    rng = as_generator(random_state)
    held_out = X.copy()
    held_out.data[:] = rng.binomial(X.data.astype(int), held_out_fraction)
    held_out.eliminate_zeros()
    return X - held_out, held_out


def _check_held_out(observed: Any, held_out: Counts) -> None:
    check_has_tokens(held_out, "held_out")
    if np.shape(observed) != held_out.shape:
        raise ValueError(
            f"observed has shape {np.shape(observed)}, but held_out has shape {held_out.shape}."
        )


@validate(_check_held_out, held_out=as_counts)
def completion_perplexity(model: Any, observed: Any, held_out: Counts) -> float:
    r"""Return the perplexity of held-out tokens, given the other tokens of their documents.

    .. math:: \exp\Big(-\sum_{i,v} h_{iv} \log \sum_k \hat\theta_{ik} \hat\beta_{kv}
              \Big/ \sum_{i,v} h_{iv}\Big)

    Parameters
    ----------
    model : LatentDirichletAllocation
        A fitted model, from this library or scikit-learn, that has not seen the held-out tokens.
    observed, held_out : array-like or sparse matrix of shape (N, V)
        The two parts of each document, as :func:`split_tokens` returns them.

    Returns
    -------
    float
        Lower is better. The uniform distribution has perplexity V.
    """
    theta = model.transform(observed)
    beta = model.components_ / model.components_.sum(axis=1, keepdims=True)
    documents, words = held_out.nonzero()
    p = np.zeros(len(words))
    for k in range(len(beta)):
        p += theta[documents, k] * beta[k, words]
    log_likelihood = held_out.data @ np.log(p)
    return float(np.exp(-log_likelihood / held_out.sum()))
