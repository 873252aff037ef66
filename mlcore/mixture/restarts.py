"""The restart policy of k-means, the mixtures and the hidden Markov model: successive halving.

Every run sees all the rows, and the number of starts does not depend on the size of the data.

References
----------
Jamieson and Talwalkar (2016). Non-stochastic best arm identification and hyperparameter
optimization. AISTATS.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from operator import attrgetter
from typing import Protocol

import numpy as np

from ..em import EMResult, run_accelerated_em, warn_unless_converged
from ..em.progress import track_m_steps

__all__ = ["EMProblem", "Run", "rank_distinct_runs", "run_em_with_restarts", "select_best_run"]

FIRST_ROUND_STEPS = 3
#: Runs of EM whose scores differ by fewer nats per row than this are duplicates.
_DUPLICATE_TOLERANCE = 1e-8


class Run(Protocol):
    """The state of an iterative maximisation."""

    @property
    def score(self) -> float:
        """The value by which runs are ranked: the objective, less any penalty for degeneracy."""

    @property
    def n_iter(self) -> int:
        """The number of steps taken."""

    @property
    def converged(self) -> bool:
        """Whether the run has met its convergence criterion."""


def select_best_run[R: Run](
    starts: Iterable[R], resume: Callable[[R, int], R], tolerance: float, max_iter: int
) -> R:
    """Keep the better half of the runs and double their steps, until one is left to converge.

    ``resume(run, step_count)`` continues a run. Scores within ``tolerance`` are equal, and no run
    takes more than ``max_iter`` steps in all.
    """

    def advance(run: R, step_count: int) -> R:
        step_count = min(step_count, max_iter - run.n_iter)
        return resume(run, step_count) if step_count and not run.converged else run

    runs = rank_distinct_runs(starts, tolerance)
    eliminated: list[R] = []
    step_count = FIRST_ROUND_STEPS
    while len(runs) > 1:
        runs = rank_distinct_runs([advance(run, step_count) for run in runs], tolerance)
        survivor_count = (len(runs) + 1) // 2
        eliminated += runs[survivor_count:]
        runs = runs[:survivor_count]
        step_count *= 2
    best = advance(runs[0], max_iter)
    for run in rank_distinct_runs(eliminated, tolerance):
        if run.score > best.score + tolerance:  # the winner degenerated after it was selected
            best = rank_distinct_runs([best, advance(run, max_iter)], tolerance)[0]
    return best


def rank_distinct_runs[R: Run](runs: Iterable[R], tolerance: float) -> list[R]:
    """Sort by falling score. Of equal runs only the first is kept, so rounding breaks no tie."""
    distinct: list[R] = []
    for run in runs:
        if all(abs(run.score - other.score) > tolerance for other in distinct):
            distinct.append(run)
    return sorted(distinct, key=attrgetter("score"), reverse=True)


class EMProblem[P, E](Protocol):
    """A model and its data, with parameters of type P and expectations of type E."""

    def e_step(self, theta: P, /) -> tuple[float, E]:
        """Return the objective and the expectations."""

    def m_step(self, expectations: E, old: P, /) -> P:
        """Return parameters that raise the bound."""

    def extrapolate_parameters(self, old: P, new: P, factor: float, /) -> P | None:
        """Extend the step from ``old`` to ``new``, or return None if that gives no valid model."""

    def compute_penalty(self, theta: P, expectations: E, /) -> float:
        """Return the nats to subtract from the objective when runs are ranked."""


@dataclass(frozen=True)
class _ScoredResult[P](EMResult[P]):
    score: float


def run_em_with_restarts[P, E](
    problem: EMProblem[P, E],
    starts: Iterable[P],
    row_count: int,
    tol: float,
    max_iter: int,
    verbose: bool | None = None,
) -> EMResult[P]:
    """Apply :func:`select_best_run` to EM, and warn if the selected run has not converged.

    The arguments are not validated. ``tol`` bounds the remaining gain in nats per row, and
    ``verbose`` controls a progress bar that counts the iterations of all the runs.
    """
    tolerance = tol * row_count

    def run_from(start: P, step_count: int) -> _ScoredResult[P]:
        expectations: E

        def e_step(theta: P) -> tuple[float, E]:  # a run ends with the E step of its result
            nonlocal expectations
            objective, expectations = problem.e_step(theta)
            return objective, expectations

        run = run_accelerated_em(
            e_step, m_step, start, tolerance, step_count, problem.extrapolate_parameters
        )
        score = run.objective - problem.compute_penalty(run.parameters, expectations)
        return _ScoredResult(run.parameters, run.history, run.converged, score)

    def resume(run: _ScoredResult[P], step_count: int) -> _ScoredResult[P]:
        continuation = run_from(run.parameters, step_count)
        history = np.concatenate([run.history[:-1], continuation.history])
        return replace(continuation, history=history)

    with track_m_steps(problem.m_step, verbose) as m_step:
        runs = [run_from(start, 0) for start in starts]
        best = select_best_run(runs, resume, _DUPLICATE_TOLERANCE * row_count, max_iter)
    warn_unless_converged(best)
    return best
