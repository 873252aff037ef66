"""The denoising diffusion probabilistic model as an estimator."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from functools import partial
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from .._core.parameters import as_generator, check_integer, check_size
from .._core.progress import track_progress
from .._core.types import Array, Seed
from ..neural import perceptron
from ..neural.network import compute_outputs
from ..optimize.rules import Adam, Floats
from ._estimator import GenerativeEstimator
from .diffusion import (
    cosine_schedule,
    draw_denoising_examples,
    draw_path_log_weight,
    iterate_reverse_process,
    predict_noise,
    velocity_error,
)

#: With more steps, the first noise variance is not resolved in float32.
_MAX_STEP_COUNT = 2000
#: A standardised state beyond this has diverged.
_MAX_STATE = 1000


@dataclass(eq=False)
class DiffusionModel(GenerativeEstimator):
    r"""A model that generates an observation by removing Gaussian noise in T steps.

    .. math:: z_T \sim \mathcal{N}(0, I), \qquad
              z_{t-1} \mid z_t \sim \mathcal{N}(\mu_t(z_t), \beta_t I), \qquad x = z_0

    It standardises the columns itself, and reports densities and samples in their original units.
    Constant columns are reproduced in samples, and omitted from densities. Outliers, the learning
    rate and divergence are treated as in :class:`VariationalAutoencoder`.

    Parameters
    ----------
    hidden_layer_sizes : sequence of int, default (128, 128)
        The ReLU layers of the denoising network.
    n_steps : int, default 200
        The number of steps T of the cosine schedule. The time to sample or score is proportional
        to it, and the finest detail is about 1.6 / T of a column's standard deviation.
    batch_size, learning_rate_init, max_iter, verbose, random_state
        The training, as in :class:`VariationalAutoencoder`.
    tol, n_iter_no_change, early_stopping, validation_fraction
        When to stop, likewise. Without early stopping, the model may memorise a small X.
    n_draws : int, default 10
        The number of forward paths for each observation in :meth:`score_samples`. With many
        features, the estimate may be far below the log density.

    Attributes
    ----------
    network_ : Network
        It acts on the standardised columns that vary. See :func:`predict_noise`.
    alpha_bar_ : ndarray of shape (T + 1,)
        The schedule.
    loss_curve_, validation_loss_curve_ : list of float
        The average of :func:`velocity_error` in each epoch.
    n_iter_ : int
        The number of epochs.
    converged_ : bool
        True if training ended at a plateau, and False, with a warning, if at ``max_iter``.
    """

    hidden_layer_sizes: Sequence[int] | int = (128, 128)
    _: KW_ONLY
    n_steps: int = 200
    batch_size: int = 128
    learning_rate_init: float = 0.005
    max_iter: int = 1000
    tol: float = 1e-3
    n_iter_no_change: int = 10
    early_stopping: bool | str = "auto"
    validation_fraction: float = 0.1
    n_draws: int = 10
    verbose: bool | None = None
    random_state: Seed = None

    def fit(self, X: ArrayLike, y: ArrayLike | None = None) -> Self:
        """Learn to denoise the rows of X, shape (N, D). y is ignored."""
        X = self._validate_fit_input(X)
        hidden = self._check_training_parameters()
        T = check_integer("n_steps", self.n_steps)
        if T > _MAX_STEP_COUNT:
            raise ValueError(f"n_steps must be at most {_MAX_STEP_COUNT}, got {T}.")
        check_size((T, X.shape[1]), "A path", "Lower n_steps.")
        self.alpha_bar_ = cosine_schedule(T)
        rng = as_generator(self.random_state)
        Y, held_out = self._split_observations(self._fit_scaling(X), rng)
        D = Y.shape[1]
        self.network_ = perceptron([D + 3, *hidden, 2 * D], random_state=rng)
        rule = Adam(self.learning_rate_init)
        self._train_network(self.network_, velocity_error, rule, Y, held_out, rng)
        return self

    def _draw_examples(self, Y: Floats, rng: np.random.Generator) -> tuple[Floats, Floats]:
        return draw_denoising_examples(Y, self.alpha_bar_.astype(Y.dtype), rng)

    def _predict_noise(self, Z: Array, alpha_bar_t: Array) -> Array:
        return predict_noise(partial(compute_outputs, self.network_.layers), Z, alpha_bar_t)

    def _draw_log_weights(self, y: Array, draw_count: int, rng: np.random.Generator) -> Array:
        draw = partial(draw_path_log_weight, y, self._predict_noise, self.alpha_bar_, rng)
        return np.array([draw() for _ in range(draw_count)])

    def _draw_sample(self, N: int, rng: np.random.Generator) -> Array:
        Z = rng.standard_normal((N, len(self._scales)))
        states = iterate_reverse_process(self._predict_noise, Z, self.alpha_bar_, rng)
        for _ in track_progress(range(len(self.alpha_bar_) - 1), self.verbose, "steps"):
            Z = next(states)
            if not np.abs(Z).max() < _MAX_STATE:
                raise ValueError(
                    "The reverse process has diverged. Fit with a larger max_iter or n_steps."
                )
        return Z
