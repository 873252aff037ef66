"""Validate the settings of EM, run it from several starts, and select the best run."""

from collections.abc import Callable, Iterable

from .._core.parameters import check_integer, check_number
from ._aitken import Extrapolation, run_accelerated_em
from .loop import EMResult, EStep, MStep, warn_unless_converged
from .progress import track_m_steps


def expectation_maximization[P, E](
    e_step: EStep[P, E],
    m_step: MStep[P, E],
    starts: Iterable[P],
    *,
    n_rows: float,
    tol: float = 1e-8,
    max_iter: int = 10_000,
    admissible: Callable[[P], bool] | None = None,
    extrapolate: Extrapolation[P] | None = None,
    verbose: bool | None = None,
) -> EMResult[P]:
    """Run EM from each start, and return the run with the highest final objective.

    A run stops when its estimated *remaining* gain is small, so slow progress is not mistaken for
    convergence. Only differences of the objective are used, and they do not depend on units.

    Parameters
    ----------
    e_step, m_step : callable
        The two steps, as the module describes them.
    starts : iterable
        Initial parameters, one for each run.
    n_rows : float
        The number of observations that the objective sums over.
    tol : float, default 1e-8
        The bound on the remaining gain, in nats per observation.
    max_iter : int, default 10000
        The limit on the iterations of one run. If the best run reaches it, a
        ``ConvergenceWarning`` is issued and ``converged`` is False.
    admissible : callable, optional
        Says whether final parameters are acceptable. A run that is not, such as one that
        collapsed, is returned only if no run is.
    extrapolate : callable, optional
        ``extrapolate(old, new, factor)`` returns ``new + factor * (new - old)``, or None if that
        is not a valid model. Slow runs then use Aitken's extrapolation where it raises the
        objective.
    verbose : bool, optional
        Whether to show a progress bar of the iterations. By default it appears after five seconds.

    Returns
    -------
    EMResult

    Examples
    --------
    The mean of 1, 3 and a missing third value, with unit variance:

    >>> def e_step(mean):
    ...     return -((1 - mean) ** 2 + (3 - mean) ** 2) / 2, 1 + 3 + mean
    >>> run = expectation_maximization(e_step, lambda total, _: total / 3, [0.0], n_rows=2)
    >>> round(run.parameters, 3), run.converged
    (2.0, True)
    """
    tolerance = check_number("tol", tol, low=0) * check_number("n_rows", n_rows, 0, strict=True)
    max_iter = check_integer("max_iter", max_iter)

    best = None
    rank_to_beat = (False, 0.0)
    with track_m_steps(m_step, verbose) as tracked_m_step:
        for start in starts:
            run = run_accelerated_em(
                e_step, tracked_m_step, start, tolerance, max_iter, extrapolate
            )
            is_admissible = admissible is None or admissible(run.parameters)
            if best is None or (is_admissible, run.objective) > rank_to_beat:
                best = run
                # The margin keeps rounding errors from choosing among equal runs.
                rank_to_beat = (is_admissible, run.objective + 2 * tolerance)
    if best is None:
        raise ValueError("starts is empty. EM needs at least one set of initial parameters.")
    warn_unless_converged(best)
    return best
