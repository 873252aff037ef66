"""A factor graph and its messages as flat arrays, for the compiled rules."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import coo_array, csgraph

from .._core.types import Array, Indices


class Layout(NamedTuple):
    """The variables j, factors a and edges e of a factor graph."""

    K: Indices  # the number of states of each variable
    variable: Indices  # of each edge
    factor: Indices  # of each edge
    edges: Indices  # sorted by variable
    first_edge: Indices  # the offset of each factor's edges, which are consecutive
    edge_start: Indices  # the offset of each variable in edges
    start: Indices  # the offset of each edge in mu and nu
    state_start: Indices  # the offset of each variable in evidence and belief
    table_start: Indices  # the offset of each factor in log_psi
    table_size: Indices
    log_psi: Array  # the tables, each with its first axis varying fastest
    order: Indices  # the variables, breadth first from a root in each component
    is_forest: bool
    size: int  # the number of table entries that one pass reads


class State(NamedTuple):
    """The arrays that belief propagation writes. The first four hold logarithms."""

    mu: Array  # the messages from factors to variables
    nu: Array  # the messages from variables to factors
    evidence: Array  # the indicator of the states that agree with the evidence
    belief: Array  # unnormalised
    change: Array  # of each variable's inputs since its last update, which bounds its residual
    buffer: Array  # for one new message


def build_layout(K: Indices, variable: Indices, factors: Indices, log_psi: Array) -> Layout:
    """Index a graph. ``factors`` holds each one's degree, table offset and table size in turn."""
    degrees, *tables = factors.reshape(-1, 3).T.copy()
    factor = np.repeat(np.arange(len(degrees)), degrees)
    node_count = len(K) + len(degrees)
    shape = (node_count + 1, node_count + 1)  # the last node will link the components' roots
    links = coo_array((np.ones(len(factor)), (variable, len(K) + factor)), shape).tocsr()
    roots = np.unique(csgraph.connected_components(links)[1][: len(K)], return_index=True)[1]
    links += coo_array((np.ones(len(roots)), (roots, np.full_like(roots, node_count))), shape)
    nodes = csgraph.breadth_first_order(links, node_count, False, False).astype(np.intp)
    edges = np.argsort(variable, kind="stable")
    counts = degrees, np.bincount(variable, minlength=len(K)), K[variable], K
    offsets = [np.concatenate([[0], count.cumsum()]) for count in counts]
    is_forest = len(factor) == node_count - len(roots)
    summary = nodes[nodes < len(K)], is_forest, int(degrees @ tables[1])
    return Layout._make([K, variable, factor, edges, *offsets, *tables, log_psi, *summary])
