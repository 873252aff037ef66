"""Merge moves, which remove the redundant components that variational EM empties only slowly.

References
----------
Hughes and Sudderth (2013). Memoized online variational inference for Dirichlet process mixture
models. Advances in Neural Information Processing Systems 26.
"""

from collections.abc import Iterable
from functools import partial

import numpy as np

from .._core.types import Array
from ..em import EMResult, extrapolate_step, run_accelerated_em, warn_unless_converged
from ..em.progress import track_m_steps
from ..mixture.posterior import LOG_TINY
from ..mixture.restarts import select_best_run
from .components import NormalInverseWishart
from .mixture_steps import Factors, VariationalSteps

#: The number of EM steps before a merge move. It doubles whenever no pair is merged.
_MERGE_INTERVAL = 5


class _Run(EMResult[Factors]):
    @property
    def score(self) -> float:
        return self.objective


def merge_components(steps: VariationalSteps, r: Array, previous_elbo: float) -> Array:
    """Return r, shape (N, K), with disjoint pairs of columns added where that raises the ELBO.

    Each column is tried with the one that overlaps it most. Merging an empty component lowers the
    ELBO very slightly, so a merge may lose a small fraction of the gain since ``previous_elbo``.
    """
    columns = r.T
    overlaps = columns @ r
    overlaps /= np.sqrt(overlaps.diagonal())
    np.fill_diagonal(overlaps, -1)
    pairs = np.unique(np.sort(np.c_[np.arange(len(columns)), overlaps.argmax(axis=1)]), axis=0)
    counts, _, terms = steps.fit_components(r)
    gains = steps.fit_components(columns[pairs].sum(axis=1).T)[2] - terms[pairs].sum(axis=1)
    weight_term = steps.weight_prior.log_evidence(counts)
    max_loss = 1e-3 * max(weight_term + terms.sum() - previous_elbo, 0) / len(pairs)
    assignment = np.eye(len(columns))  # row k marks the old columns that make up new column k
    for index in np.argsort(-gains):
        pair = pairs[index]
        if np.all(assignment[pair].sum(axis=1) == 1):
            candidate = assignment.copy()
            candidate[pair] = [candidate[pair].sum(axis=0), np.zeros(len(columns))]
            new_weight_term = steps.weight_prior.log_evidence(candidate @ counts)
            if gains[index] + new_weight_term - weight_term > -max_loss:
                assignment, weight_term = candidate, new_weight_term
    return (assignment[assignment.any(axis=1)] @ columns).T


def extrapolate_factors(
    steps: VariationalSteps, old: Factors, new: Factors, factor: float
) -> Factors | None:
    """Extend the last step, and take an EM step from there. Return None if Ψ is not valid."""
    prior, before, after = steps.component_prior, old.components, new.components
    counts = extrapolate_step(old.counts, new.counts, factor, positive=True)
    m = extrapolate_step(before.m, after.m, factor)
    Psi = extrapolate_step(before.Psi, after.Psi, factor, positive=after.Psi.ndim == 2)
    components = NormalInverseWishart(m, prior.kappa + counts, prior.nu + counts, Psi)
    try:
        return steps.m_step(steps.e_step(Factors(counts, components, np.nan))[1])
    except np.linalg.LinAlgError:
        return None


def run_em_with_merges(
    steps: VariationalSteps,
    starts: Iterable[Factors],
    K: int,
    tolerance: float,
    max_iter: int,
    verbose: bool | None,
) -> EMResult[Factors]:
    """Select the best run of EM with merge moves, and continue it with all K components.

    A merge deletes a column of the responsibilities, so that later steps cost less. ``tolerance``
    bounds the remaining gain in nats. A run that stops at ``max_iter`` warns.
    """
    r: Array

    def e_step(q: Factors) -> tuple[float, Array]:  # a run ends with the E step of its result
        nonlocal r
        elbo, r = steps.e_step(q)
        return elbo, r

    def advance(q: Factors, history: Array, step_count: int) -> _Run:
        extrapolate = partial(extrapolate_factors, steps)
        run = run_accelerated_em(e_step, m_step, q, tolerance, step_count, extrapolate)
        return _Run(run.parameters, np.r_[history[:-1], run.history], run.converged)

    def resume(run: _Run, step_count: int) -> _Run:
        limit = run.n_iter + step_count
        interval = _MERGE_INTERVAL
        while not run.converged and run.n_iter < limit:
            run = advance(run.parameters, run.history, min(interval, limit - run.n_iter))
            if run.n_iter < limit and r.shape[1] > 1:
                merged = merge_components(steps, r, run.objective)
                if merged.shape == r.shape:
                    interval *= 2
                else:
                    q = steps.m_step(merged)
                    run = _Run(q, np.r_[run.history, q.elbo], converged=False)
        return run

    runs = [_Run(q, np.array([q.elbo]), converged=False) for q in starts]
    with track_m_steps(steps.m_step, verbose) as m_step:
        best = select_best_run(runs, resume, tolerance, max_iter)
        if deleted_count := K - len(best.parameters.counts):
            empty = np.full((deleted_count, len(steps.X)), np.exp(LOG_TINY))
            columns = np.vstack([steps.e_step(best.parameters)[1].T, empty])
            best = advance(steps.m_step(columns.T), best.history, max_iter - best.n_iter)
    warn_unless_converged(best)
    return best
