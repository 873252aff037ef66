"""The queries of a hidden Markov model whose parameters are known."""

__lazy_modules__ = ["mlcore.hmm.sampling"]

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._core.parameters import as_generator, check_integer, check_size
from .._core.types import Array, Indices, Seed
from .._core.validation import as_read_only
from ..base import Estimator
from ..logspace import log_of
from .chain import MarkovChain
from .counting import Mask
from .emissions import Emissions
from .missing import validate_observations
from .passes import Filtered, run_backward, run_forward, run_viterbi
from .sampling import draw_posterior_paths
from .validation import convert_categories, mark_sequence_starts


class HiddenChain(Estimator):
    """A chain and its emissions. X is always a table, shape (T, D), of rows in time order."""

    chain_: MarkovChain
    emissions_: Emissions
    random_state: Seed

    def filter(self, X: ArrayLike, lengths: ArrayLike | None = None) -> Array:
        r"""Return :math:`p(z_t \mid x_{1:t})`, shape (T, K): the filtered beliefs."""
        filtered, _ = self._run_filter(X, lengths)
        return filtered.alpha

    def predict_proba(self, X: ArrayLike, lengths: ArrayLike | None = None) -> Array:
        r"""Return :math:`p(z_t \mid x_{1:T})`, shape (T, K): the smoothed beliefs."""
        filtered, first = self._run_filter(X, lengths)
        gamma, _ = run_backward(self.transmat_, filtered, first)
        return gamma

    def decode(self, X: ArrayLike, lengths: ArrayLike | None = None) -> tuple[float, Indices]:
        r"""Return the greatest :math:`\log p(z_{1:T}, x_{1:T})`, and its path, shape (T,)."""
        log_b, first = self._compute_log_b(X, lengths)
        log_p, path = run_viterbi(self.startprob_, self.transmat_, log_b, first)
        if not np.isfinite(log_p):
            self._run_filter(X, lengths)  # raises, and names the row
        return log_p, path

    def predict(self, X: ArrayLike, lengths: ArrayLike | None = None) -> Indices:
        """Return the most probable path of states, shape (T,), by Viterbi's algorithm."""
        return self.decode(X, lengths)[1]

    def score_samples(self, X: ArrayLike, lengths: ArrayLike | None = None) -> Array:
        r"""Return :math:`\log p(x_t \mid x_{1:t-1})`, shape (T,). An impossible row raises."""
        filtered, _ = self._run_filter(X, lengths)
        return filtered.log_c

    def score(
        self, X: ArrayLike, y: ArrayLike | None = None, *, lengths: ArrayLike | None = None
    ) -> float:
        """Return the total log-likelihood, minus infinity if X is impossible. y is ignored."""
        log_b, first = self._compute_log_b(X, lengths, y)
        log_c = run_forward(self.startprob_, self.transmat_, log_b, first).log_c
        return float(log_c.sum()) if np.isfinite(log_c).all() else -np.inf

    def forecast(self, X: ArrayLike, n_steps: int = 1) -> Array:
        r"""Return :math:`p(z_{T+n} \mid x_{1:T})`, shape (K,), n steps after the sequence X."""
        return MarkovChain(self.filter(X)[-1], self.transmat_).after(n_steps)

    def sample(self, n_samples: int = 1, random_state: Seed = None) -> tuple[NDArray[Any], Indices]:
        """Return a new sequence, shape (n_samples, D), and its states, shape (n_samples,)."""
        self._check_fitted()
        shape = check_integer("n_samples", n_samples), self.n_features_in_
        check_size(shape, "The sample", "Draw fewer rows.")
        rng = as_generator(self.random_state if random_state is None else random_state)
        states = self.chain_.sample(n_samples, rng)
        return self.emissions_.draw(states, rng), states

    def sample_paths(
        self,
        X: ArrayLike,
        n_paths: int = 1,
        lengths: ArrayLike | None = None,
        random_state: Seed = None,
    ) -> Indices:
        r"""Return draws from :math:`p(z_{1:T} \mid x_{1:T})`, shape (n_paths, T)."""
        filtered, first = self._run_filter(X, lengths)
        shape = check_integer("n_paths", n_paths), len(first)
        check_size(shape, "The paths", "Draw fewer at a time.")
        rng = as_generator(self.random_state if random_state is None else random_state)
        log_alpha = log_of(filtered.alpha) if filtered.log_alpha is None else filtered.log_alpha
        paths = np.empty(shape, np.intp)
        draw_posterior_paths(rng.random(shape), log_alpha, first, log_of(self.transmat_), paths)
        return paths

    @property
    def startprob_(self) -> Array:
        """The distribution π of the first state, shape (K,)."""
        self._check_fitted()
        return self.chain_.start

    @property
    def transmat_(self) -> Array:
        """The transition matrix A, shape (K, K)."""
        self._check_fitted()
        return self.chain_.transition

    @property
    def emissionprob_(self) -> Array:
        """The probabilities of the symbols, shape (K, M), of categorical emissions."""
        return as_read_only(self._get_emissions("categorical").parameters[0])

    @property
    def lambdas_(self) -> Array:
        """The rates, shape (K, D), of Poisson emissions."""
        return as_read_only(self._get_emissions("poisson").parameters[0])

    @property
    def means_(self) -> Array:
        """The means, shape (K, D), of Gaussian emissions."""
        return as_read_only(self._get_emissions("gaussian").moments()[0])

    @property
    def covars_(self) -> Array:
        """The covariances, shape (K, D, D) whatever their type, of Gaussian emissions."""
        return as_read_only(self._get_emissions("gaussian").moments()[1])

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def _get_emissions(self, name: str) -> Any:
        self._check_fitted()
        if self.emissions_.name != name:
            raise AttributeError(f"The emissions are {self.emissions_.name}, not {name}.")
        return self.emissions_

    def _compute_log_b(
        self, X: ArrayLike, lengths: ArrayLike | None, y: ArrayLike | None = None
    ) -> tuple[Array, Mask]:
        """Validate the sequences, and return ``log_b`` and the mask of their first rows."""
        self._check_fitted()
        if self.emissions_.name == "categorical":
            X = convert_categories(X)
        X = validate_observations(X, self._validate_predict_input)
        return self.emissions_.log_densities(X), mark_sequence_starts(lengths, len(X), y)

    def _run_filter(self, X: ArrayLike, lengths: ArrayLike | None) -> tuple[Filtered, Mask]:
        log_b, first = self._compute_log_b(X, lengths)
        filtered = run_forward(self.startprob_, self.transmat_, log_b, first)
        is_possible = np.isfinite(filtered.log_c)
        if not is_possible.all():
            raise ValueError(
                f"Row {is_possible.argmin()} of X is impossible under the model, given the rows "
                "before it. If the model was fitted with pseudo_count=0, use None or more."
            )
        return filtered, first
