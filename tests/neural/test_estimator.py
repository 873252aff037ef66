"""What the network estimators share: parameter checks, timeouts and warnings."""

import numpy as np
import pytest

from mlcore.base import ConvergenceWarning
from mlcore.neural import (
    ConvNetClassifier,
    MLPClassifier,
    MLPRegressor,
)
from mlcore.neural.scaling import Scaler


@pytest.mark.parametrize("cls", [MLPClassifier, MLPRegressor, ConvNetClassifier])
def test_the_warning_is_attributed_to_the_caller(cls):
    with pytest.warns(ConvergenceWarning) as caught:
        cls(max_iter=1).fit(np.eye(4), [0, 1, 0, 1])
    assert caught[0].filename == __file__


@pytest.mark.parametrize(
    ("cls", "name"),
    [(cls, name) for cls in (MLPClassifier, ConvNetClassifier) for name in cls().get_params()],
)
def test_parameters_are_validated_before_standardisation(cls, name, monkeypatch):
    monkeypatch.setattr(Scaler, "__init__", lambda *_: pytest.fail("Scaler was called."))
    with pytest.raises(ValueError, match=name):
        cls(**{name: "nonsense"}).fit(np.eye(4), [0, 1, 0, 1])


def test_explicit_timeout_counts_epochs(rng):
    X = rng.normal(size=(50, 2))
    assert MLPRegressor(tol=9.0, n_iter_no_change=2).fit(X, X[:, 0]).n_iter_ == 4


def test_max_iter_warns_and_progress_is_shown(rng, capsys):
    X = rng.normal(size=(30, 2))
    with pytest.warns(ConvergenceWarning, match="max_iter=3"):
        model = MLPRegressor(max_iter=3, verbose=True).fit(X, X[:, 0])
    assert (model.converged_, model.n_iter_) == (False, 3)
    assert "epochs" in capsys.readouterr().err
