from itertools import product

import numpy as np
import pytest
from formulas.evaluator import Measure, Random, evaluates
from formulas.oracles import differentiate, draw_covariance
from scipy import linalg, stats

from mlcore.state_space import StateSpaceModel, inference, kalman
from mlcore.state_space.particle import reweight_particles

T, K, D = 4, 3, 2
#: The index of the time t at which the recursions are tested.
NOW = 1
_rng = np.random.default_rng(0)
A, C = 0.6 * _rng.normal(size=(K, K)), _rng.normal(size=(D, K))
Q, P_1 = draw_covariance(_rng, K), draw_covariance(_rng, K)
R = np.diag([0.7, 1.6])
M_1, Y = _rng.normal(size=K), _rng.normal(size=(T, D))
MATRICES = {r"\mathbf{A}": A, r"\mathbf{C}": C, r"\mathbf{Q}": Q, r"\mathbf{R}": R}
#: The moments of each symbol are those of the given time, after the given number of observations.
SUBSCRIPTS = {
    r"t \mid t-1": (NOW, NOW),
    r"t \mid t": (NOW, NOW + 1),
    r"t+1 \mid t": (NOW + 1, NOW + 1),
    r"t \mid T": (NOW, T),
    r"t+1 \mid T": (NOW + 1, T),
}


def make_model(Q=Q, R=R):
    return StateSpaceModel(A, C, Q, R, initial_mean=M_1, initial_covariance=P_1)


def make_joint_gaussian(length=T):
    """Return the mean and covariance of all the states, followed by all the observations."""
    states = np.linalg.inv(np.eye(length * K) - np.kron(np.eye(length, k=-1), A))
    G = linalg.block_diag(states, np.eye(length * D))
    G[length * K :, : length * K] = np.kron(np.eye(length), C) @ states
    return G[:, :K] @ M_1, G @ linalg.block_diag(P_1, *[Q] * (length - 1), *[R] * length) @ G.T


def condition(value_count, length=T):
    """Return the joint moments, given the first value_count entries of Y."""
    mean, covariance = make_joint_gaussian(length)
    given = length * K + np.arange(value_count)
    gain = covariance[:, given] @ np.linalg.inv(covariance[np.ix_(given, given)])
    residual = Y.ravel()[:value_count] - mean[given]
    return mean + gain @ residual, covariance - gain @ covariance[given]


def get_state_moments(t, value_count, length=T):
    mean, covariance = condition(value_count, length)
    state = slice(t * K, (t + 1) * K)
    return mean[state], covariance[state, state]


def bind_moments():
    symbols = MATRICES | {r"\mathbf{y}_t": Y[NOW]}
    for subscript, (t, count) in SUBSCRIPTS.items():
        m, P = get_state_moments(t, count * D)
        symbols |= {rf"\mathbf{{m}}_{{{subscript}}}": m, rf"\mathbf{{P}}_{{{subscript}}}": P}
    return symbols


def bind_random(value_count, indices):
    """Return a finite sample space with the conditional mean and covariance of some entries."""
    mean, covariance = condition(value_count)
    eigenvalues, vectors = np.linalg.eigh(covariance)
    spread = (vectors * np.sqrt(len(mean) * eigenvalues.clip(0))).T
    points = mean + np.r_[spread, -spread]
    symbols = {key: Random(points[:, index]) for key, index in indices.items()}
    return symbols | {r"\mathbb{E}": Measure(np.full(len(points), 1 / len(points)))}, points


def bind_update():
    """Bind the update by the first entry at time t, with r and N solved from the joint Gaussian."""
    smoothed_m, smoothed_P = get_state_moments(NOW, T * D)
    symbols = {"y": Y[NOW, 0], r"\mathbf{c}": C[0], "R_{ii}": R[0, 0]}
    for count, filtered, backward in [(0, "", r"^{\text{old}}"), (1, r"^{\text{new}}", "")]:
        m, P = get_state_moments(NOW, NOW * D + count)
        precision = np.linalg.inv(P)
        symbols |= {
            r"\mathbf{m}" + filtered: m,
            r"\mathbf{P}" + filtered: P,
            r"\mathbf{r}" + backward: precision @ (smoothed_m - m),
            r"\mathbf{N}" + backward: precision @ (P - smoothed_P) @ precision,
        }
    return symbols


