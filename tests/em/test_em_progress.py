"""The progress bar of EM."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from mlcore import BernoulliMixture, GaussianMixture, HiddenMarkovModel, MixtureOfExperts
from mlcore.em import expectation_maximization


@pytest.mark.parametrize(
    "model_type", [BernoulliMixture, GaussianMixture, HiddenMarkovModel, MixtureOfExperts]
)
def test_verbose_counts_the_iterations_and_leaves_the_fit_unchanged(model_type, capsys):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(40, 2)) + np.repeat([-2, 2], 20)[:, None]
    y = np.abs(X[:, 0]) + 0.1 * rng.normal(size=40)
    silent = model_type(2, n_init=1, random_state=0).fit(X, y)
    assert capsys.readouterr() == ("", "")
    verbose = model_type(2, n_init=1, random_state=0, verbose=True).fit(X, y)
    assert f"EM: {verbose.n_iter_}it" in capsys.readouterr().err
    assert_array_equal(verbose.history_, silent.history_)
    with pytest.raises(ValueError, match="verbose"):
        model_type(verbose="yes").fit(X, y)


def test_an_interruption_closes_the_bar(capsys):
    def m_step(_, count):
        if count == 2:
            raise KeyboardInterrupt
        return count + 1

    with pytest.raises(KeyboardInterrupt):
        expectation_maximization(lambda count: (count, None), m_step, [0], n_rows=1, verbose=True)
    output = capsys.readouterr().err
    assert "EM: 2it" in output
    assert output.endswith("\n")
