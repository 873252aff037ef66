"""Slow, plain computations that the tests trust."""

import mpmath
import numpy as np

T0 = 1.7e9  # a Unix time


def two_classes(n=200, d=2, gap=4, seed=0):
    y = np.arange(n) % 2
    X = np.random.default_rng(seed).normal(size=(n, d))
    X[:, 0] += gap * y
    return X, y


def direct_squared_distances(A, B):
    return ((A[:, None] - B[None]) ** 2).sum(axis=2)


def exact_ridge(X, y, penalty=0, intercept=True):
    """Return weights and intercept from the normal equations in 120-digit arithmetic."""
    with mpmath.workdps(120):
        A = mpmath.matrix((np.c_[X, np.ones(len(X))] if intercept else X).tolist())
        gram = A.T * A
        for j in range(X.shape[1]):
            gram[j, j] += mpmath.mpf(penalty)
        w = np.array(mpmath.lu_solve(gram, A.T * mpmath.matrix(y.tolist())).tolist(), float).ravel()
    return (w[:-1], w[-1]) if intercept else (w, 0.0)
