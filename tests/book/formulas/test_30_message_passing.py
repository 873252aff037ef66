import numpy as np
from formulas.evaluator import Derived, Each, evaluates
from scipy import special, stats

from mlcore.factor_graphs import FactorGraph, ep, ising, propagation

K = 2
SCOPES = [(0, 1), (1, 2, 3), (1,)]
TABLES = [np.random.default_rng(a).uniform(0.5, 2, [K] * len(s)) for a, s in enumerate(SCOPES)]
JOINT = np.einsum("ij,jkl,j->ijkl", *TABLES)
EDGES = [(a, j) for a, scope in enumerate(SCOPES) for j in scope]
J = 0.45
H = np.array([[0.3, -0.8, 0.5], [-0.2, 0.6, 0.9]])
NEIGHBORS = [{1, 3}, {0, 2, 4}, {1, 5}, {0, 4}, {1, 3, 5}, {2, 4}]
GRID = dict.fromkeys("jln", range(6)) | {
    "J": J,
    "h_j": H.ravel(),
    r"\mathrm{mb}(j)": lambda j: NEIGHBORS[j],
}


def make_tree():
    graph = FactorGraph(dict.fromkeys(range(4), K))
    for scope, table in zip(SCOPES, TABLES, strict=True):
        graph.add_factor(scope, table)
    return graph


def get_factors(j):
    return {a for a, scope in enumerate(SCOPES) if j in scope}


def propagate(graph, maximize=False):
    """Return the library's messages mu and nu, with a row for each edge."""
    layout = graph.get_layout()
    evidence = np.zeros(layout.state_start[-1])
    state, _ = propagation.propagate_beliefs(layout, evidence, maximize, 0.0, 1e-13, range(200))
    return np.exp(state.mu).reshape(-1, K), np.exp(state.nu).reshape(-1, K)


def enumerate_messages(reduce):
    """Return the unscaled messages, from all the factors on each side of each edge."""
    tables = [
        np.einsum(table, scope, np.ones(JOINT.shape), range(4), range(4))
        for scope, table in zip(SCOPES, TABLES, strict=True)
    ]

    def reduce_side(factors, j):
        mentioned = {v for a in factors for v in SCOPES[a]} | {j}
        values = np.prod([np.ones(JOINT.shape), *(tables[a] for a in factors)], axis=0)
        values = values[tuple(slice(None if v in mentioned else 1) for v in range(4))]
        return reduce(np.moveaxis(values, j, 0).reshape(K, -1), axis=1)

    # Every factor is next to variable 1, and the other variables are leaves.
    sides = [{a} if j == 1 else {0, 1, 2} for a, j in EDGES]
    mu = [reduce_side(side, j) for side, (_, j) in zip(sides, EDGES, strict=True)]
    nu = [reduce_side({0, 1, 2} - side, j) for side, (_, j) in zip(sides, EDGES, strict=True)]
    return np.array(mu), np.array(nu)


def bind_messages(mu, nu):
    return {
        "k": range(K),
        "l": range(4),
        r"\mu_{# \to #}(#)": lambda a, j, k: mu[EDGES.index((a, j)), k],
        r"\nu_{# \to #}(#)": lambda j, a, k: nu[EDGES.index((a, j)), k],
    }


def bind_edge(a, j):
    scope = SCOPES[a]
    return {
        "a": a,
        "j": j,
        r"\mathrm{ne}(j)": get_factors(j),
        r"\mathrm{ne}(j) \setminus a": get_factors(j) - {a},
        r"\mathrm{ne}(a)": set(scope),
        r"\mathrm{ne}(a) \setminus j": set(scope) - {j},
        r"\mathbf{x}_a": Each(list(np.ndindex(TABLES[a].shape))),
        "x_l": Derived(lambda x, v: np.ravel(x)[scope.index(v)], r"\mathbf{x}_a", "l"),
        r"\psi_a": lambda x: TABLES[a][tuple(np.ravel(x).astype(int))],
    }


def bind_assignments(shape):
    return {
        r"\mathbf{x}": Each(list(np.ndindex(shape))),
        "x_l": Derived(lambda x, v: x[v], r"\mathbf{x}", "l"),
        r"\tilde p": lambda x: JOINT[tuple(x.astype(int))],
    }


