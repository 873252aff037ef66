"""The variational autoencoder as an estimator."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from functools import partial
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from .._core.parameters import as_generator, check_choice, check_integer, check_size
from .._core.types import Array, Seed
from ..base import Transformer
from ..decomposition import ProbabilisticPCA
from ..decomposition.pca import as_scores
from ..neural import Network, perceptron
from ..neural.network import compute_outputs
from ..optimize.rules import Adam, Floats
from ._estimator import GenerativeEstimator, repeat_rows
from ._noise_model import NoiseModel
from .autoencoder import GaussianSampling, draw_latent_log_weights, negative_elbo

_LOG_VARIANCE_RANGE = (-100, 5)


@dataclass(eq=False)
class VariationalAutoencoder(GenerativeEstimator, Transformer):
    r"""A latent variable model whose mean is a neural network, fitted by amortised inference.

    .. math:: z \sim \mathcal{N}(0, I), \qquad x \mid z \sim \mathcal{N}(f(z), \Psi)

    It standardises the columns itself, and reports densities and samples in their original units.
    Extreme outliers are clipped for training, with a warning. Each plateau of the loss divides the
    learning rate by 4, and the fourth ends training. Divergence raises ValueError.

    Parameters
    ----------
    n_components : int, optional
        The dimension d of z. By default it is D, or D - 1 without hidden layers, and at most 10.
    hidden_layer_sizes : sequence of int, default (64, 64)
        The ReLU layers of the encoder. The decoder has them in reverse order. With ``()`` the
        model is that of :class:`ProbabilisticPCA`, or of :class:`FactorAnalysis` if "diag".
    covariance_type : "auto", "diag" or "spherical", default "auto"
        The form of :math:`\Psi`. "diag" does not depend on the units. It reproduces constant
        columns in samples, and omits them from densities. "spherical" is one variance for all
        columns, constant ones included. "auto" is "diag" if there are hidden layers.
    init : "auto" or "random", default "auto"
        "auto" starts a linear, spherical model at the closed form of :class:`ProbabilisticPCA`,
        with no annealing and a reduced learning rate: from random weights, it converges very
        slowly if the columns' scales differ greatly. Other models always start at random.
    n_warmup : int, default 10
        The number of epochs of KL annealing, in which the KL term's weight rises linearly to 1.
    batch_size : int, default 256
    learning_rate_init : float, default 0.01
        Adam's initial learning rate.
    max_iter : int, default 1000
        The maximum number of epochs. An epoch repeats a small X, to have 4,096 examples or more.
    tol : float, default 1e-3
        The least decrease of the loss, per feature, that counts as an improvement.
    n_iter_no_change : int, default 5
        A plateau is more than this many epochs without improvement.
    early_stopping : bool or "auto", default "auto"
        Whether to monitor the loss of held-out observations in place of the training loss, and to
        restore its best epoch if it has clearly risen. "auto" does so if there are hidden layers.
    validation_fraction : float in [0, 1), default 0.1
        The fraction of the observations to hold out, rounded down.
    n_draws : int, default 100
        The number of importance samples S for each observation in :meth:`score_samples`.
    verbose : bool, optional
        Whether to show a progress bar. By default it appears after five seconds.
    random_state : int, Generator or None

    Attributes
    ----------
    encoder_, decoder_ : Network
        They act on standardised columns. The encoder gives d means and then d log variances.
    n_components_ : int
    noise_variance_ : ndarray of shape (D,)
        The diagonal of :math:`\Psi`. It is at least the variance of the data's rounding error.
    kl_divergence_ : float
        The average KL divergence from q to the prior. Near zero, it shows posterior collapse.
    loss_curve_, validation_loss_curve_ : list of float
        Minus the average ELBO in each epoch, in the units of X.
    n_iter_ : int
        The number of epochs.
    converged_ : bool
        True if training ended at a plateau, and False, with a warning, if at ``max_iter``.

    Examples
    --------
    >>> from mlcore.datasets import load_faithful
    >>> model = VariationalAutoencoder(1, (), random_state=0).fit(load_faithful().X)
    >>> model.sample(5, random_state=0).shape, model.converged_
    ((5, 2), True)
    """

    n_components: int | None = None
    hidden_layer_sizes: Sequence[int] | int = (64, 64)
    _: KW_ONLY
    covariance_type: str = "auto"
    init: str = "auto"
    n_warmup: int = 10
    batch_size: int = 256
    learning_rate_init: float = 0.01
    max_iter: int = 1000
    tol: float = 1e-3
    n_iter_no_change: int = 5
    early_stopping: bool | str = "auto"
    validation_fraction: float = 0.1
    n_draws: int = 100
    verbose: bool | None = None
    random_state: Seed = None

    def fit(self, X: ArrayLike, y: ArrayLike | None = None) -> Self:
        """Maximise the ELBO of the rows of X, shape (N, D). y is ignored."""
        X = self._validate_fit_input(X)
        hidden = self._check_training_parameters()
        self._warmup_epoch_count = check_integer("n_warmup", self.n_warmup, low=0)
        check_choice("init", self.init, ("auto", "random"))
        kind = check_choice("covariance_type", self.covariance_type, ("auto", "diag", "spherical"))
        is_spherical = not hidden if kind == "auto" else kind == "spherical"
        Y = self._fit_scaling(X, keeps_constant_columns=is_spherical)
        D = Y.shape[1]
        default_d = min(10, D if hidden else max(1, D - 1))
        d = default_d if self.n_components is None else self.n_components
        self.n_components_ = d = check_integer("n_components", d)
        noise_model = NoiseModel(Y, self._scales if is_spherical else None)
        rng = as_generator(self.random_state)
        Y, held_out = self._split_observations(Y, rng)

        self.encoder_ = perceptron([D, *hidden, 2 * d], random_state=rng)
        self.decoder_ = perceptron([d, *hidden[::-1], D], random_state=rng)
        self._sampling = GaussianSampling()
        rule = Adam(self.learning_rate_init)
        if self.init == "auto" and is_spherical and not hidden and d < min(Y.shape):
            # The maximum is as narrow as the posterior, so larger steps would leave it.
            rule.learning_rate *= self._initialize_from_ppca(Y)
            self._warmup_epoch_count = 0
        network = Network([*self.encoder_.layers, self._sampling, *self.decoder_.layers])
        cost = partial(negative_elbo, sampling=self._sampling, fit_variances=noise_model)
        self._train_network(network, cost, rule, Y, held_out, rng)

        Y = repeat_rows(Y)
        Z, _ = self._sampling.forward(self.encoder_(Y), rng)
        self._psi = noise_model(np.mean((self.decoder_(Z) - Y) ** 2, axis=0)).astype(np.float64)
        self.kl_divergence_ = self._sampling.kl
        self.noise_variance_ = np.zeros(self.n_features_in_)
        self.noise_variance_[self._is_modelled] = self._psi * self._scales**2
        for curve in (self.loss_curve_, self.validation_loss_curve_):
            curve[:] = np.add(curve, np.log(self._scales).sum()).tolist()
        return self

    def transform(self, X: ArrayLike) -> Array:
        """Return the approximate posterior means of z, shape (N, d), for X, shape (N, D)."""
        Y = self._standardize(self._validate_predict_input(X))
        return compute_outputs(self.encoder_.layers, Y)[:, : self.n_components_]

    def inverse_transform(self, Z: ArrayLike) -> Array:
        """Return the decoder's means f(z), shape (N, D), for the rows of Z, shape (N, d)."""
        self._check_fitted()
        Z = as_scores(Z, self.n_components_)
        return self._unstandardize(compute_outputs(self.decoder_.layers, Z))

    def _initialize_from_ppca(self, Y: Floats) -> float:
        """Set both linear layers to the closed form, and return the least posterior deviation."""
        ppca = ProbabilisticPCA(self.n_components_).fit(Y * self._scales)
        W = ppca.components_.T
        M = np.sum(W**2, axis=0) + ppca.noise_variance_  # diagonal, as W has orthogonal columns
        A = (W / M).T
        v = ppca.noise_variance_ / M
        weights = np.vstack([A * self._scales, np.zeros_like(A)])
        self.encoder_.layers[0].parameters = [weights, np.r_[-A @ ppca.mean_, np.log(v)]]
        self.decoder_.layers[0].parameters = [W / self._scales[:, None], ppca.mean_ / self._scales]
        return float(np.sqrt(v.min()))

    def _start_epoch(self, epoch: int) -> bool:
        self._sampling.kl_weight = min(1, (epoch + 1) / (self._warmup_epoch_count + 1))
        return epoch >= self._warmup_epoch_count

    def _draw_log_weights(self, y: Array, draw_count: int, rng: np.random.Generator) -> Array:
        check_size((draw_count, len(y) + self.n_components_), "The draws", "Lower n_draws.")
        (h,) = compute_outputs(self.encoder_.layers, y[None])
        # Far from the data, the encoder's variances underflow or overflow. Any proposal is valid.
        d = self.n_components_
        h[d:] = h[d:].clip(*_LOG_VARIANCE_RANGE)
        decoder = partial(compute_outputs, self.decoder_.layers)
        return draw_latent_log_weights(y, h, decoder, self._psi, draw_count, rng)

    def _draw_sample(self, N: int, rng: np.random.Generator) -> Array:
        means = self.decoder_(rng.standard_normal((N, self.n_components_)))
        return rng.normal(means, np.sqrt(self._psi))
