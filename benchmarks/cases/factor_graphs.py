"""Factor graphs: build a model, then find every marginal under each of five sets of evidence."""

from functools import partial

import numpy as np

from mlcore import BayesianNetwork
from mlcore.factor_graphs import FactorGraph

from ..data import DRAW, draw_size
from ..harness import Case

K = 3


def sample_model(n, has_cycles):
    """Return a random network's graph and tables, five sets of evidence, and the true states."""
    rng = np.random.default_rng(DRAW)
    names = [f"x{j}" for j in range(n)]
    parents = {
        name: [names[k] for k in rng.permutation(j)[: 1 + has_cycles]]
        for j, name in enumerate(names)
    }
    tables = {v: rng.dirichlet(np.ones(K), (K,) * len(parents[v])) for v in names}
    draws = BayesianNetwork.from_tables(parents, None, tables).sample(5, rng)
    states = np.array([draws[v] for v in names]).T
    evidence = [{names[j]: int(x[j]) for j in rng.permutation(n)[: n // 5]} for x in states]
    return parents, tables, evidence, states


class Ours:
    """mlcore's sum-product algorithm."""

    def fit(self, parents, tables):
        """Build the graph."""
        self.graph = FactorGraph(dict.fromkeys(parents, K))
        for name, table in tables.items():
            self.graph.add_factor([*parents[name], name], table)
        return self

    def predict(self, evidence_sets):
        """Return all the marginals for each set of evidence."""
        return [list(self.graph.run_sum_product(e).marginals.values()) for e in evidence_sets]


class Agrum:
    """pyAgrum's network, with the named engine for inference."""

    def __init__(self, engine):
        import pyagrum

        self.gum, self.engine = pyagrum, getattr(pyagrum, engine)

    def fit(self, parents, tables):
        """Build the network."""
        self.network = self.gum.BayesNet()
        self.nodes = [self.network.add(name, K) for name in parents]
        for name, table in tables.items():
            for parent in reversed(parents[name]):
                self.network.addArc(parent, name)
            self.network.cpt(name).fillWith(table.ravel().tolist())
        return self

    def predict(self, evidence_sets):
        """Return all the marginals for each set of evidence."""
        answers = []
        for evidence in evidence_sets:
            engine = self.engine(self.network)
            engine.setEvidence(evidence)
            engine.makeInference()
            answers.append([engine.posterior(node).tolist() for node in self.nodes])
        return answers


def compute_log_posterior(model, evidence_sets, states):
    """Return the mean log-probability that the marginals give to the true states."""
    marginals = np.array(model.predict(evidence_sets))
    return np.log(np.take_along_axis(marginals, states[..., None], axis=2)).mean()


# Exact inference is infeasible on the large graph with cycles, so its peer is loopy too.
ENGINES = {
    "tree": ["LazyPropagation", "LoopyBeliefPropagation"],
    "loopy": ["LoopyBeliefPropagation"],
}
CASES = [
    Case(
        f"FactorGraph ({kind})",
        Ours,
        [],
        {
            f"{n:,} variables": partial(sample_model, n, kind == "loopy")
            for n in map(draw_size, (30, 500))
        },
        quality=compute_log_posterior,
        others={"pyagrum": [partial(Agrum, engine) for engine in engines]},
    )
    for kind, engines in ENGINES.items()
]
