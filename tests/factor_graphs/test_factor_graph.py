import pickle
import warnings
from itertools import pairwise

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import special, stats

from mlcore import BayesianNetwork
from mlcore.base import ConvergenceWarning, NotFittedError
from mlcore.factor_graphs import FactorGraph
from mlcore.hmm import HiddenMarkovModel, PoissonEmissions

EQUAL = np.eye(2)
DIFFERENT = 1 - np.eye(2)


def make_forest(rng, variable_count=7):
    """Return the sizes and the scopes of a random forest, with factors of degree 1 to 3."""
    names = rng.permutation(variable_count).tolist()
    scopes = [[name] for name in names if rng.random() < 0.5]
    index = 1
    while index < variable_count:
        children = names[index : index + rng.integers(1, 3)]
        if rng.random() < 0.85:
            scopes.append(rng.permutation([names[rng.integers(index)], *children]).tolist())
        index += len(children)
    return rng.integers(1, 4, variable_count), scopes


def build_graph(sizes, scopes, tables):
    """Return the graph, and the product of its tables."""
    graph = FactorGraph(dict(enumerate(sizes)))
    operands = [np.ones(sizes), range(len(sizes))]
    for scope, table in zip(scopes, tables, strict=True):
        graph.add_factor(scope, table)
        operands += [table, scope]
    return graph, np.einsum(*operands, range(len(sizes)))


def compute_marginals(joint):
    return [np.einsum(joint, range(joint.ndim), [j]) / joint.sum() for j in range(joint.ndim)]


@pytest.mark.parametrize("seed", range(60))
def test_forests_with_zeros_and_ties_agree_with_enumeration(seed):
    rng = np.random.default_rng(seed)
    sizes, scopes = make_forest(rng)
    tables = [rng.choice([0, 1, 2], sizes[scope], p=[0.15, 0.35, 0.5]) for scope in scopes]
    graph, joint = build_graph(sizes, scopes, tables)
    evidence = {j: int(rng.integers(sizes[j])) for j in range(seed % 3)}
    for j, k in evidence.items():
        joint = joint * (np.indices(sizes)[j] == k)
    if not joint.any():
        for method in (graph.run_sum_product, graph.run_max_product):
            with pytest.raises(ValueError, match="is impossible"):
                method(evidence)
        return
    beliefs = graph.run_sum_product(evidence, damping=0.5)
    assert (beliefs.is_exact, beliefs.converged, beliefs.n_iter) == (True, True, 2)
    assert_allclose(beliefs.log_partition, np.log(joint.sum()), atol=1e-12)
    for j, expected in enumerate(compute_marginals(joint)):
        assert_allclose(beliefs.marginals[j], expected, rtol=1e-12)
    assert joint[tuple(graph.run_max_product(evidence).values())] == joint.max()


def test_network_agrees_with_variable_elimination():
    rng = np.random.default_rng(0)
    parents = {"c": ["b", "a"], "d": ["c"], "e": ["c", "f"]}
    states = {name: ["low", "middle", "high"][: 2 + j % 2] for j, name in enumerate("abcdef")}
    tables = {
        name: rng.dirichlet(np.ones(len(own)), [len(states[v]) for v in parents.get(name, [])])
        for name, own in states.items()
    }
    network = BayesianNetwork.from_tables(parents, states, tables)
    evidence = {"d": "high", "e": "low"}
    beliefs = FactorGraph.from_network(network).run_sum_product(evidence)
    assert_allclose(beliefs.log_partition, network.log_probability(evidence))
    for name in states:
        assert_allclose(beliefs.marginals[name], network.query(name, evidence))
    with pytest.raises(NotFittedError):
        FactorGraph.from_network(BayesianNetwork(parents))


def test_chain_of_100_000_variables_agrees_with_the_hidden_markov_model():
    rng = np.random.default_rng(0)
    T, start, A, rates = 100_000, [0.3, 0.7], [[0.9, 0.1], [0.23, 0.77]], [2.0, 5.0]
    hmm = HiddenMarkovModel.from_parameters(start, A, PoissonEmissions(rates))
    X = rng.poisson(3.5, (T, 1))
    log_b = stats.poisson.logpmf(X, rates)
    graph = FactorGraph(dict.fromkeys(range(T), 2)).add_factor([0], start)
    graph.add_factors(pairwise(range(T)), A).add_factors(zip(range(T)), log_b, log=True)
    beliefs = graph.run_sum_product()
    assert_allclose(beliefs.log_partition, hmm.score(X), rtol=1e-12)
    assert_allclose(list(beliefs.marginals.values()), hmm.predict_proba(X), rtol=1e-9)
    z = np.array(list(graph.run_max_product().values()))
    score = np.log(start[z[0]]) + np.log(A)[z[:-1], z[1:]].sum() + log_b[range(T), z].sum()
    assert_allclose(score, hmm.decode(X)[0], rtol=1e-12)


def test_variable_of_high_degree():
    log_tables = np.random.default_rng(0).normal(size=(50_000, 3))
    log_tables -= log_tables.mean(axis=0) - [0, 1e-5, 2e-5]
    log_tables[7, 0] = -np.inf
    graph = FactorGraph({"hub": 3}).add_factors(["hub"] * 50_000, log_tables, log=True)
    beliefs = graph.run_sum_product()
    assert_allclose(beliefs.marginals["hub"], special.softmax(log_tables.sum(axis=0)), atol=1e-8)
    assert_allclose(beliefs.log_partition, special.logsumexp(log_tables.sum(axis=0)), atol=1e-7)


