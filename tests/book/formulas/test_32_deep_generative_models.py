from itertools import product
from types import SimpleNamespace

import numpy as np
from formulas.evaluator import Derived, Measure, Random, evaluates
from formulas.oracles import differentiate, gaussian_density, make_gaussian_rule
from scipy import stats

from mlcore import ProbabilisticPCA
from mlcore.deep_generative import autoencoder, diffusion

D, d, T = 3, 2, 3
KL = r"\operatorname{KL}(q \,\|\, p(\mathbf{z}))"
ALPHA_BAR = np.array([1, 0.85, 0.55, 0.3])
ALPHA = ALPHA_BAR[1:] / ALPHA_BAR[:-1]
PSI = np.array([0.6, 1.7, 0.9])


def decode(Z):
    return np.stack([Z[..., 0] * Z[..., 1], Z[..., 0] - 1, Z[..., 1] ** 2], axis=-1)


def compute_log_likelihood(x, Z):
    return stats.norm.logpdf(x, decode(Z), np.sqrt(PSI)).sum(axis=-1)


def make_fixed_generator(noise):
    """Return a stand-in for a generator, whose standard Gaussian draws are the given ones."""
    return SimpleNamespace(standard_normal=lambda *_: noise)


@evaluates("prop-vae-elbo", "proof:prop-vae-elbo")
def test_vae_elbo(formulas, rng):
    x = rng.normal(size=D)
    m, log_v = rng.normal(size=(2, d))
    Z, probabilities = make_gaussian_rule(m, np.diag(np.exp(log_v)), order=4)
    log_ratios = stats.norm.logpdf(Z) - stats.norm.logpdf(Z, m, np.exp(log_v / 2))
    log_likelihoods = compute_log_likelihood(x, Z)
    formulas.verify(
        {
            "d": d,
            "k": range(1, d + 1),
            "m_k": m,
            "v_k": np.exp(log_v),
            "z_k": Random(Z),
            r"\mathbb{E}_q": Measure(probabilities),
            r"p(\mathbf{x} \mid \mathbf{z})": Random(np.exp(log_likelihoods)),
            KL: autoencoder.kl_to_standard_normal(m[None], log_v[None])[0],
            r"\mathcal{B}": probabilities @ (log_likelihoods + log_ratios.sum(axis=1)),
        }
    )


@evaluates("prop-vae-gradient")
def test_sampling_layer(formulas, rng):
    x = rng.normal(size=(1, D))
    h = rng.normal(size=(1, 2 * d)) / 2
    epsilon = rng.normal(size=(1, d))
    layer = autoencoder.GaussianSampling()
    z, memo = layer.forward(h, make_fixed_generator(epsilon))
    delta = differentiate(lambda z: -compute_log_likelihood(x[0], z), z[0])
    (gradient,) = layer.backward(memo, delta[None])
    formulas.verify(
        {
            "k": range(1, d + 1),
            "m_k": h[0, :d],
            r"\ell_k": h[0, d:],
            "v_k": np.exp(h[0, d:]),
            r"\epsilon_k": epsilon[0],
            "z_k": z[0],
            r"\delta_k": delta,
            KL: layer.kl,
            r"p(\mathbf{x} \mid \mathbf{z})": np.exp(compute_log_likelihood(x[0], z[0])),
            "E": autoencoder.negative_elbo(decode(z), x, layer, lambda _: PSI)[0],
            r"\frac{\partial E}{\partial m_k}": gradient[:d],
            r"\frac{\partial E}{\partial \ell_k}": gradient[d:],
        }
    )


@evaluates("prop-linear-vae", "proof:prop-linear-vae")
def test_linear_vae(formulas, rng):
    X = rng.normal(size=(20, D)) * [3, 2, 1] + 1
    ppca = ProbabilisticPCA(d).fit(X)
    W = ppca.components_.T
    posterior_covariance = np.eye(d) - W.T @ np.linalg.solve(ppca.get_covariance(), W)
    formulas.verify(
        {
            "k": range(1, d + 1),
            r"\mathbf{x}": X[0],
            r"\boldsymbol{\mu}": ppca.mean_,
            r"\mathbf{W}": W,
            r"\mathbf{w}_k": W.T,
            r"\sigma^2": ppca.noise_variance_,
            r"\lambda_k": np.linalg.eigvalsh(np.cov(X.T, ddof=0))[::-1][:d],
            "m_k": ppca.transform(X)[0],
            "v_k": posterior_covariance.diagonal(),
        }
    )


