"""Class weights, against scikit-learn."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn import linear_model

from mlcore import LogisticRegression

RNG = np.random.default_rng(0)
X = RNG.normal(size=(80, 2))
Y = RNG.choice(["a", "b", "c"], 80, p=[0.6, 0.3, 0.1])


@pytest.mark.parametrize("sample_weight", [None, RNG.random(80)])
@pytest.mark.parametrize("class_weight", ["balanced", {"b": 3}, {"a": 1, "b": 2, "c": 4, "d": 9}])
@pytest.mark.parametrize("y", [Y, np.where(Y == "a", "a", "b")])
def test_matches_scikit_learn(y, class_weight, sample_weight):
    theirs = linear_model.LogisticRegression(class_weight=class_weight, solver="newton-cholesky")
    theirs.set_params(tol=1e-12).fit(X, y, sample_weight)
    ours = LogisticRegression(class_weight=class_weight).fit(X, y, sample_weight)
    assert_allclose(ours.predict_proba(X), theirs.predict_proba(X), atol=1e-7)


def test_a_series_is_matched_by_label():
    weights = {"c": 5, "a": 1, "b": 2}
    fits = [LogisticRegression(class_weight=w).fit(X, Y) for w in (weights, pd.Series(weights))]
    assert_allclose(fits[0].coef_, fits[1].coef_)


@pytest.mark.parametrize(
    ("class_weight", "message"),
    [
        ("balance", "must be 'balanced'"),
        ([1, 2, 3], "must be 'balanced'"),
        ({"A": 2}, r"has the labels \['A'\]"),
        ({"a": -1}, r"class_weight\['a'\] must be"),
        (dict.fromkeys("abc", 0), "no row any weight"),
    ],
)
def test_invalid_class_weight(class_weight, message):
    with pytest.raises(ValueError, match=message):
        LogisticRegression(class_weight=class_weight).fit(X, Y)