@evaluates("eq-mrf-product")
def test_product_of_potentials(formulas):
    graph = make_tree()
    log_Z = graph.run_sum_product().log_partition
    formulas.verify(
        {
            "a": range(3),
            "Z": np.exp(log_Z),
            r"\mathbf{x}": Each(list(np.ndindex(JOINT.shape))),
            r"\mathbf{x}_a": Derived(lambda x, a: x[list(SCOPES[a])], r"\mathbf{x}", "a"),
            r"\psi_a(#)": lambda a, x: TABLES[a][tuple(np.ravel(x).astype(int))],
            "p": lambda x: JOINT[tuple(x.astype(int))] / JOINT.sum(),
        }
    )


@evaluates("thm-mrf-markov")
def test_global_markov_property(formulas):
    p = JOINT.sum(axis=3) / JOINT.sum(axis=(0, 2, 3))[:, None]  # variable 1 separates 0 from 2
    for A, C, B in np.ndindex(p.shape):
        formulas.verify(
            {
                r"p(\mathbf{x}_A, \mathbf{x}_B \mid \mathbf{x}_C)": p[A, C, B],
                r"p(\mathbf{x}_A \mid \mathbf{x}_C)": p[A, C].sum(),
                r"p(\mathbf{x}_B \mid \mathbf{x}_C)": p[:, C, B].sum(),
            }
        )


@evaluates("thm-sum-product")
def test_sum_product(formulas):
    mu, nu = enumerate_messages(np.sum)
    library_mu, _ = propagate(make_tree())
    assert np.allclose(library_mu, mu / mu.max(axis=1, keepdims=True))
    beliefs = make_tree().run_sum_product()
    for a, j in EDGES:
        marginal = {"p(x_j = k)": beliefs.marginals[j], "Z": np.exp(beliefs.log_partition)}
        formulas.verify(bind_messages(mu, nu) | bind_edge(a, j) | marginal)


@evaluates("prop-bethe-partition")
def test_partition_function(formulas):
    mu, nu = propagate(make_tree())
    Z_a = []
    for a, table in enumerate(TABLES):
        operands = [item for j in SCOPES[a] for item in (nu[EDGES.index((a, j))], [j])]
        Z_a.append(np.einsum(table, SCOPES[a], *operands, []))
    Z_j = [mu[[v == j for _, v in EDGES]].prod(axis=0).sum() for j in range(4)]
    Z_aj = dict(zip(EDGES, np.vecdot(mu, nu), strict=True))
    for a, j in EDGES:
        normalizers = {"Z_a": Z_a[a], "Z_j": Z_j[j], "Z_{aj}": Z_aj[a, j]}
        formulas.verify(bind_messages(mu, nu) | bind_edge(a, j) | normalizers, omit=[r"\log Z"])
    formulas.verify(
        {
            "a": range(3),
            "j": range(4),
            r"\mathrm{ne}(a)": lambda a: set(SCOPES[a]),
            "Z": JOINT.sum(),
            "Z_a": Z_a,
            "Z_j": Z_j,
            "Z_{aj}": lambda a, j: Z_aj[a, j],
        },
        only=[r"\log Z"],
    )


@evaluates("thm-max-product")
def test_max_product(formulas):
    mu, nu = enumerate_messages(np.max)
    library_mu, _ = propagate(make_tree(), maximize=True)
    assert np.allclose(library_mu, mu / mu.max(axis=1, keepdims=True))
    for j in range(4):
        variable = {"j": j, r"\mathrm{ne}(j)": get_factors(j)}
        formulas.verify(bind_messages(mu, nu) | bind_assignments(JOINT.shape) | variable)


def compute_log_product(x):
    """Return the logarithm of the product of the library's factors for an image."""
    graph = ising.make_factor_graph(H, J)
    return graph.run_sum_product(dict(zip(graph.states, x, strict=True))).log_partition


@evaluates("eq-ising-model", "prop-ising-updates")
def test_ising_model(formulas):
    x = np.array([1, -1, 1, 1, 1, -1])
    log_p = np.array(
        [[compute_log_product(np.r_[x[:j], k, x[j + 1 :]]) for k in (-1, 1)] for j in range(6)]
    )
    m = np.zeros(H.shape)
    for _ in range(100):
        m = ising.update_mean_field(H, J, m)
    formulas.verify(
        GRID
        | {
            "x_j": x,
            "m_j": m.ravel(),
            r"\sigma": special.expit,
            r"\tilde p(\mathbf{x})": np.exp(compute_log_product(x)),
            r"p(x_j = 1 \mid \mathbf{x}_{-j})": Derived(
                lambda j: special.softmax(log_p[j])[1], "j"
            ),
        }
    )


