import numpy as np
import pytest
from formulas.evaluator import Derived, Each, Measure, Random, evaluates
from formulas.oracles import differentiate, draw_covariance, gaussian_density, make_gaussian_rule
from scipy import optimize, special, stats

from mlcore.information import entropy, kl_divergence
from mlcore.mixture import weighted_moments
from mlcore.variational import (
    dirichlet_kl_divergence,
    expected_log_dirichlet,
    fit_gaussian_approximation,
)
from mlcore.variational.components import NormalInverseWishart, expected_log_densities
from mlcore.variational.mixture_steps import VariationalSteps
from mlcore.variational.reparameterization import estimate_elbo_gradient
from mlcore.variational.weights import DirichletPrior

N, D, K = 6, 3, 2
THETA, MU, SIGMA = r"\boldsymbol{\theta}", r"\boldsymbol{\mu}", r"\boldsymbol{\Sigma}"
PHI, PSI, ALPHA = r"\boldsymbol{\phi}", r"\boldsymbol{\Psi}", r"\boldsymbol{\alpha}"
KL = r"\operatorname{KL}(q \,\|\, p)"


def compute_beta_function(alpha):
    return special.gamma(alpha).prod() / special.gamma(alpha.sum())


@evaluates("eq-variational-bound", "thm-variational-bound", "proof:thm-variational-bound")
def test_bound_and_gap(formulas, rng):
    unnormalized = rng.gamma(3, size=4)
    p = unnormalized / unnormalized.sum()
    for q in (rng.dirichlet(np.ones(4)), p):
        formulas.verify(
            {
                THETA: Random(range(4)),
                r"\mathbb{E}_q": Measure(q),
                rf"\tilde p({THETA})": Random(unnormalized),
                rf"p({THETA})": Random(p),
                rf"q({THETA})": Random(q),
                "Z": unnormalized.sum(),
                "h[q]": entropy(q),
                KL: kl_divergence(q, p),
                r"\mathcal{B}(q)": -special.rel_entr(q, unnormalized).sum(),
            },
            is_tight=q is p,
        )


@evaluates("thm-mean-field-update", "proof:thm-mean-field-update")
def test_mean_field_update(formulas, rng):
    table = rng.gamma(3, size=(3, 2, 2))
    factors = [rng.dirichlet(np.full(size, 3)) for size in table.shape]
    others = np.outer(*factors[1:]).ravel()

    def compute_elbo(first):
        return -special.rel_entr(np.outer(first, others), table.reshape(3, -1)).sum()

    best = optimize.minimize(
        lambda a: -compute_elbo(special.softmax(a)), np.zeros(3), jac="3-point", tol=1e-10
    )
    f = np.log(table).reshape(3, -1) @ others
    symbols = {
        "j": 1,
        "l": range(1, 4),
        "h[q_l]": [entropy(factor) for factor in factors],
        "C_j": np.exp(f).sum(),
        r"\mathcal{B}^*": -best.fun,
        r"\mathcal{B}(q)": compute_elbo(factors[0]),
    }
    for value in range(3):
        formulas.verify(
            symbols
            | {
                r"\mathbb{E}_{-j}": Measure(others),
                rf"\tilde p({THETA})": Random(table[value].ravel()),
                rf"f_j({THETA}_j)": f[value],
                rf"q_j^*({THETA}_j)": special.softmax(best.x)[value],
            },
            only=["thm-mean-field-update"],
            rtol=1e-6,  # the optimiser's accuracy
        )
    formulas.verify(
        symbols | {r"\mathbb{E}_{q_j}": Measure(factors[0]), rf"f_j({THETA}_j)": Random(f)},
        only=["proof:thm-mean-field-update"],
    )


@evaluates("prop-mean-field-gaussian", "proof:prop-mean-field-gaussian")
def test_mean_field_gaussian(formulas, rng):
    mu = rng.normal(size=D)

    def bind(Sigma, m, v):
        points, weights = make_gaussian_rule(m, np.diag(v), 2)
        densities = gaussian_density(points, mu, Sigma)
        log_ratios = np.log(gaussian_density(points, m, np.diag(v)) / densities)
        return {
            "D": D,
            "j": range(1, D + 1),
            "v_j": v,
            r"\mathbf{d}": m - mu,
            r"\Sigma_{jj}": Sigma,
            r"\Lambda_{jj}": np.linalg.inv(Sigma),
            r"\boldsymbol{\Lambda}": np.linalg.inv(Sigma),
            r"\mathbb{E}_q": Measure(weights),
            rf"p({THETA})": Random(densities),
            KL: weights @ log_ratios,
        }

    Sigma = draw_covariance(rng, D)
    formulas.verify(
        bind(Sigma, rng.normal(size=D), rng.gamma(3, size=D)),
        only=["proof:prop-mean-field-gaussian"],
    )

    def target(theta):
        gradient = np.linalg.solve(Sigma, (mu - theta).T).T
        return np.sum(gradient * (theta - mu), axis=1) / 2, gradient

    q = fit_gaussian_approximation(
        target, np.zeros(D), covariance_type="diag", tol=1e-10, random_state=0
    ).gaussian
    formulas.verify(
        bind(Sigma, q.mean, q.variance),
        only=["prop-mean-field-gaussian"],
        rtol=1e-5,  # the square root of tol
    )