@pytest.mark.parametrize("damping", [0, 0.6])
def test_single_cycle_has_the_beliefs_of_the_leading_eigenvectors(damping):
    tables = np.random.default_rng(1).uniform(0.1, 1, (4, 3, 3)) + 3 * np.eye(3)
    graph, joint = build_graph([3] * 4, [[0, 1], [1, 2], [2, 3], [3, 0]], tables)
    beliefs = graph.run_sum_product(damping=damping, tol=1e-12)
    values, right = np.linalg.eig(np.linalg.multi_dot(tables))
    k = values.real.argmax()
    assert (beliefs.is_exact, beliefs.converged) == (False, True)
    assert_allclose(beliefs.marginals[0], (right[:, k] * np.linalg.inv(right)[k]).real)
    assert_allclose(beliefs.log_partition, np.log(values[k].real))
    observed = graph.run_sum_product({2: 1}, damping=damping, tol=1e-12)  # this cuts the cycle
    assert_allclose(observed.log_partition, np.log(joint[:, :, 1].sum()))
    assert_allclose(observed.marginals[0], compute_marginals(joint[:, :, 1])[0])


def test_iteration_limit_warns():
    graph = FactorGraph(dict.fromkeys("abc", 2)).add_factor("a", [1, 2])
    graph.add_factors([["a", "b"], ["b", "c"], ["c", "a"]], EQUAL + 0.01)
    with pytest.warns(ConvergenceWarning, match="max_iter=3"):
        assert not graph.run_sum_product(max_iter=3).converged
    with pytest.warns(ConvergenceWarning):
        graph.run_max_product(max_iter=2)


def test_diverging_messages_do_not_become_false_zeros():
    graph = FactorGraph(dict.fromkeys(range(5), 2)).add_factor([0], [1, 2])
    graph.add_factors(np.transpose(np.triu_indices(5, 1)), EQUAL)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        beliefs = graph.run_sum_product()
    assert_allclose(beliefs.marginals[3], [0, 1])
    assert np.isfinite(beliefs.log_partition)


def test_failed_decoding_warns():
    graph = FactorGraph(dict.fromkeys("abc", 2))
    graph.add_factors([["a", "b"], ["b", "c"], ["c", "a"]], DIFFERENT)
    with pytest.warns(UserWarning, match="probability zero"):
        graph.run_max_product()
    with pytest.raises(ValueError, match=r"The evidence \{'a': 0\} is impossible"):
        graph.run_sum_product({"a": 0})


@pytest.mark.parametrize("scale", [1e-300, 1e300])
def test_scale_of_the_tables_changes_only_the_partition_function(scale):
    graph = FactorGraph(dict.fromkeys("abc", 2))
    graph.add_factors([["a", "b"], ["b", "c"]], scale * np.array([[1, 2], [3, 4]]))
    beliefs = graph.run_sum_product()
    assert_allclose(beliefs.marginals["b"], [12 / 54, 42 / 54])
    assert_allclose(beliefs.log_partition, np.log(54) + 2 * np.log(scale))


def test_graph_copies_its_tables_grows_and_pickles():
    graph = FactorGraph({"a": np.array(["x", "y"]), "b": 3})
    assert_allclose(graph.run_sum_product().log_partition, np.log(6))
    table = np.array([0, 1], np.float32)
    graph.add_factor("a", table, log=True).add_factors([], [])
    table[:] = 5
    graph = pickle.loads(pickle.dumps(graph))
    graph.add_factor(["a", "b"], pd.DataFrame([[0, 0, 1], [0, 9, 0]], index=["y", "x"]))
    assert_allclose(graph.run_sum_product().log_partition, np.log(9 + np.e))
    assert graph.run_max_product() == {"a": "x", "b": 1}


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda g: FactorGraph({}), "one or more variables"),
        (lambda g: FactorGraph({"a": 0}), "number of states of 'a'"),
        (lambda g: FactorGraph({"a": {1, 2}}), "list of distinct labels"),
        (lambda g: FactorGraph({"a": [1, 1]}), "list of distinct labels"),
        (lambda g: g.add_factor(["a", "a"], EQUAL), "distinct variables"),
        (lambda g: g.add_factor({"a", "b"}, EQUAL), "list of distinct variables"),
        (lambda g: g.add_factor("z", [1, 1]), "no variable 'z'"),
        (lambda g: g.add_factor(["a", "b"], EQUAL), r"shape \(2, 3\), got \(2, 2\)"),
        (lambda g: g.add_factors(["a", "b"], [1, 1]), "numbers of states"),
        (lambda g: g.add_factor("a", [1, -1]), "non-negative"),
        (lambda g: g.add_factor("a", [1, np.nan]), "NaN"),
        (lambda g: g.add_factor("a", [1, np.inf]), "finite"),
        (lambda g: g.add_factor("a", [1, np.nan], log=True), "NaN"),
        (lambda g: g.add_factor("a", [0, 0]).run_sum_product(), "Every assignment is impossible"),
        (lambda g: g.run_sum_product({"z": 0}), "no variable 'z'"),
        (lambda g: g.run_sum_product({"a": 2}), "no state 2"),
        (lambda g: g.run_sum_product(["a"]), "must be a dict"),
        (lambda g: g.run_sum_product(damping=1), "damping"),
        (lambda g: g.run_max_product(max_iter=0), "max_iter"),
    ],
)
def test_invalid_input_is_refused(call, message):
    with pytest.raises(ValueError, match=message):
        call(FactorGraph({"a": 2, "b": 3}))
