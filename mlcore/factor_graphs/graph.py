"""A factor graph over named discrete variables."""

import reprlib
from collections.abc import Mapping, Sequence
from itertools import chain, pairwise, starmap
from typing import Any, NamedTuple, Self

import numpy as np

from .._core.labels import align_labels
from .._core.parameters import check_fraction, check_integer, check_number
from .._core.progress import track_progress
from .._core.types import Array
from .._core.warning import emit_warning
from ..base import ConvergenceWarning
from ..graphical import BayesianNetwork
from ..logspace import log_of
from .layout import Layout, State, build_layout
from .messages import decode_states
from .propagation import compute_log_partition, propagate_beliefs

_LISTS = list, tuple, range, np.ndarray


class Beliefs(NamedTuple):
    """Each variable's marginal, and log Z. ``is_exact`` says that the graph has no cycle."""

    marginals: dict[Any, Array]
    log_partition: float
    is_exact: bool
    converged: bool
    n_iter: int


class FactorGraph:
    r"""The distribution :math:`p(\mathbf{x}) = \frac1Z \prod_a \psi_a(\mathbf{x}_a)`.

    Parameters
    ----------
    states : dict
        Each variable's list of states, or their number K for the states 0 to K - 1.

    Examples
    --------
    >>> graph = FactorGraph({"a": 2, "b": ["no", "yes"]}).add_factor(["a", "b"], [[3, 1], [2, 4]])
    >>> graph.run_sum_product({"b": "yes"}).marginals["a"], graph.run_max_product()
    (array([0.2, 0.8]), {'a': 1, 'b': 'yes'})
    """

    def __init__(self, states: Mapping[Any, int | Sequence[Any]]) -> None:
        if not isinstance(states, Mapping) or not states:
            raise ValueError(f"states must be a dict of one or more variables, got {states!r}.")
        self.states = {name: _as_states(name, given) for name, given in states.items()}
        self._indices = {name: j for j, name in enumerate(states)}
        self._K = [len(listed) for listed in self.states.values()]
        self._variables: list[int] = []
        self._factors: list[int] = []  # the rows for build_layout, end to end
        self._log_psi = bytearray()  # of float64; unlike an array, it grows in place
        self._layout: Layout | None = None

    @classmethod
    def from_network(cls, network: BayesianNetwork) -> Self:
        """Return the graph with a factor for each table of a Bayesian network, so that Z is 1."""
        network.n_parameters()  # raises NotFittedError if it has no tables
        graph = cls(network.states_)
        for name, parents in network.parents_.items():
            graph.add_factor([*parents, name], network.tables_[name])
        return graph

    def add_factor(self, scope: Sequence[Any], table: Any, *, log: bool = False) -> Self:
        """Add a table with an axis for each variable in ``scope``, of logarithms if ``log``."""
        return self.add_factors([scope], table, log=log)

    def add_factors(self, scopes: Any, tables: Any, *, log: bool = False) -> Self:
        """Add a factor for each scope, given one shared table or a stack of one for each."""
        if not (scopes := [[scope] if isinstance(scope, str) else scope for scope in scopes]):
            return self
        for scope in scopes:
            if not isinstance(scope, _LISTS) or not 0 < len(scope) == len(set(scope)):
                raise ValueError(f"A scope must be a list of distinct variables, got {scope!r}.")
        variables = self._get_indices(chain.from_iterable(scopes))
        shape = [self._K[j] for j in variables[: len(scopes[0])]]
        if len({*map(len, scopes)}) > 1 or [self._K[j] for j in variables] != shape * len(scopes):
            raise ValueError(f"Every scope must have the numbers of states of the first, {shape}.")
        name = f"The table of {scopes[0]}"
        values = np.asarray(align_labels(tables, name, *map(self.states.get, scopes[0])), float)
        if list(values.shape) not in (shape, [len(scopes), *shape]):
            raise ValueError(f"{name} must have shape {tuple(shape)}, got {values.shape}.")
        if not (values.max() < 1e100 if log else 0 <= values.min() <= values.max() < np.inf):
            expected = "logarithms below 1e100" if log else "finite non-negative numbers"
            raise ValueError(f"{name} must hold {expected}, and no NaN.")
        stack = (values if log else log_of(values)).reshape(-1, *shape)
        size = stack[0].size
        for a in range(len(scopes)):
            self._factors += len(shape), len(self._log_psi) // 8 + a % len(stack) * size, size
        self._log_psi += stack.transpose(0, *range(len(shape), 0, -1)).tobytes()
        self._variables += variables
        self._layout = None
        return self

    def run_sum_product(self, evidence: Any = None, **options: Any) -> Beliefs:
        """Return the marginals given the evidence, and the log of the sum that normalises them.

        Parameters
        ----------
        evidence : dict of variable to state, optional
            ValueError is raised if it is impossible, though cycles can hide that.
        **options
            For graphs with cycles. An update keeps the share ``damping`` (0) of the old
            log-message. The passes stop when none would change by more than ``tol`` (1e-6), or
            with a warning at ``max_iter`` (1000). ``verbose`` (None) controls the progress bar.
        """
        graph, state, *summary = self._propagate(evidence, False, **options)
        offsets = graph.state_start[:-1]
        p = np.exp(state.belief - np.maximum.reduceat(state.belief, offsets).repeat(graph.K))
        p /= np.add.reduceat(p, offsets).repeat(graph.K)
        slices = starmap(slice, pairwise(graph.state_start.tolist()))
        marginals = {name: p[indices] for name, indices in zip(self.states, slices, strict=True)}
        return Beliefs(marginals, compute_log_partition(graph, state), graph.is_forest, *summary)

    def run_max_product(self, evidence: Any = None, **options: Any) -> dict[Any, Any]:
        """Return a MAP assignment, approximate on cycles. See :meth:`run_sum_product`."""
        graph, state, *_ = self._propagate(evidence, True, **options)
        decode_states(graph, state, x := np.empty_like(graph.K))
        if state.belief[graph.state_start[:-1] + x].min() == -np.inf:
            emit_warning("The assignment has probability zero: decoding can fail on cycles.")
        return {name: self.states[name][k] for name, k in zip(self.states, x.tolist(), strict=True)}

    def get_layout(self) -> Layout:
        """Return the graph as the flat arrays that the message rules read."""
        if self._layout is None:
            K, variables, factors = (
                np.array(a, np.intp) for a in (self._K, self._variables, self._factors)
            )
            self._layout = build_layout(K, variables, factors, np.frombuffer(self._log_psi).copy())
        return self._layout

    def _get_indices(self, names: Any) -> list[int]:
        try:
            return [self._indices[name] for name in names]
        except KeyError as error:
            raise ValueError(f"The graph has no variable {error}.") from None

    def _propagate(
        self,
        evidence: Any,
        maximize: bool,
        *,
        damping: float = 0.0,
        tol: float = 1e-6,
        max_iter: int = 1000,
        verbose: bool | None = None,
    ) -> tuple[Layout, State, Any, Any]:
        settings = check_fraction("damping", damping), check_number("tol", tol, 0)
        steps = track_progress(range(check_integer("max_iter", max_iter, 2)), verbose, "Passes")
        if not isinstance(evidence := {} if evidence is None else evidence, Mapping):
            raise ValueError(f"evidence must be a dict from variables to states, got {evidence!r}.")
        graph = self.get_layout()
        log_evidence = np.zeros(graph.state_start[-1])
        for j, (name, value) in zip(self._get_indices(evidence), evidence.items(), strict=True):
            if value not in (listed := self.states[name]):
                raise ValueError(f"{name!r} has no state {value!r}. Its states are {list(listed)}.")
            log_evidence[graph.state_start[j] : graph.state_start[j + 1]] = -np.inf
            log_evidence[graph.state_start[j] + listed.index(value)] = 0
        state, n_iter = propagate_beliefs(graph, log_evidence, maximize, *settings, steps)
        largest = np.maximum.reduceat(state.belief, graph.state_start[:-1])
        if largest.min() == -np.inf:
            subject = f"The evidence {reprlib.repr(evidence)}" if evidence else "Every assignment"
            raise ValueError(f"{subject} is impossible: its probability is zero.")
        if not (converged := graph.is_forest or bool(state.change.max() <= tol)):
            message = f"The messages had not converged with {max_iter=} and {damping=}. Raise one."
            emit_warning(message, ConvergenceWarning)
        return graph, state, converged, n_iter


def _as_states(name: Any, given: Any) -> Sequence[Any]:
    if not hasattr(given, "__len__"):
        return range(check_integer(f"The number of states of {name!r}", given))
    listed = given.tolist() if hasattr(given, "tolist") else given
    if not isinstance(listed, _LISTS) or not 0 < len(listed) == len(set(listed)):
        raise ValueError(f"The states of {name!r} must be a list of distinct labels: {given!r}.")
    return tuple(listed)
