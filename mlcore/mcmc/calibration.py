"""Simulation-based calibration: test a sampler on data that were simulated from its model."""

import numpy as np

from .._core import rules
from .._core.parameters import as_generator
from .._core.rules import validate
from .._core.types import Array, Seed


@validate(truth=rules.vector("R"), draws=rules.matrix("R S"))
def compute_calibration_ranks(truth: Array, draws: Array, *, random_state: Seed = None) -> Array:
    """Count the posterior draws below the true value, in each of R simulations.

    If the draws are independent and from the posterior, the ranks are uniform on 0, ..., S.

    Parameters
    ----------
    truth : array-like of shape (R,)
        The draws of one parameter from the prior, each of which generated a data set.
    draws : array-like of shape (R, S)
        For each data set, S draws of that parameter from the sampler. Thin a Markov chain first.
    random_state : int or Generator, optional
        Breaks ties, which a discrete parameter has.

    Returns
    -------
    ndarray of int, of shape (R,)
    """
    below = np.sum(draws < truth[:, None], axis=1)
    tied = np.sum(draws == truth[:, None], axis=1)
    return np.asarray(below + as_generator(random_state).integers(tied + 1))
