"""The message rules of belief propagation, compiled, in logarithms and without validation."""

import numpy as np

from .._core.compilation import jit
from .._core.interruption import interruptible
from .._core.types import Array, Indices
from .layout import Layout, State

__all__ = ["decode_states", "send_to_factors", "send_to_variable", "update_variable"]

#: The floor of a finite message. Cycles of hard constraints could overflow it to a false zero.
LOWEST = -1e300
# These loops allocate nothing, and counting references to arrays would take most of their time.
compiled = jit(nogil=True, error_model="numpy", _nrt=False, forceinline=True)


@compiled
def compute_term(graph: Layout, nu: Array, e: int, entry: int) -> tuple[int, float]:
    """Return the state of e's variable in a table entry, and the entry times the other messages."""
    a = graph.factor[e]
    log_term = graph.log_psi[graph.table_start[a] + entry]
    for other in range(graph.first_edge[a], graph.first_edge[a + 1]):
        entry, k = divmod(entry, graph.K[graph.variable[other]])
        if other == e:
            own_k = k
        else:
            log_term += nu[graph.start[other] + k]
    return own_k, log_term


@compiled
def send_to_variable(graph: Layout, nu: Array, e: int, maximize: bool, mu: Array) -> None:
    """Sum or maximise a factor's terms, for each state of the variable on edge e."""
    mu[:] = -np.inf
    for entry in range(graph.table_size[graph.factor[e]]):
        k, log_term = compute_term(graph, nu, e, entry)
        if maximize or mu[k] == -np.inf:
            mu[k] = max(mu[k], log_term)
        else:
            mu[k] = np.logaddexp(mu[k], log_term)


@compiled
def send_to_factors(graph: Layout, j: int, state: State) -> None:
    """Send each factor of variable j the product of the other messages, and set j's belief."""
    edges = graph.edges[graph.edge_start[j] : graph.edge_start[j + 1]]
    for k in range(graph.K[j]):
        prefix = state.evidence[graph.state_start[j] + k]
        for e in edges:
            state.nu[graph.start[e] + k] = prefix
            prefix += state.mu[graph.start[e] + k]
        state.belief[graph.state_start[j] + k] = prefix
        suffix = 0.0
        for e in edges[::-1]:
            state.nu[graph.start[e] + k] += suffix
            suffix += state.mu[graph.start[e] + k]


@compiled
def update_variable(graph: Layout, j: int, maximize: bool, damping: float, state: State) -> float:
    """Update the messages to variable j, then those from it. Return their total residual."""
    new = state.buffer[: graph.K[j]]
    residual = 0.0
    for e in graph.edges[graph.edge_start[j] : graph.edge_start[j + 1]]:
        send_to_variable(graph, state.nu, e, maximize, new)
        largest = max(LOWEST, new[np.argmax(new)])
        old = state.mu[graph.start[e] : graph.start[e + 1]]
        for k in range(graph.K[j]):
            value = max(new[k] - largest, LOWEST) if new[k] > -np.inf else -np.inf
            if value != old[k]:
                residual += abs(value - old[k])
                old[k] = damping * old[k] + (1 - damping) * value
    send_to_factors(graph, j, state)
    return residual


@interruptible
@compiled
def run_pass(graph: Layout, order: Indices, rule: tuple[bool, float, float], state: State) -> None:
    """Update in order the variables whose inputs have changed by more than tol."""
    maximize, damping, tol = rule
    for j in order:
        if state.change[j] > tol:
            residual = update_variable(graph, j, maximize, damping, state)
            for e in graph.edges[graph.edge_start[j] : graph.edge_start[j + 1]]:
                a = graph.factor[e]
                for neighbor in graph.variable[graph.first_edge[a] : graph.first_edge[a + 1]]:
                    state.change[neighbor] += residual
            state.change[j] = residual if damping > 0 else 0.0


@interruptible
@compiled
def decode_states(graph: Layout, state: State, x: Indices) -> None:
    """Give each variable in turn its best state x[j], and add that choice to the evidence."""
    for j in graph.order:
        update_variable(graph, j, True, 0.0, state)
        first = graph.state_start[j]
        x[j] = np.argmax(state.belief[first : first + graph.K[j]])
        state.evidence[first : first + graph.K[j]] = -np.inf
        state.evidence[first + x[j]] = 0.0
        send_to_factors(graph, j, state)


@interruptible
@compiled
def sum_factors(graph: Layout, nu: Array, log_Z_a: Array) -> None:
    """Add to log_Z_a the terms of each factor, times all the messages that it receives."""
    for a, e in enumerate(graph.first_edge[:-1]):
        for entry in range(graph.table_size[a]):
            k, log_term = compute_term(graph, nu, e, entry)
            log_Z_a[a] = np.logaddexp(log_Z_a[a], log_term + nu[graph.start[e] + k])
