from itertools import permutations, product
from types import SimpleNamespace

import numpy as np
import pytest
from formulas.evaluator import Derived, Each, Measure, Quadrature, Random, evaluates
from formulas.oracles import differentiate, draw_covariance
from scipy import integrate, optimize, stats

from mlcore import mcmc, probability

L = np.array([[0.9, 0.2], [-0.4, 1.1]])
EPSILON = 0.6
THETA = r"\boldsymbol{\theta}"
ZETA = r"\boldsymbol{\zeta}"


def log_quartic(theta):
    return -np.sum(theta**4, axis=1) / 4, -(theta**3)


def run_leapfrog(target, theta, r, epsilon, T, L):
    state = mcmc.State(theta[None], *target(theta[None]))
    end, r_end = mcmc.leapfrog(target, state, r[None], epsilon, T, L)
    return end.theta[0], r_end[0]


def apply_psi(zeta):
    theta, r = run_leapfrog(log_quartic, zeta[:2], zeta[2:], EPSILON, 3, L)
    return np.r_[theta, -r]


@evaluates("eq-monte-carlo-variance")
def test_monte_carlo_variance(formulas, rng):
    samples = np.array(list(product(rng.normal(size=4), repeat=3)))
    estimates = [probability.monte_carlo(sample)[0] for sample in samples]
    formulas.verify(
        {r"\mathbb{E}": Measure(np.full(64, 1 / 64)), "S": 3}
        | {r"\hat F": Random(estimates), "f": Random(samples[:, 0])}
    )


@evaluates("prop-rejection-sampling", "proof:prop-rejection-sampling")
def test_rejection_sampling(formulas):
    # Each state is proposed in proportion to q, and meets an even grid of uniform numbers.
    q, p_tilde, c = np.array([0.25, 0.25, 0.5]), np.array([0.5, 0.25, 0.75]), 2.5
    states = np.repeat([0, 1, 2, 2], 10)

    class GridGenerator(np.random.Generator):
        def random(self, size):
            return np.resize(np.arange(0.05, 1, 0.1), size)

    proposal = SimpleNamespace(sample=lambda *_: states, log_density=lambda x: np.log(q[x]))
    generator = GridGenerator(np.random.PCG64(0))
    accepted = mcmc.rejection_sample(
        lambda x: np.log(p_tilde[x]), proposal, np.log(c), 40, random_state=generator
    )
    counts = np.bincount(accepted)
    formulas.verify(
        {
            THETA: Each(range(3)),
            f"d{THETA}": Quadrature(range(3), np.ones(3)),
            r"\tilde p": lambda x: p_tilde[int(x)],
            "q": lambda x: q[int(x)],
            "c": c,
            "Z": p_tilde.sum(),
            r"P(\text{accept})": len(accepted) / 40,
            rf"p({THETA} \mid \text{{accept}})": Derived(lambda x: counts[x] / counts.sum(), THETA),
            "A": Derived(lambda x: counts[x] / np.sum(states == x), THETA),
        },
        values={r"/(c": "A"},
    )


def bind_importance_sampling(rng):
    """Draw 60 states of a finite space in exact proportion to q."""
    counts, p_tilde, f = np.array([15, 20, 25]), np.array([0.9, 0.5, 1.1]), rng.normal(size=3)
    q, states = counts / 60, np.repeat(range(3), counts)
    proposal = SimpleNamespace(sample=lambda *_: states, log_density=lambda x: np.log(q[x]))
    sample = mcmc.importance_sample(lambda x: np.log(p_tilde[x]), proposal, 60)
    estimate, error = sample.estimate_mean(f[states])
    return {
        r"\mathbb{E}_q": Measure(q),
        r"\mathbb{E}_p": Measure(p_tilde / p_tilde.sum()),
        "w": Random(p_tilde / q),
        "f": Random(f),
        "S": 60,
        "s": range(1, 61),
        "t": range(1, 61),
        "w_s": (p_tilde / q)[states],
        "f_s": f[states],
        "W_s": sample.weights,
        "Z": np.exp(sample.log_normalizer),
        "F": estimate,
        r"\hat F": estimate,
        "V": 60 * error**2,
        r"S_{\text{eff}}": sample.effective_sample_size,
    }


@evaluates("thm-importance-sampling", "proof:thm-importance-sampling")
def test_importance_sampling(formulas, rng):
    symbols = bind_importance_sampling(rng)
    formulas.verify(
        symbols, only=["thm-importance-sampling"], values={r"(\hat F - F)$": 0}, atol=1e-12
    )
    formulas.verify(symbols | {"F": 0.3}, only=["proof:thm-importance-sampling"])


@evaluates("prop-weight-degeneracy", "proof:prop-weight-degeneracy")
def test_weight_degeneracy(formulas, rng):
    formulas.verify(bind_importance_sampling(rng), only=[r"S_{\text{eff}}"], limit_rtol=1e-9)
    b = 0.8

    def integrand(x):
        return np.exp(2 * stats.norm.logpdf(x) - stats.norm.logpdf(x, 0, b))

    second_moment = (1.7**2) * integrate.quad(integrand, -40, 40)[0] ** 3
    formulas.verify(
        {"b": b, "D": 3, "Z": 1.7, r"\mathbb{E}_q[w^2]": second_moment},
        omit=[r"S_{\text{eff}}"],
        assume=["b^2 > 1/2"],
    )