@evaluates("prop-dirichlet-expected-log", "proof:prop-dirichlet-expected-log")
def test_dirichlet_expectations(formulas, rng):
    alpha, beta = rng.gamma(3, size=(2, 3))
    pi = rng.dirichlet(alpha)
    formulas.verify(
        {
            "k": range(1, 4),
            ALPHA: alpha,
            r"\alpha_k": alpha,
            r"\alpha_0": alpha.sum(),
            r"\boldsymbol{\beta}": beta,
            r"\beta_k": beta,
            r"\pi_k": pi,
            r"\psi": special.digamma,
            "B": compute_beta_function,
            r"\mathbb{E}[\log\pi_k]": expected_log_dirichlet(alpha),
            r"\operatorname{KL}": dirichlet_kl_divergence,
            r"\operatorname{Dir}": lambda parameters: parameters,
            rf"\operatorname{{Dir}}(\boldsymbol{{\pi}} \mid {ALPHA})": stats.dirichlet.pdf(
                pi, alpha
            ),
        }
    )


def compute_niw_density(mu, Sigma, m, kappa, nu, Psi):
    return stats.invwishart.pdf(Sigma, nu, Psi) * gaussian_density(mu, m, Sigma / kappa)


def bind_niw(m, kappa, nu, Psi):
    return {
        "D": D,
        r"\mathbf{m}": m,
        r"\kappa": kappa,
        r"\nu": nu,
        PSI: Psi,
        r"\psi": special.digamma,
        r"\Gamma": special.gamma,
    }


@pytest.fixture
def prior(rng):
    return rng.normal(size=D), 0.7, 4.4, draw_covariance(rng, D)


@pytest.fixture
def steps(rng, prior):
    stacked = NormalInverseWishart(*(np.array([part]) for part in prior))
    return VariationalSteps(rng.normal(size=(N, D)), DirichletPrior(0.6, K), stacked)


@evaluates("eq-normal-inverse-wishart")
def test_normal_inverse_wishart(formulas, rng, prior):
    mu, Sigma = rng.normal(size=D), draw_covariance(rng, D)
    density = compute_niw_density(mu, Sigma, *prior)
    formulas.verify(
        bind_niw(*prior) | {MU: mu, SIGMA: Sigma, rf"\operatorname{{NIW}}({MU}, {SIGMA})": density}
    )


def bind_factors(steps, r, prior):
    q = steps.m_step(r)
    counts, means, S = weighted_moments(steps.X, r)
    symbols = {
        "D": D,
        "i": range(1, N + 1),
        "k": range(1, K + 1),
        "a": 0.6,
        r"\alpha_k": steps.weight_prior.update(q.counts),
        r"\mathbf{x}_i": steps.X,
        "r_{ik}": r,
        "N_k": counts,
        r"\bar{\mathbf{x}}_k": means,
        r"\mathbf{S}_k": S,
        r"\psi": special.digamma,
        r"\mathcal{N}": gaussian_density,
    }
    for name, before, after in zip(
        [r"\mathbf{m}", r"\kappa", r"\nu", PSI], prior, q.components, strict=True
    ):
        symbols |= {f"{name}_0": before, f"{name}_k": after}
    return symbols


@evaluates("prop-variational-mixture")
def test_mixture_updates(formulas, rng, steps, prior):
    r = rng.dirichlet([3, 2], N)
    symbols = bind_factors(steps, r, prior)
    q = steps.m_step(r)
    x = steps.X[0]
    plug_in = [
        gaussian_density(x, *pair)
        for pair in zip(q.components.m, q.components.covariances, strict=True)
    ]
    symbols["u_k"] = 2 * (np.log(plug_in) - expected_log_densities(steps.X, q.components)[0])
    formulas.verify(symbols, omit=[r"\propto"])
    _, new_r = steps.e_step(q)
    formulas.verify(
        symbols | {"r_{ik}": new_r[0], r"\mathbf{x}_i": x, "i": 1},
        only=[r"\propto"],
    )