@evaluates("thm-importance-weighted-bound", "proof:thm-importance-weighted-bound")
def test_importance_weighted_bound(formulas, rng):
    x = rng.normal(size=D)
    m, log_v = rng.normal(size=(2, d)) / 2
    epsilon = rng.normal(size=(3, d))
    Z = m + np.exp(log_v / 2) * epsilon
    generator = make_fixed_generator(epsilon)
    log_w = autoencoder.draw_latent_log_weights(x, np.r_[m, log_v], decode, PSI, 3, generator)
    formulas.verify(
        {
            "s": range(1, 4),
            r"\mathbf{x}": x,
            r"\mathbf{z}^{(s)}": Z,
            "p": lambda x, z: np.exp(compute_log_likelihood(x, z)) * stats.norm.pdf(z).prod(),
            "q": lambda z: gaussian_density(z, m, np.diag(np.exp(log_v))),
            "w_s": np.exp(log_w),
        },
        only=["$w_s ="],
    )
    # A latent variable with three values, so that every sequence of draws can be enumerated.
    q = np.array([0.2, 0.3, 0.5])
    for joint, is_tight in [(np.array([0.15, 0.02, 0.1]), False), (0.3 * q, True)]:
        draws = np.array(list(product(range(3), repeat=3)))
        w = (joint / q)[draws]
        probabilities = q[draws].prod(axis=1)
        bounds = [probabilities @ np.log(w[:, :S].mean(axis=1)) for S in (1, 2, 3)]
        symbols = {"S": 2, "s": range(1, 4), "r": range(1, 4)}
        formulas.verify(
            symbols
            | {
                r"\mathbb{E}": Measure(probabilities),
                "w_s": Random(w),
                r"\mathcal{B}_#": lambda S, bounds=bounds: bounds[int(S) - 1],
                r"p(\mathbf{x})": joint.sum(),
            },
            only=[r"\mathcal{B}_S"],
            is_tight=is_tight,
        )
        formulas.verify(
            symbols | {"w_s": w[5], "a_r": [np.delete(w[5], r).mean() for r in range(3)]},
            only=["a_r"],
            is_tight=is_tight,
        )


def bind_schedule():
    """Bind the schedule at index t, and the variance of z_{t-1} given z_t and x."""
    variances = 1 - ALPHA_BAR[:-1]
    beta_tilde = np.r_[0, 1 / (1 / variances[1:] + ALPHA[1:] / (1 - ALPHA[1:]))]
    return {
        "D": D,
        "T": T,
        "t": range(1, T + 1),
        r"\bar\alpha_#": lambda t: ALPHA_BAR[int(t)],
        r"\alpha_t": ALPHA,
        r"\beta_t": 1 - ALPHA,
        r"\tilde\beta_t": beta_tilde,
    }


@evaluates("prop-diffusion-forward", "proof:prop-diffusion-forward")
def test_forward_process(formulas, rng):
    x, epsilon = rng.normal(size=(2, D))
    Z = diffusion.add_noise(x, epsilon, ALPHA_BAR[1:, None])
    means = diffusion.reverse_mean(Z, epsilon, ALPHA[:, None], ALPHA_BAR[1:, None])
    formulas.verify(
        bind_schedule()
        | {
            r"\mathbf{x}": x,
            r"\boldsymbol{\epsilon}": epsilon,
            r"\mathbf{z}_t": Z,
            r"\tilde{\boldsymbol{\mu}}_t": means,
        }
    )


def predict_affinely(Z, alpha_bar_t):
    return 0.4 * Z[..., ::-1] + 0.7 * Z + alpha_bar_t


def simulate_paths(x, noises):
    """Return the states at t = 0, ..., T, shape (S, T + 1, D), for noises of shape (S, T, D)."""
    states = [np.tile(x, (len(noises), 1))]
    for t, alpha_t in enumerate(ALPHA):
        states.append(np.sqrt(alpha_t) * states[-1] + np.sqrt(1 - alpha_t) * noises[:, t])
    return np.stack(states, axis=1)


@evaluates("thm-diffusion-elbo", "proof:thm-diffusion-elbo")
def test_diffusion_elbo(formulas, rng):
    x = rng.normal(size=D)
    # Every term is quadratic in the noise, so points on the axes integrate it exactly.
    noises = np.sqrt(T * D) * np.r_[np.eye(T * D), -np.eye(T * D)].reshape(-1, T, D)
    paths = simulate_paths(x, noises)
    levels = ALPHA_BAR[1:, None]
    Z = paths[:, 1:]
    epsilon = (Z - np.sqrt(levels) * x) / np.sqrt(1 - levels)
    predictions = predict_affinely(Z, levels)
    means = diffusion.reverse_mean(Z, predictions, ALPHA[:, None], levels)
    log_w = [
        diffusion.draw_path_log_weight(x, predict_affinely, ALPHA_BAR, make_fixed_generator(noise))
        for noise in noises
    ]
    formulas.verify(
        bind_schedule()
        | {
            r"\mathbf{x}": x,
            r"\mathbb{E}": Measure(np.full(len(noises), 1 / len(noises))),
            r"\boldsymbol{\epsilon}_t": Random(epsilon),
            r"\hat{\boldsymbol{\epsilon}}_t": Random(predictions),
            r"\boldsymbol{\mu}_t": Random(means),
            r"\mathbf{z}_{t-1}": Random(paths[:, :-1]),
            r"\mathcal{B}": np.mean(log_w),
        },
        omit=[r"\log w"],
    )
    formulas.verify(
        bind_schedule()
        | {
            r"\mathbf{z}_#": lambda t: paths[0, int(t)],
            r"\boldsymbol{\mu}_t": means[0],
            "p": lambda z: stats.norm.pdf(z).prod(),
            "w": np.exp(log_w[0]),
        },
        only=[r"\log w"],
    )