@evaluates("thm-gibbs-sampling")
def test_gibbs_invariance(formulas, rng):
    joint = rng.dirichlet(np.ones(6)).reshape(3, 2)
    formulas.verify(
        {
            r"\mathbf{u}'": Each(range(3)),
            r"\mathbf{v}": Each(range(2)),
            r"d\mathbf{u}": Quadrature(range(3), np.ones(3)),
            "p(#, #)": lambda u, v: joint[int(u), v],
            r"p(# \mid #)": lambda u, v: joint[u, v] / joint[:, v].sum(),
        }
    )


@evaluates("eq-county-conditional")
def test_county_conditional(formulas, rng):
    y = rng.normal(size=3)

    def compute_slope(alpha):  # a Gaussian's mean is its mode
        return differentiate(
            lambda a: stats.norm.logpdf(a, 1.3, 0.4) + stats.norm.logpdf(y, a, 0.7).sum(), alpha
        )

    mean = optimize.brentq(compute_slope, -5, 5)
    formulas.verify(
        {"m_j": mean, r"\mu": 1.3, r"\tau": 0.4, r"\sigma": 0.7, "n_j": 3, r"\bar y_j": y.mean()}
    )


@evaluates(
    "eq-leapfrog",
    "prop-leapfrog",
    "proof:prop-leapfrog",
    equivalent={r"|\mathbf{J}|^{3}": "in an even dimension the determinant is 1"},
)
def test_leapfrog(formulas, rng):
    zeta = rng.normal(size=4) / 2
    theta, r = run_leapfrog(log_quartic, zeta[:2], zeta[2:], EPSILON, 1, L)
    formulas.verify(
        {
            THETA + "_0": zeta[:2],
            THETA + "_1": theta,
            r"\mathbf{r}_0": zeta[2:],
            r"\mathbf{r}_1": r,
            r"\mathbf{r}_{1/2}": np.linalg.solve(EPSILON * L, theta - zeta[:2]),
            r"\mathbf{g}": lambda theta: -(theta**3),
            r"\mathbf{L}": L,
            r"\epsilon": EPSILON,
            ZETA: zeta,
            r"\Psi": apply_psi,
            r"\mathbf{J}": differentiate(apply_psi, zeta),
        }
    )


@evaluates("thm-hmc", "proof:thm-hmc")
def test_hmc_invariance(formulas, rng):
    def compute_energy(zeta):
        return np.sum(zeta[:2] ** 4) / 4 + zeta[2:] @ zeta[2:] / 2

    def compute_acceptance(zeta):
        generator = SimpleNamespace(standard_normal=lambda _: zeta[None, 2:], random=rng.random)
        state = mcmc.State(zeta[None, :2], *log_quartic(zeta[None, :2]))
        step = mcmc.hmc_step(log_quartic, state, EPSILON, 3, L, generator)
        return min(1, np.exp(-step.energy_error[0]))

    first = np.array([0.7, -0.3, 1.2, 0.5])
    for zeta in (
        first,
        apply_psi(first),
    ):  # the energy rises in one direction and falls in the other
        formulas.verify(
            {ZETA: zeta, r"\Psi": apply_psi, "H": compute_energy, "A": compute_acceptance}
        )


@evaluates("prop-leapfrog-stability", "proof:prop-leapfrog-stability")
def test_leapfrog_stability(formulas):
    omega, theta, r = 2.5, np.array([0.4]), np.array([1.3])

    def target(theta):
        return -((omega * theta[:, 0]) ** 2) / 2, -(omega**2) * theta

    for epsilon, is_bounded in [(0.79, True), (0.81, False)]:
        first, last = (run_leapfrog(target, theta, r, epsilon, T, np.eye(1)) for T in (1, 30))
        assert (abs(last[0][0]) < 100) == is_bounded
        formulas.verify(
            {
                r"\epsilon": epsilon,
                r"\omega": omega,
                r"\theta_0": theta[0],
                "r_0": r[0],
                r"\theta_1": first[0][0],
                "r_1": first[1][0],
                r"\theta_T": last[0][0],
                r"\Delta H": np.sum(omega**2 * (last[0] ** 2 - theta**2) + last[1] ** 2 - r**2) / 2,
            },
            define=["a =", r"\kappa ="],
            omit=["> 2" if is_bounded else "< 2"],
            assume=["< 2" if is_bounded else "> 2"],
        )


@evaluates("prop-gradient-preconditioner", "proof:prop-gradient-preconditioner")
def test_gradient_preconditioner(formulas, rng):
    Sigma, points = draw_covariance(rng, 3), rng.normal(size=(3, 7))
    C, G = np.cov(points), np.cov(-np.linalg.solve(Sigma, points - 5))
    root = mcmc.estimate_preconditioner(C, G)
    assert root @ root.T == pytest.approx(Sigma)
    formulas.verify({r"\boldsymbol{\Sigma}": root @ root.T, r"\mathbf{C}": C, r"\mathbf{G}": G})


@evaluates("prop-calibration-ranks")
def test_calibration_ranks(formulas, rng):
    orders = np.array(list(permutations(rng.normal(size=4))))  # equally likely if exchangeable
    ranks = mcmc.compute_calibration_ranks(orders[:, 0], orders[:, 1:])
    formulas.verify(
        {r"\mathbb{E}": Measure(np.full(24, 1 / 24)), "R": Random(ranks), "m": range(4), "S": 3}
    )