@evaluates("prop-loopy-convergence", "proof:prop-loopy-convergence")
def test_loopy_updates(formulas):
    graph = ising.make_factor_graph(H, J)
    receivers = graph.get_layout().variable[H.size :]
    senders = receivers.reshape(-1, 2)[:, ::-1].ravel()
    u = np.zeros((6, 6))
    u[senders, receivers] = np.diff(np.log(propagate(graph)[0]))[H.size :, 0] / 2
    for sender, j in [(1, 0), (4, 1), (2, 5)]:
        edge = {"l": sender, "j": j, r"\mathrm{mb}(l) \setminus j": NEIGHBORS[sender] - {j}}
        messages = {"n": range(6), "J": J, "h_l": H.flat[sender], "u_{##}": lambda a, b: u[a, b]}
        formulas.verify(edge | messages, only=[r"u_{nl}"])

    def send_message(f, coupling=J):
        p = ising.make_factor_graph([[f, 0]], coupling).run_sum_product().marginals[0, 1]
        return np.log(p[1] / p[0]) / 2

    symbols = {"J": J, "f": 0.7, "u": Derived(send_message, "f")}
    formulas.verify(symbols, only=["proof:prop-loopy-convergence"])
    # The factor is attained when the three inputs of a message all move away from zero together.
    gamma = abs(send_message(3e-6, -J)) / 1e-6
    formulas.verify({"J": -J, "d": 4, r"\gamma": gamma}, only=[r"\gamma"])


@evaluates(
    "prop-truncated-gaussian",
    "proof:prop-truncated-gaussian",
    equivalent={"V < 2": "a weaker bound"},
)
def test_truncated_moments(formulas):
    nodes, weights = special.roots_legendre(100)
    t = 8 * (nodes + 1)
    for z in (0.6, -4.5):
        integrals = 8 * (weights * stats.norm.pdf(t, z)) @ np.vander(t, 6, increasing=True)
        M, V = ep.compute_truncated_moments(np.array([z]))
        symbols = {
            "z": z,
            "M": M,
            "V": V,
            "n": range(1, 4),
            "I_#": integrals.item,
            "r_#": (integrals / np.roll(integrals, 1)).item,
            r"\mathcal{N}": lambda x, mean, variance: stats.norm.pdf(x, mean, np.sqrt(variance)),
        }
        formulas.verify(symbols, omit=[r"\sim"])
    density = {"t": stats.norm.pdf(t, z), r"\mathcal{N}": lambda m, v: stats.norm.pdf(t, m, v**0.5)}
    formulas.verify(density | {"z": z}, only=[r"\sim"], assume=[r"\sim"])


@evaluates("thm-ep-game", "proof:thm-ep-game", "eq-ep-site")
def test_game_update(formulas):
    m, v, t = np.array([-0.4, 0.9]), np.array([0.7, 1.6]), 0.8
    nodes, weights = special.roots_hermitenorm(60)
    s = m[:, None] + np.sqrt(v)[:, None] * nodes
    win_probability = weights @ special.ndtr(s[0, :, None] - s[1]) @ weights / weights.sum() ** 2
    z = special.ndtri(win_probability)
    c = (m[0] - m[1]) / z
    M, V = ep.compute_truncated_moments(np.array([z]))
    new_m, new_v = ep.match_moments(m[:, None], v[:, None])
    # The second game makes these the cavities of the first.
    sites = np.stack([np.zeros((2, 2)), [1 / v - 0.5, m / v]], axis=-1)
    rho, eta = ep.update_sites(sites, np.array([[0, 0], [1, 1]]), 0.5)[..., 0]
    given_t = weights * stats.norm.pdf(c * t, s[0] - m[1], np.sqrt(1 + v[1]))
    symbols = {
        "k": range(1, 3),
        "m_k": m,
        "v_k": v,
        "c": c,
        "z": z,
        "t": t,
        "V": V,
        r"\lambda": M - z,
        r"\hat m_k": new_m,
        r"\hat v_k": new_v,
        r"\rho_k": rho,
        r"\eta_k": eta,
        r"\mathbb{E}[s_1 \mid t]": np.average(s[0], weights=given_t),
        r"\operatorname{Var}[s_1 \mid t]": np.cov(s[0], aweights=given_t, ddof=0),
        "s_k": np.c_[m, v],
        r"\mathcal{N}": lambda mean, variance: [mean, variance],
    }
    formulas.verify(symbols, assume=[r"\sim"])