UPDATE_DEFINITIONS = ["v = y", r"\mathbf{p} =", r"s = \mathbf{c}", r"\mathbf{k} = \mathbf{p}"]


@pytest.fixture(scope="module")
def backward():
    theta = inference.Parameters(A, C, Q, R, M_1, P_1)
    return inference.run_backward(theta, inference.run_forward(Y, theta))


@evaluates("eq-state-space-model")
def test_model(formulas):
    # A sample without noise leaves only the matrices, so the noise is put in as a difference.
    model = StateSpaceModel(A, C, 0 * Q, 0 * R, initial_mean=M_1, initial_covariance=0 * P_1)
    observations, states = model.sample(2, 0)
    eta, epsilon = Q[0], R.diagonal()
    formulas.verify(
        MATRICES
        | {
            r"\mathbf{z}_t": states[0],
            r"\mathbf{z}_{t+1}": states[1] + eta,
            r"\mathbf{y}_t": observations[0] + epsilon,
            r"\boldsymbol{\eta}_t": eta,
            r"\boldsymbol{\varepsilon}_t": epsilon,
        }
    )


@evaluates("thm-kalman-filter", "proof:thm-kalman-filter")
def test_kalman_filter(formulas):
    filtered = make_model().filter(Y)
    library = {
        r"\mathbf{m}_{t \mid t}": filtered.means[NOW],
        r"\mathbf{P}_{t \mid t}": filtered.covariances[NOW],
    }
    formulas.verify(bind_moments() | library, omit=["proof:thm-kalman-filter"])
    indices = {
        r"\mathbf{z}_t": NOW * K + np.arange(K),
        r"\mathbf{y}_t": T * K + NOW * D + np.arange(D),
    }
    variables, points = bind_random(NOW * D, indices)
    z, y = (points[:, index] - points[:, index].mean(axis=0) for index in indices.values())
    remainder = {r"\mathbf{e}": Random(z - y @ np.linalg.lstsq(y, z)[0])}
    symbols = bind_moments() | variables | remainder | {r"\mathbf{0}": np.zeros((K, D))}
    definitions = [r"\mathbf{v}_t =", r"\mathbf{S}_t =", r"\mathbf{K}_t ="]
    formulas.verify(symbols, only=["proof:thm-kalman-filter"], define=definitions, atol=1e-7)


@evaluates("prop-sequential-updates")
def test_sequential_update(formulas):
    symbols = bind_update()
    formulas.verify(symbols)
    m, P = (symbols[key].copy() for key in (r"\mathbf{m}", r"\mathbf{P}"))
    kalman.update_state(m, P, Y[NOW, 0], C[0], R[0, 0], False, np.zeros(K), np.zeros(K))
    formulas.verify(symbols | {r"\mathbf{m}^{\text{new}}": m, r"\mathbf{P}^{\text{new}}": P})


@evaluates("prop-diffuse-update", "proof:prop-diffuse-update")
def test_diffuse_update(formulas, rng):
    B, x, delta, epsilon = rng.normal(size=(K, 2)), rng.normal(size=K), rng.normal(size=2), 0.4
    new_B, k, g = B.copy(), np.zeros(K), C[0] @ B
    j = kalman.eliminate_diffuse_direction(new_B, g, k)
    z = M_1 + x + B @ delta
    formulas.verify(
        {
            r"\mathbf{B}": B,
            r"\mathbf{B}^{\text{new}}": new_B,
            r"\mathbf{b}_j": B[:, j],
            "g_j": g[j],
            r"\mathbf{k}": k,
            r"\mathbf{c}": C[0],
            r"\mathbf{m}": M_1,
            r"\mathbf{x}": x,
            r"\mathbf{z}_t": z,
            r"\boldsymbol{\delta}": delta,
            r"\varepsilon": epsilon,
            "v": C[0] @ (z - M_1) + epsilon,
        }
    )


@evaluates("prop-prediction-errors")
def test_prediction_errors(formulas):
    filtered = make_model().filter(Y)
    mean, covariance = make_joint_gaussian()
    marginal = stats.multivariate_normal(mean[T * K :], covariance[T * K :, T * K :])
    formulas.verify(
        {
            "t": range(1, T + 1),
            "i": range(1, D + 1),
            "v_{ti}": filtered.innovations,
            "s_{ti}": filtered.innovation_variances,
            r"\mathcal{L}": marginal.logpdf(Y.ravel()),
        }
    )


