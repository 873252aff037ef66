"""The estimator of latent Dirichlet allocation."""

from dataclasses import KW_ONLY, dataclass
from typing import Any, Self

import numpy as np
from scipy import sparse

from .._core.parameters import as_generator, check_choice, check_integer, check_number, check_size
from .._core.progress import track_progress
from .._core.types import Array, Seed
from .._core.warning import emit_warning
from ..base import ConvergenceWarning, Transformer
from ..em import expectation_maximization
from .gibbs import average_sweeps, expand_tokens, has_upward_trend, iterate_sweeps
from .initialization import initialize_topics
from .mean_field import MeanField, compute_word_weights
from .validation import Counts, as_counts, check_has_tokens


@dataclass(eq=False)
class LatentDirichletAllocation(Transformer):
    r"""A topic model: each document draws its words from its own mixture of K shared topics.

    .. math:: \beta_k \sim \operatorname{Dir}(\eta), \quad
              \theta_i \sim \operatorname{Dir}(\alpha), \quad
              z_t \sim \operatorname{Cat}(\theta_{d_t}), \quad
              w_t \sim \operatorname{Cat}(\beta_{z_t})

    X, of shape (N, V), holds word counts. It may be dense or in any SciPy sparse format.

    Parameters
    ----------
    n_components : int, default 10
        The number of topics K.
    doc_topic_prior, topic_word_prior : float, default 1 / K
        α and η, from 1e-8 to 1e8.
    learning_method : {"batch", "gibbs"}, default "batch"
        Mean-field variational inference, or collapsed Gibbs sampling. The sampler needs integer
        counts and 24 bytes for each token. New documents are always inferred by mean field.
    init : {"spectral", "random"}, default "spectral"
        Start from a clustering of the documents, or from nearly uniform topics.
    max_iter : int, default 1000
        The limit on the variational iterations after initialisation, or the number of Gibbs
        sweeps, of which the first half are discarded.
    tol : float, default 1e-3
        The bound on the estimated remaining gain of the ELBO, or on the drift of the sampler's
        log joint probability, in nats per token.
    mean_change_tol : float, default 1e-3
        A document's iteration stops when the mean absolute change of its γ is below this.
    max_doc_update_iter : int, default 100
        The limit on that iteration.
    verbose : bool, optional
        Whether to show a progress bar. By default it appears after five seconds.
    random_state : int or Generator, optional

    Attributes
    ----------
    components_ : ndarray of shape (K, V)
        λ: η plus the expected count of each word in each topic. Normalise a row to estimate β.
    doc_topic_prior_, topic_word_prior_ : float
    history_ : ndarray
        The ELBO at the start and after each iteration, or log p(w, z) after each sweep.
    bound_ : float
        :meth:`perplexity` on the training data.
    n_iter_ : int
    converged_ : bool
        Whether ``tol`` was met. For the sampler this means only that ``history_`` has stopped
        rising, and the chain may not have visited other modes.

    Examples
    --------
    >>> X = [[9, 8, 0, 0], [7, 9, 0, 0], [0, 0, 8, 8], [0, 0, 9, 6]]
    >>> model = LatentDirichletAllocation(2, random_state=0).fit(X)
    >>> np.sort(model.transform([[3, 3, 1, 1]])).round(1)
    array([[0.3, 0.7]])
    """

    n_components: int = 10
    _: KW_ONLY
    doc_topic_prior: float | None = None
    topic_word_prior: float | None = None
    learning_method: str = "batch"
    init: str = "spectral"
    max_iter: int = 1000
    tol: float = 1e-3
    mean_change_tol: float = 1e-3
    max_doc_update_iter: int = 100
    verbose: bool | None = None
    random_state: Seed = None

    def fit(self, X: Any, y: object = None) -> Self:
        """Learn the topics from word counts X of shape (N, V). y is ignored."""
        K = check_integer("n_components", self.n_components)
        self.doc_topic_prior_ = self._validate_prior("doc_topic_prior", 1 / K)
        self.topic_word_prior_ = self._validate_prior("topic_word_prior", 1 / K)
        check_choice("learning_method", self.learning_method, ["batch", "gibbs"])
        check_choice("init", self.init, ["spectral", "random"])
        check_integer("max_iter", self.max_iter)
        check_number("tol", self.tol, low=0)
        rng = as_generator(self.random_state)
        is_gibbs = self.learning_method == "gibbs"
        counts = check_has_tokens(as_counts(X, "X", integer=is_gibbs), "X")
        self._validate_fit_input(_get_dense_header(X))
        check_size((sum(counts.shape), K), "The topics and proportions", "Lower n_components.")
        steps = self._make_steps(counts)

        if is_gibbs:
            self._fit_gibbs(steps, K, rng)
        else:
            self._fit_mean_field(steps, K, rng)
        self._word_weights = compute_word_weights(self.components_)
        self.bound_ = self._compute_perplexity(steps)
        return self

    def transform(self, X: Any, *, normalize: bool = True) -> Array:
        """Return the topic proportions of the documents X, shape (N, K).

        They are the means of Dir(γ), or γ itself if not ``normalize``. An empty document gets the
        prior.
        """
        steps = self._make_steps(self._validate_counts(X))
        initial_gamma = steps.initialize_gamma(len(self.components_))
        _, gamma, _ = steps.infer_documents(initial_gamma, self._word_weights)
        return gamma / gamma.sum(axis=1, keepdims=True) if normalize else gamma

    def fit_transform(self, X: Any, y: object = None, *, normalize: bool = True) -> Array:
        """Fit to X, shape (N, V), and return its :meth:`transform`."""
        return self.fit(X).transform(X, normalize=normalize)

    def score(self, X: Any, y: object = None) -> float:
        """Return the ELBO of the documents X at the fitted topics, in nats. y is ignored.

        As in scikit-learn, it includes the whole KL divergence of the topics from their prior,
        whatever the size of X. To compare models, use :func:`completion_perplexity`.
        """
        return self._compute_elbo(self._make_steps(self._validate_counts(X)))

    def perplexity(self, X: Any) -> float:
        """Return exp(-:meth:`score` / number of tokens), which is infinite if it overflows."""
        counts = check_has_tokens(self._validate_counts(X), "X")
        return self._compute_perplexity(self._make_steps(counts))

    def _fit_mean_field(self, steps: MeanField, K: int, rng: np.random.Generator) -> None:
        lam, _ = initialize_topics(steps, K, self.init == "spectral", rng)
        run = expectation_maximization(
            steps.e_step,
            steps.m_step,
            [(steps.initialize_gamma(K), lam)],
            n_rows=steps.X.sum(),
            tol=self.tol,
            max_iter=self.max_iter,
            verbose=self.verbose,
        )
        self.components_ = run.parameters[1]
        self.history_, self.n_iter_, self.converged_ = run.history, run.n_iter, run.converged

    def _fit_gibbs(self, steps: MeanField, K: int, rng: np.random.Generator) -> None:
        T = int(steps.X.sum())
        check_size((T, 3), "The list of tokens", 'Use learning_method="batch".')
        check_size((self.max_iter,), "history_", "Lower max_iter.")
        indices = track_progress(range(self.max_iter), self.verbose, "Sweeps")
        labels = initialize_topics(steps, K, True, rng)[1] if self.init == "spectral" else None
        tokens = expand_tokens(steps.X)
        z = rng.integers(K, size=T) if labels is None else labels[tokens.d]
        priors = self.doc_topic_prior_, self.topic_word_prior_
        chain = iterate_sweeps(tokens, z, K, *priors, rng)
        sweeps = (next(chain) for _ in indices)
        self.components_, self.history_ = average_sweeps(sweeps, self.max_iter, *priors)
        self.n_iter_ = len(self.history_)
        self.converged_ = not has_upward_trend(self.history_, self.tol * T)
        if not self.converged_:
            emit_warning(
                f"The Gibbs sampler had not finished its burn-in with max_iter={self.max_iter}: "
                "the log joint probability may still be rising. Raise max_iter.",
                ConvergenceWarning,
            )

    def _validate_prior(self, name: str, default: float) -> float:
        value = getattr(self, name)
        return default if value is None else check_number(name, value, 1e-8, 1e8)

    def _validate_counts(self, X: Any) -> Counts:
        self._check_fitted()
        counts = as_counts(X, "X")
        self._validate_predict_input(_get_dense_header(X), scan=False)
        return counts

    def _make_steps(self, counts: Counts) -> MeanField:
        tolerance = check_number("mean_change_tol", self.mean_change_tol, low=0)
        max_iter = check_integer("max_doc_update_iter", self.max_doc_update_iter)
        return MeanField(counts, self.doc_topic_prior_, self.topic_word_prior_, tolerance, max_iter)

    def _compute_elbo(self, steps: MeanField) -> float:
        gamma = steps.initialize_gamma(len(self.components_))
        return steps.e_step((gamma, self.components_))[0]

    def _compute_perplexity(self, steps: MeanField) -> float:
        with np.errstate(over="ignore"):
            return float(np.exp(-self._compute_elbo(steps) / steps.X.sum()))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = tags.input_tags.positive_only = True
        return tags


def _get_dense_header(X: Any) -> Any:
    """Return dense X itself, or a row of zeros as wide as sparse X, for checking its columns."""
    return np.zeros((1, X.shape[1])) if sparse.issparse(X) else X
