"""Monte Carlo and Markov chain Monte Carlo: draws from a density known up to a constant factor."""

from ._gradient_check import as_log_density_and_gradient, check_gradient
from .calibration import compute_calibration_ranks
from .chains import Chains
from .diagnostics import autocorrelation, effective_sample_size, split_r_hat, standard_error
from .hamiltonian import (
    State,
    Transition,
    draw_trajectory,
    estimate_preconditioner,
    hmc_step,
    leapfrog,
)
from .importance import (
    WeightedDraws,
    accept_proposals,
    estimate_weighted_mean,
    importance_sample,
    normalize_weights,
    rejection_sample,
)
from .rank_diagnostics import (
    bulk_effective_sample_size,
    normalize_ranks,
    r_hat,
    tail_effective_sample_size,
)
from .sampler import gibbs, hmc, metropolis
from .transitions import gibbs_sweep, metropolis_step, random_walk, run_chains

__all__ = [
    "Chains",
    "State",
    "Transition",
    "WeightedDraws",
    "accept_proposals",
    "as_log_density_and_gradient",
    "autocorrelation",
    "bulk_effective_sample_size",
    "check_gradient",
    "compute_calibration_ranks",
    "draw_trajectory",
    "effective_sample_size",
    "estimate_preconditioner",
    "estimate_weighted_mean",
    "gibbs",
    "gibbs_sweep",
    "hmc",
    "hmc_step",
    "importance_sample",
    "leapfrog",
    "metropolis",
    "metropolis_step",
    "normalize_ranks",
    "normalize_weights",
    "r_hat",
    "random_walk",
    "rejection_sample",
    "run_chains",
    "split_r_hat",
    "standard_error",
    "tail_effective_sample_size",
]
