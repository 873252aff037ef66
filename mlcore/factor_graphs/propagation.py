"""Schedule the messages of belief propagation. These functions do not validate their arguments."""

from collections.abc import Iterable

import numpy as np

from .._core.types import Array
from .layout import Layout, State
from .messages import run_pass, sum_factors

__all__ = ["compute_log_partition", "propagate_beliefs"]


def propagate_beliefs(
    graph: Layout, evidence: Array, maximize: bool, damping: float, tol: float, steps: Iterable[int]
) -> tuple[State, int]:
    """Make passes in alternate directions. Return the messages and the number of passes."""
    mu, nu = np.zeros((2, graph.start[-1]))
    change = np.empty(len(graph.K))
    state = State(mu, nu, evidence, np.empty_like(evidence), change, np.empty(graph.K.max()))
    order = graph.order if graph.is_forest else np.arange(len(graph.K))
    orders = order[::-1].copy(), order
    rule = maximize, 0.0 if graph.is_forest else damping, tol
    for t in steps:
        if t < 2:
            change[:] = np.inf  # the first two passes update every variable
        run_pass(graph, orders[t % 2], rule, state)
        if t > 0 and (graph.is_forest or change.max() <= tol):
            break
    return state, t + 1


def compute_log_partition(graph: Layout, state: State) -> float:
    """Return the Bethe estimate of log Z, which is exact on a forest."""
    largest = np.maximum.reduceat(state.nu, graph.start[:-1])
    nu = state.nu - np.repeat(largest, graph.K[graph.variable])  # keeps the terms small
    log_Z_a = np.full(len(graph.table_size), -np.inf)
    sum_factors(graph, nu, log_Z_a)
    log_Z_j = np.logaddexp.reduceat(state.belief, graph.state_start[:-1])
    log_Z_aj = np.logaddexp.reduceat(state.mu + nu, graph.start[:-1])
    return float(log_Z_a.sum() + log_Z_j.sum() - log_Z_aj.sum())