@evaluates("thm-tweedie", "proof:thm-tweedie", "prop-reverse-step")
def test_score(formulas, rng):
    t = 2
    alpha_bar_t = ALPHA_BAR[t]
    schedule = {r"\bar\alpha_t": alpha_bar_t, r"\alpha_t": ALPHA[t - 1]}
    schedule[r"\beta_t"] = 1 - ALPHA[t - 1]
    X = rng.normal(size=(4, D))
    z = rng.normal(size=D)

    def compute_densities(z):
        return gaussian_density(np.sqrt(alpha_bar_t) * X, z, (1 - alpha_bar_t) * np.eye(D))

    posterior = compute_densities(z) / compute_densities(z).sum()
    mean_noise = posterior @ (z - np.sqrt(alpha_bar_t) * X) / np.sqrt(1 - alpha_bar_t)
    # Given x and z, the previous state combines two Gaussian measurements by their precisions.
    precisions = 1 / (1 - ALPHA_BAR[t - 1]), ALPHA[t - 1] / (1 - ALPHA[t - 1])
    measurements = np.sqrt(ALPHA_BAR[t - 1]) * posterior @ X, z / np.sqrt(ALPHA[t - 1])
    formulas.verify(
        schedule
        | {
            r"\mathbf{z}": z,
            r"\mathbf{x}": X[0],
            r"q(\mathbf{z} \mid \mathbf{x})": Derived(
                lambda z: compute_densities(z)[0], r"\mathbf{z}"
            ),
            r"\mathbf{s}_t(\mathbf{z})": differentiate(
                lambda z: np.log(compute_densities(z).mean()), z
            ),
            r"\bar{\boldsymbol{\epsilon}}_t(\mathbf{z})": mean_noise,
            r"\mathbb{E}[\mathbf{x} \mid \mathbf{z}_t = \mathbf{z}]": posterior @ X,
            r"\mathbb{E}[\mathbf{z}_{t-1} \mid \mathbf{z}_t = \mathbf{z}]": np.average(
                measurements, axis=0, weights=precisions
            ),
            r"\boldsymbol{\mu}_t": diffusion.reverse_mean(z, mean_noise, ALPHA[t - 1], alpha_bar_t),
        },
        omit=[r"\hat{\mathbf{s}}"],
    )
    # For Gaussian x, the conditional mean of the noise is its regression on the state.
    nodes, probabilities = make_gaussian_rule(np.zeros(2 * d), np.eye(2 * d), order=2)
    epsilon = nodes[:, d:]
    Z = diffusion.add_noise(nodes[:, :d] * [0.5, 1.8], epsilon, alpha_bar_t)
    predictions = predict_affinely(Z, alpha_bar_t)
    formulas.verify(
        schedule
        | {
            r"\mathbb{E}": Measure(probabilities),
            r"\boldsymbol{\epsilon}": Random(epsilon),
            r"\bar{\boldsymbol{\epsilon}}_t": Random(Z @ np.linalg.lstsq(Z, epsilon)[0]),
            r"\hat{\boldsymbol{\epsilon}}_t": Random(predictions),
            r"\mathbf{s}_t": Random(-Z / Z.var(axis=0)),
            r"\hat{\mathbf{s}}_t": Random(diffusion.noise_to_score(predictions, alpha_bar_t)),
        },
        only=[r"\hat{\mathbf{s}}"],
    )


@evaluates("prop-velocity-prediction")
def test_velocity(formulas, rng):
    x, epsilon, estimate = rng.normal(size=(3, 1, D))
    generator = make_fixed_generator(epsilon)
    generator.integers = lambda *_: np.array([[2]])
    _, targets = diffusion.draw_denoising_examples(x, ALPHA_BAR, generator)
    Z, velocity = np.hsplit(targets, 2)
    output = np.c_[estimate, np.zeros((1, D))]
    (prediction,) = diffusion.predict_noise(lambda _: output, Z, ALPHA_BAR[[2], None])
    formulas.verify(
        {
            r"\bar\alpha_t": ALPHA_BAR[2],
            r"\mathbf{x}": x[0],
            r"\boldsymbol{\epsilon}": epsilon[0],
            r"\mathbf{z}_t": Z[0],
            r"\mathbf{u}": velocity[0],
            r"\hat{\mathbf{u}}": estimate[0],
            r"\hat{\boldsymbol{\epsilon}}_t": prediction,
        }
    )
