"""The diagnostic plots, by the data of their artists."""

import subprocess
import sys

import matplotlib as mpl
import numpy as np
import pandas as pd
import pytest
from matplotlib import pyplot
from matplotlib.figure import Figure
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats
from sklearn import calibration, metrics

from mlcore.mcmc import Chains
from mlcore.plots import plot_calibration_curve, plot_residuals, plot_roc_curve, plot_trace


@pytest.fixture
def ax():
    return Figure().subplots()


@pytest.fixture
def forecasts():
    rng = np.random.default_rng(0)
    q = rng.random(200).round(2)
    return np.where(rng.random(200) < q, "yes", "no"), q


def get_curves(ax):
    return [line for line in ax.lines if line.get_gid() != "reference"]


def test_roc_curve_matches_scikit_learn(ax, forecasts):
    y, q = forecasts
    assert plot_roc_curve(y, q, ax=ax) is ax
    plot_roc_curve(y, np.c_[1 - q, q], label="both", ax=ax)
    plot_roc_curve(y, pd.DataFrame({"yes": q, "no": 1 - q}), ax=ax, ls=":")
    for line in get_curves(ax):
        assert_allclose(line.get_data(), metrics.roc_curve(y, q, pos_label="yes")[:2])
    assert [line.get_linestyle() for line in get_curves(ax)] == ["-", "--", ":"]
    assert len(ax.lines) == 4, "the diagonal is drawn once"
    expected = f"both (AUC {metrics.roc_auc_score(y, q):.3f})"
    assert ax.get_legend().get_texts()[1].get_text() == expected


def test_one_class_against_the_rest(ax):
    y, P = ["a", "b", "c", "b"], np.eye(3)[[0, 1, 2, 1]]
    with pytest.raises(ValueError, match="Set pos_label"):
        plot_roc_curve(y, P, ax=ax)
    with pytest.raises(ValueError, match="y_score has 2 columns"):
        plot_roc_curve(y, P[:, :2], pos_label="b", ax=ax)
    assert not ax.lines
    assert get_curves(plot_roc_curve(y, P, pos_label="b", ax=ax))[0].get_label() == "AUC 1.000"


@pytest.mark.parametrize("strategy", ["uniform", "quantile"])
def test_calibration_curve_matches_scikit_learn_and_scipy(ax, forecasts, strategy):
    y, q = forecasts
    plot_calibration_curve(y, q, n_bins=4, strategy=strategy, level=0.9, show_counts=True, ax=ax)
    fractions, means = calibration.calibration_curve(
        y, q, pos_label="yes", n_bins=4, strategy=strategy
    )
    assert_allclose(get_curves(ax)[0].get_data(), [means, fractions])
    counts = [int(text.get_text()) for text in ax.texts]
    assert sum(counts) == len(y)
    for n, fraction, bar in zip(counts, fractions, ax.collections[0].get_segments(), strict=True):
        assert_allclose(bar[:, 1], stats.binomtest(round(n * fraction), n).proportion_ci(0.9))
    assert ax.get_ylabel() == "fraction yes"


def test_residuals_and_their_binned_means(ax):
    x = pd.Series(np.repeat([1.0, 2.0], 8), name="dose")
    residuals = np.arange(16.0)
    plot_residuals(10 + residuals, np.full(16, 10), feature=x, ax=ax)
    assert_array_equal(get_curves(ax)[0].get_data(), [x, residuals])
    assert_array_equal(ax.lines[-1].get_data(), [[1, 2], [3.5, 11.5]])
    assert ax.get_xlabel() == "dose"
    assert get_curves(plot_residuals([3], [1], ax=ax))[1].get_data() == ([1], [2])
    with pytest.raises(ValueError, match="differ in their labels"):
        plot_residuals(x, x[::-1], ax=ax)


def test_trace_has_a_panel_for_each_parameter():
    draws = np.random.default_rng(0).normal(size=(3, 10, 2))
    axes = plot_trace(Chains(draws, 0.5), names=["a", "b"], ax=Figure().subplots(2))
    assert [(ax.get_xlabel(), ax.get_ylabel()) for ax in axes] == [("", "a"), ("step", "b")]
    assert_array_equal([line.get_ydata() for line in axes[1].lines], draws[:, :, 1])
    axes = plot_trace(pd.DataFrame(draws[0], columns=["u", "v"]), ax=Figure().subplots(2))
    assert axes[1].get_ylabel() == "v"
    assert_array_equal(axes[1].lines[0].get_ydata(), draws[0, :, 1])


@pytest.mark.parametrize(
    ("shape", "names", "message"),
    [
        ((50, 2), None, "more chains than steps"),
        ((2, 5, 21), None, "limit is 20"),
        ((2, 5, 2), None, "must hold 2 axes"),
        ((2, 5), ["a", "b"], "names has length 2"),
        ((0,), None, "must have shape"),
    ],
)
def test_invalid_draws(ax, shape, names, message):
    with pytest.raises(ValueError, match=message):
        plot_trace(np.zeros(shape), names=names, ax=ax)


def test_a_long_trace_keeps_its_extremes(ax):
    chain = np.random.default_rng(0).normal(size=200_003)
    spikes = [777, 100_001, 200_001]
    chain[spikes] = [9, -9, 9]
    steps, states = plot_trace(chain, ax=ax).lines[0].get_data()
    assert len(steps) < 5000
    assert {0, *spikes, len(chain) - 1} <= set(steps)
    assert_array_equal(states, chain[steps])


@pytest.mark.parametrize("name", [r"_$\bad{$", ("a", 1)])
def test_labels_stay_text(forecasts, name):
    y, q = forecasts
    figure = Figure(figsize=(4, 4), dpi=20)
    axes = figure.subplots(4)
    plot_roc_curve(y, q, label=name, ax=axes[0])
    plot_calibration_curve(np.where(y == "yes", r"x$\bad{$", "a"), q, label=name, ax=axes[1])
    plot_residuals(q, q / 2, feature=pd.Series(q, name=name), label=name, ax=axes[2])
    plot_trace(q, names=[name], ax=axes[3])
    figure.draw_without_rendering()  # invalid mathematics would raise
    assert [len(ax.get_legend().get_texts()) for ax in axes[:3]] == [1, 1, 1]


def test_new_figures_leave_the_settings_alone(forecasts):
    pyplot.switch_backend("agg")
    settings = dict(mpl.rcParams)
    assert plot_roc_curve(*forecasts).figure is not plot_trace(forecasts[1]).figure
    pyplot.close("all")
    assert dict(mpl.rcParams) == settings


def test_import_does_not_load_matplotlib():
    script = "import sys, mlcore.plots; sys.exit('matplotlib' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0