@evaluates("thm-rts-smoother", "proof:thm-rts-smoother")
def test_smoother(formulas):
    smoothed = make_model().smooth(Y)
    indices = {
        r"\mathbf{z}_t": NOW * K + np.arange(K),
        r"\mathbf{z}_{t+1}": (NOW + 1) * K + np.arange(K),
    }
    variables, points = bind_random((NOW + 1) * D, indices)
    z, later = (points[:, index] - points[:, index].mean(axis=0) for index in indices.values())
    formulas.verify(
        bind_moments()
        | variables
        | {
            r"\mathbf{m}_{t \mid T}": smoothed.means[NOW],
            r"\mathbf{P}_{t \mid T}": smoothed.covariances[NOW],
            r"\mathbf{e}": Random(z - later @ np.linalg.lstsq(later, z)[0]),
        },
        atol=1e-7,
    )


@evaluates("prop-smoothing-backward-pass", "proof:prop-smoothing-backward-pass")
def test_backward_pass(formulas, backward):
    symbols = bind_moments() | bind_update()
    symbols |= {r"\mathbf{r}_{t+1}": backward.r[NOW + 1], r"\mathbf{N}_{t+1}": backward.N[NOW + 1]}
    moments = [r"=\mathbf{m}+\mathbf{P}\mathbf{r}", r"\mathbf{P}\mathbf{N}\mathbf{P}"]
    formulas.verify(symbols, omit=moments, define=UPDATE_DEFINITIONS)
    symbols |= {r"\mathbf{r}": backward.r[NOW], r"\mathbf{N}": backward.N[NOW]}
    formulas.verify(symbols, only=moments)


def differentiate_score(name):
    """Return the gradient with respect to Q or the diagonal of R, by finite differences."""
    if name == "Q":
        return differentiate(lambda M: make_model(Q=(M + M.T) / 2).score(Y), Q)
    return differentiate(lambda variances: make_model(R=np.diag(variances)).score(Y), R.diagonal())


@evaluates("thm-state-space-gradient", "eq-state-space-em")
def test_gradient(formulas, backward):
    mean, covariance = condition(T * D)
    moment = (covariance + np.outer(mean, mean))[: T * K, : T * K]
    to_noise = np.kron(np.eye(T - 1, T, k=1), np.eye(K)) - np.kron(np.eye(T - 1, T), A)
    R_gradient = differentiate_score("R")
    noise_moments = (to_noise @ moment @ to_noise.T).reshape(T - 1, K, T - 1, K)
    formulas.verify(
        {
            "T": T,
            "t": range(1, T + 1),
            "i": range(1, D + 1),
            r"\mathbf{r}_t": backward.r[:T],
            r"\mathbf{N}_t": backward.N[:T],
            "u_{ti}": backward.u,
            "d_{ti}": backward.d,
            r"\mathbf{Q}": Q,
            r"\mathbf{Q}^{\text{new}}": np.einsum("titj->ij", noise_moments) / (T - 1),
            r"\nabla_{\mathbf{Q}}\mathcal{L}": differentiate_score("Q"),
            r"\frac{\partial\mathcal{L}}{\partial R_{ii}}": lambda i, _: R_gradient[i - 1],
        },
        rtol=1e-5,
    )


@evaluates("proof:thm-state-space-gradient")
def test_gradient_proof(formulas, backward):
    def score_remainder(P):
        model = make_model().set_params(initial_mean=m, initial_covariance=(P + P.T) / 2)
        return model.score(Y[NOW:])

    m, P = get_state_moments(NOW, NOW * D)
    smoothed_m, smoothed_P = get_state_moments(NOW, T * D)
    variables, points = bind_random(T * D, {})
    noise = Y[NOW, 0] - points[:, NOW * K : (NOW + 1) * K] @ C[0]
    formulas.verify(
        bind_update()
        | variables
        | {
            r"\boldsymbol{\Sigma}": P,
            r"\mathbf{M}": smoothed_P + np.outer(smoothed_m - m, smoothed_m - m),
            r"\nabla_{\boldsymbol{\Sigma}}\mathcal{L}": differentiate(score_remainder, P),
            r"\mathbf{r}_t": backward.r[NOW],
            r"\mathbf{N}_t": backward.N[NOW],
            r"\varepsilon": Random(noise),
            "u": backward.u[NOW, 0],
            "d": backward.d[NOW, 0],
        },
        define=UPDATE_DEFINITIONS,
        rtol=1e-5,
    )