@evaluates("proof:prop-variational-mixture")
def test_proof_of_mixture_updates(formulas, rng, steps, prior):
    r = rng.dirichlet([3, 2], N)
    pi, mus = rng.dirichlet([2, 2]), rng.normal(size=(K, D))
    Sigmas = np.array([draw_covariance(rng, D) for _ in range(K)])
    joints = [pi[k] * gaussian_density(steps.X, mus[k], Sigmas[k]) for k in range(K)]
    formulas.verify(
        bind_factors(steps, r, prior) | {r"\pi_k": pi, f"{MU}_k": mus, f"{SIGMA}_k": Sigmas},
        omit=[r"\mathbb{E}"],
        define=[r"\mathbf{d}_k =", r"\mathbf{e}_k ="],
        values={r"$\sum_k N_k": np.sum(r.T * np.log(joints))},
    )

    # By Bartlett's decomposition, |Ψ| / |Σ| is a product of independent chi-squared variables.
    m, kappa, nu, Psi = prior
    expected_logs = [stats.loggamma.mean((nu - j) / 2) + np.log(2) for j in range(D)]
    expected_precision = stats.wishart(nu, np.linalg.inv(Psi)).mean()
    formulas.verify(
        bind_niw(*prior)
        | {rf"\mathbb{{E}}[\log|{SIGMA}|]": np.log(np.linalg.det(Psi)) - sum(expected_logs)},
        only=[rf"\mathbb{{E}}[\log|{SIGMA}|]"],
    )
    # The other two are linear in the precision, so two precisions with the right mean suffice.
    covariances = [np.linalg.inv(factor * expected_precision) for factor in (0.5, 1.5)]
    rules = [make_gaussian_rule(m, Sigma / kappa, 2) for Sigma in covariances]
    points, weights = map(np.concatenate, zip(*rules, strict=True))
    formulas.verify(
        bind_niw(*prior)
        | {
            r"\mathbb{E}": Measure(weights / 2),
            MU: Random(points),
            SIGMA: Random(np.repeat(covariances, 2**D, axis=0)),
            r"\mathbf{x}": steps.X[0],
        },
        only=[rf"\mathbb{{E}}[{SIGMA}^{{-1}}]", r"\frac{D}{\kappa}"],
    )


@evaluates("prop-mixture-elbo")
def test_mixture_elbo(formulas, rng, steps, prior):
    def compute_normalizer(m, kappa, nu, Psi):  # the kernel over the density, at μ = m and Σ = I
        return np.exp(-np.trace(Psi) / 2) / compute_niw_density(m, np.eye(D), m, kappa, nu, Psi)

    r = rng.dirichlet([3, 2], N)
    q = steps.m_step(r)
    formulas.verify(
        bind_factors(steps, r, prior)
        | {
            r"\mathcal{B}": q.elbo,
            "B": compute_beta_function,
            ALPHA: 0.6 + q.counts,
            r"\mathbf{a}": np.full(K, 0.6),
            "Z_0": compute_normalizer(*prior),
            "Z_k": [compute_normalizer(*parts) for parts in zip(*q.components, strict=True)],
        }
    )


@evaluates(
    "prop-score-function-gradient",
    "proof:prop-score-function-gradient",
    equivalent={"+ b": "the baseline is arbitrary", r"+ \mathbb{E}_q": "the score has mean zero"},
)
def test_score_function_gradient(formulas, rng):
    unnormalized, phi = rng.gamma(3, size=4), rng.normal(size=4)
    q = special.softmax(phi)

    def compute_elbo(phi):
        return -special.rel_entr(special.softmax(phi), unnormalized).sum()

    formulas.verify(
        {
            PHI: phi,
            THETA: Random(range(4)),
            "b": Each([0, 1.7]),
            r"\mathcal{B}": Derived(compute_elbo, PHI),
            r"\mathbb{E}_q": Measure(q),
            r"\tilde p": lambda theta: unnormalized[int(theta)],
            rf"q_{{{PHI}}}({THETA})": Derived(
                lambda phi, theta: special.softmax(phi)[int(theta)], PHI, THETA
            ),
        }
    )


@evaluates("thm-reparameterization-gradient", "proof:thm-reparameterization-gradient")
def test_reparameterization_gradient(formulas, rng):
    m, L = rng.normal(size=D), np.linalg.cholesky(draw_covariance(rng, D))
    c = rng.normal(size=D)
    epsilon, weights = make_gaussian_rule(np.zeros(D), np.eye(D), 2)  # equal weights, degree 3

    def target(theta):
        return (theta @ c) ** 3, 3 * (theta @ c)[:, None] ** 2 * c

    def transform(phi):
        return phi[0] * m + phi[1] ** 2 * epsilon @ L.T

    phi = np.array([1.0, -1.0])
    _, m_gradient, L_gradient = estimate_elbo_gradient(target, m, L, epsilon)
    formulas.verify(
        {
            "D": D,
            "j": range(1, D + 1),
            r"\mathbf{m}": m,
            r"\mathbf{L}": L,
            "L_{jj}": L,
            r"\mathbb{E}": Measure(weights),
            r"\boldsymbol{\epsilon}": Random(epsilon),
            THETA: Random(transform(phi)),
            r"\mathbf{g}": Random(target(transform(phi))[1]),
            r"\mathbf{J}": Random(differentiate(transform, phi)),
            PHI: phi,
            rf"\mathbb{{E}}_q[f({THETA})]": Derived(
                lambda phi: weights @ target(transform(phi))[0], PHI
            ),
            r"\nabla_{\mathbf{m}}\mathcal{B}": m_gradient,
            r"\nabla_{\mathbf{L}}\mathcal{B}": L_gradient,
            r"\operatorname{tril}": np.tril,
            "h[q]": stats.multivariate_normal(m, L @ L.T).entropy(),
        },
        values={r"$\mathbf{m} + \mathbf{L}": THETA},
    )
