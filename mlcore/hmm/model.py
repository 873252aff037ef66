"""The hidden Markov model, as an estimator."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from .._core.parameters import (
    check_choice,
    check_integer,
    check_number,
    check_size,
)
from .._core.types import Array, Seed
from .._core.validation import extract_missing_mask
from ..bayes import bic
from ..mixture.base import validate_em_settings
from ..mixture.degeneracy import CovarianceFloor
from ..mixture.floor import apply_floor
from ..mixture.restarts import run_em_with_restarts
from ..summary import Summary
from .baum_welch import BaumWelch, Theta
from .chain import MarkovChain
from .emissions import Emissions, GaussianEmissions
from .inference import HiddenChain
from .missing import fill_forward, validate_observations
from .starts import generate_starts, generate_state_partitions, make_template
from .validation import convert_categories, mark_sequence_starts

#: The least variance of a Gaussian state, as a fraction of that within the initial clusters.
_FLOOR_FRACTION = 1e-6


@dataclass(eq=False)
class HiddenMarkovModel(HiddenChain):
    r"""A Markov chain of hidden states, each of which emits one row. Fitted by Baum-Welch.

    .. math:: p(z_{1:T}, x_{1:T}) = \pi_{z_1} p(x_1 \mid z_1)
              \prod_{t=2}^T A_{z_{t-1} z_t} \, p(x_t \mid z_t)

    The rows of X, shape (T, D), are in time order. Several sequences are laid end to end, and
    ``lengths`` gives the length of each. Fitted states are numbered by rising mean of the first
    column. Gaussian emissions ignore constant columns and have a floor, as in a mixture.

    Every method accepts missing values (NaN, None or NA), in whole rows or single entries. They are
    integrated out, which assumes that they are missing at random. Keep a missing row in X, since
    the chain takes a step there too.

    Parameters
    ----------
    n_components : int, default 2
        The number K of states.
    emission : {"gaussian", "poisson", "categorical"}, default "gaussian"
        For measurements, for counts, or for one column of symbols 0, 1, 2, ...
    covariance_type : {"full", "diag"}, default "full"
    n_symbols : int, optional
        The number M of symbols. By default, one more than the largest seen.
    stationary : bool, default False
        Whether to tie :math:`\pi` to the stationary distribution of A.
    pseudo_count : float, optional
        Added to the expected counts of starts, transitions and symbols, for MAP estimation. Zero
        gives maximum likelihood. By default the maximum-likelihood estimate is smoothed, so that
        events absent from X stay possible: an expected count below 1 / K (1 / M for a symbol,
        1 / 2 for a Poisson total) is raised to that value. Zeros of ``init`` stay zero.
    n_init : int, default 10
        The number of starts. Their runs are compared by successive halving, on all the rows.
    tol : float, default 1e-8
        The bound on the remaining gain in log-likelihood per row.
    max_iter : int, default 10000
    random_state : int or Generator, optional
    verbose : bool, optional
        Whether to show a progress bar of the iterations. By default it appears after five seconds.

    Attributes
    ----------
    chain_ : MarkovChain
    emissions_ : Emissions
    history_ : ndarray of shape (steps + 1,)
        The log-likelihood, plus the log prior, along the best run, before the default smoothing.
    n_iter_ : int
    converged_ : bool

    Examples
    --------
    >>> counts = [[1], [0], [2], [1], [21], [18], [20], [19], [1], [1]]
    >>> model = HiddenMarkovModel(2, "poisson", random_state=0).fit(counts)
    >>> model.lambdas_.ravel().round(1), model.predict(counts)
    (array([ 1. , 19.5]), array([0, 0, 0, 0, 1, 1, 1, 1, 0, 0]))
    """

    n_components: int = 2
    emission: str = "gaussian"
    covariance_type: str = "full"
    n_symbols: int | None = None
    stationary: bool = False
    pseudo_count: float | None = None
    n_init: int = 10
    tol: float = 1e-8
    max_iter: int = 10_000
    random_state: Seed = None
    verbose: bool | None = None

    @classmethod
    def from_parameters(cls, start: ArrayLike, transition: ArrayLike, emissions: Emissions) -> Self:
        """Return a model that is ready to use, given π, shape (K,), A, (K, K), and emissions."""
        chain = MarkovChain(start, transition)
        if not isinstance(emissions, Emissions) or len(emissions.parameters[0]) != len(chain.start):
            raise ValueError(
                f"emissions must be an Emissions object for {len(chain.start)} states."
            )
        model = cls(len(chain.start), emissions.name)
        model.chain_ = chain
        model.emissions_ = emissions
        model.n_features_in_ = emissions.n_features
        return model

    def fit(
        self,
        X: ArrayLike,
        y: ArrayLike | None = None,
        *,
        lengths: ArrayLike | None = None,
        init: "HiddenMarkovModel | None" = None,
    ) -> Self:
        """Fit to X, shape (T, D). Given a model ``init``, start from it alone. y is ignored."""
        check_choice("emission", self.emission, ("gaussian", "poisson", "categorical"))
        X = convert_categories(X) if self.emission == "categorical" else X
        X = validate_observations(X, self._validate_fit_input)
        filled = fill_forward(X)  # only for the initial partitions and the scales
        first = mark_sequence_starts(lengths, len(X), y)
        K, n_init, rng = validate_em_settings(self, len(X))
        self._validate_settings(X)
        template = make_template(self.emission, filled, K, self.covariance_type, self.n_symbols)
        steps = BaumWelch(template.prepare(X), first, self.stationary, self.pseudo_count or 0)
        if filled is not X:
            steps.is_observed = ~np.isnan(X).all(axis=1)
        if init is not None:
            self._validate_init(init, X, lengths)

        partitions = generate_state_partitions(filled, template, rng)
        if isinstance(template, GaussianEmissions):
            labels = next(partitions)
            partitions = chain([labels], partitions)
            Z = template.coordinates.transform(filled)
            steps.floor = CovarianceFloor(Z, labels, _FLOOR_FRACTION, self.covariance_type)
            template.floor = steps.floor.variances
        if init is None:
            starts = list(islice(generate_starts(steps, template, partitions, rng), n_init))
            support = Theta(np.ones(K), np.ones((K, K)), template)
        else:
            support = self._convert_init(init, template, steps)
            starts = [support]
        run = run_em_with_restarts(steps, starts, len(X), self.tol, self.max_iter, self.verbose)

        theta = run.parameters
        if self.pseudo_count is None:
            theta = steps.smooth_estimates(theta, support)
        start, A, self.emissions_ = _sort_states(theta) if init is None else theta
        self.chain_ = MarkovChain(start, A)
        self.history_ = run.history
        self.n_iter_ = run.n_iter
        self.converged_ = run.converged
        if steps.floor:
            remedy = "Look for outliers or repeated values, or use fewer states."
            steps.floor.warn_if_collapsed(self.emissions_.parameters[1], "state", remedy)
        return self

    def bic(self, X: ArrayLike, lengths: ArrayLike | None = None) -> float:
        r"""Return :math:`-2\mathcal{L} + d \log T` for d free parameters. Lower is better.

        T does not count the rows that are wholly missing.
        """
        log_c = self.score_samples(X, lengths)
        _, is_missing = extract_missing_mask(convert_categories(X))
        T = int(np.count_nonzero(~is_missing.all(axis=1)))
        if not T:
            raise ValueError("X has only missing values, so its BIC is undefined.")
        K = len(self.startprob_)
        distribution_count = K if self.stationary else K + 1
        d = distribution_count * (K - 1) + self.emissions_.n_free()
        return -2 * float(bic(log_c.sum(), d, T))

    def summary(self, feature_names: Iterable[Any] | None = None) -> Summary:
        """Return a table with a column for each state: its transitions and its emissions.

        ``feature_names``, of length D, replaces the column labels that ``fit`` saw.
        """
        names = self._get_feature_names(feature_names)
        statistics = {"mean": self.emissions_.parameters[0]}
        if self.emissions_.name == "categorical":
            statistics = {"probability": self.emissionprob_}
            names = [f"symbol {m}" for m in range(self.emissionprob_.shape[1])]
        elif self.emissions_.name == "gaussian":
            variances = self.covars_.diagonal(axis1=1, axis2=2)
            statistics = {"mean": self.means_, "std": np.sqrt(variances)}
        states = [f"state {k}" for k in range(len(self.startprob_))]
        index = ["initial probability", *(f"transition to {state}" for state in states)]
        index += [f"{kind} of {name}" for kind in statistics for name in names]
        table = np.column_stack([self.startprob_, self.transmat_, *statistics.values()])
        diagnostics = {}
        if hasattr(self, "n_iter_"):  # a model made by from_parameters has no run
            diagnostics = {"iterations": self.n_iter_, "converged": self.converged_}
        title = f"{type(self).__name__}, {self.emissions_.name} emissions"
        return Summary(title, dict(zip(states, table, strict=True)), index, diagnostics)

    def _validate_settings(self, X: Array) -> None:
        check_choice("covariance_type", self.covariance_type, ("full", "diag"))
        check_choice("stationary", self.stationary, (False, True))
        if self.pseudo_count is not None:
            check_number("pseudo_count", self.pseudo_count, 0, 1e100)
        if self.n_symbols is not None:
            check_integer("n_symbols", self.n_symbols)
        shape = (5, len(X), self.n_components)
        check_size(shape, "The state probabilities", "Use fewer rows or states.")

    def _validate_init(self, init: Any, X: Array, lengths: ArrayLike | None) -> None:
        expected = (self.n_components, self.emission, X.shape[1])
        if (
            not isinstance(init, HiddenMarkovModel)
            or (len(init.startprob_), init.emissions_.name, init.n_features_in_) != expected
        ):
            raise ValueError("init must be a model with the same states, emission and columns.")
        init.filter(X, lengths)  # X must be possible

    def _convert_init(
        self, init: "HiddenMarkovModel", template: Emissions, steps: BaumWelch
    ) -> Theta:
        """Express the parameters of another model in the coordinates of this fit."""
        emissions = init.emissions_
        if isinstance(template, GaussianEmissions):
            columns = template.coordinates.columns
            rows = columns[:, None] if self.covariance_type == "full" else columns
            covariances = apply_floor(init.covars_[:, rows, columns], template.floor)
            emissions = template.replaced(template.coordinates.transform(init.means_), covariances)
        start = init.chain_.stationary() if self.stationary else init.startprob_
        theta = Theta(start, init.transmat_, emissions)
        if self.pseudo_count:  # the prior forbids zeros, and one step removes them
            return steps.m_step(steps.e_step(theta)[1], theta)
        return theta


def _sort_states(theta: Theta) -> Theta:
    """Sort the states by the rising mean of the first column."""
    start, A, emissions = theta
    table = emissions.parameters[0]
    means = table @ np.arange(table.shape[1]) if emissions.name == "categorical" else table[:, 0]
    order = np.argsort(means, kind="stable")
    emissions = emissions.replaced(*(part[order] for part in emissions.parameters))
    return Theta(start[order], A[np.ix_(order, order)], emissions)