@evaluates("prop-state-space-forecast")
def test_forecast(formulas):
    h = 3
    forecast = make_model().forecast(Y, h)
    m, P = get_state_moments(T - 1, T * D)
    formulas.verify(
        MATRICES
        | {
            "h": h,
            r"\mathbf{m}_{T \mid T}": m,
            r"\mathbf{P}_{T \mid T}": P,
            r"\mathbf{P}_{T+h \mid T}": get_state_moments(T + h - 1, T * D, T + h)[1],
            r"\mathbb{E}[\mathbf{y}_{T+h}]": forecast.means[-1],
            r"\operatorname{Cov}[\mathbf{y}_{T+h}]": forecast.covariances[-1],
        }
    )


# A hidden Markov model with two states and three times, whose two particles can be enumerated.
START, TRANSITION = np.array([0.3, 0.7]), np.array([[0.8, 0.2], [0.4, 0.6]])
DENSITIES = np.array([[0.9, 0.2], [0.3, 1.4], [0.5, 0.1]])
BETA = [None, TRANSITION @ DENSITIES[2], np.ones(2)]
BETA[0] = TRANSITION @ (DENSITIES[1] * BETA[1])
PAIRS = np.array(list(product(range(2), repeat=2)))


def enumerate_step(particles, weights, t):
    """Yield the probability, particles, weights and normaliser of each outcome with resampling."""
    for ancestors, moved in product(PAIRS, PAIRS):
        probability = np.prod(weights[ancestors] * TRANSITION[particles[ancestors], moved])
        yield probability, moved, *reweight([0.5, 0.5], moved, t)


def reweight(weights, particles, t):
    return map(np.exp, reweight_particles(np.log(weights), np.log(DENSITIES[t, particles])))


@evaluates("eq-particle-weights", "proof:thm-particle-likelihood")
def test_particle_step(formulas):
    previous, particles = np.array([0.35, 0.65]), PAIRS[1]
    weights, normalizer = reweight(previous, particles, 1)
    formulas.verify(
        {
            "s": range(1, 3),
            r"\tilde W_s": previous,
            "W_s": weights,
            r"\hat c_t": normalizer,
            r"p(\mathbf{y}_t \mid \mathbf{z}_t^{(s)})": DENSITIES[1, particles],
            r"\beta_t(\mathbf{z}_t^{(s)})": BETA[1][particles],
            r"\bar\beta_t": weights @ BETA[1][particles],
        },
        omit=[r"\mathbb{E}_t"],
    )
    outcomes = zip(*enumerate_step(particles, previous, 1), strict=True)
    probabilities, moved, weights, normalizers = map(np.array, outcomes)
    formulas.verify(
        {
            r"\mathbb{E}_t": Measure(probabilities),
            r"\hat c_t": Random(normalizers),
            r"\bar\beta_t": Random(np.vecdot(weights, BETA[1][moved])),
            r"\bar\beta_{t-1}": previous @ BETA[0][particles],
        },
        only=[r"\mathbb{E}_t"],
    )


@evaluates("thm-particle-likelihood")
def test_unbiased_likelihood(formulas):
    outcomes = []
    for particles in PAIRS:
        weights, first = reweight([0.5, 0.5], particles, 0)
        for probability, _, _, second in enumerate_step(particles, weights, 1):
            outcomes.append((START[particles].prod() * probability, first, second))
    probabilities, *normalizers = np.transpose(outcomes)
    formulas.verify(
        {
            "T": 2,
            "t": range(1, 3),
            r"\mathbb{E}": Measure(probabilities),
            r"\hat c_t": Random(np.transpose(normalizers)),
            r"p(\mathbf{y}_{1:T})": START * DENSITIES[0] @ TRANSITION @ DENSITIES[1],
        }
    )
