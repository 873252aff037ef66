from functools import cache
from itertools import product

import numpy as np
from formulas.evaluator import Derived, Each, evaluates
from scipy import sparse, special, stats

from mlcore.topics import LatentDirichletAllocation, completion_perplexity, gibbs, updates
from mlcore.topics.mean_field import MeanField, compute_word_weights
from mlcore.variational import dirichlet_kl_divergence

# There are as many topics as words, so that one vector of ones serves both priors.
N, K, V, T = 2, 3, 3, 5
ALPHA, ETA = 0.7, 0.4
X = np.array([[2.0, 1, 0], [1, 0, 1]])
COUNTS = sparse.csr_array(X)
TOKENS = gibbs.expand_tokens(COUNTS)
ASSIGNMENTS = np.array(list(product(range(K), repeat=T)))
Z = np.array([0, 2, 0, 0, 1])
SYMBOLS = {"K": K, "V": V, r"\alpha": ALPHA, r"\eta": ETA, r"\mathbf{1}": np.ones(K)}
SYMBOLS |= {"i": range(1, N + 1)} | dict.fromkeys("kluv", range(1, K + 1))


def compute_joint(z, kept=slice(None), topic_prior=ETA):
    """Return p(w, z) for the kept tokens, as a product of posterior predictive probabilities."""
    n, m = np.full((N, K), ALPHA), np.full((K, V), topic_prior)
    p = 1.0
    for i, v, k in zip(TOKENS.d[kept], TOKENS.w[kept], z[kept], strict=True):
        p *= n[i, k] / n[i].sum() * m[k, v] / m[k].sum()
        n[i, k] += 1
        m[k, v] += 1
    return p


@cache
def enumerate_joints():
    return np.array([compute_joint(z) for z in ASSIGNMENTS])


def bind_counts(z):
    n, m = gibbs.count_assignments(TOKENS, z, K)
    vectors = {r"\mathbf{n}_i": n, r"\mathbf{m}_k": m.T}
    return SYMBOLS | vectors | {"n_{ik}": n, "m_{vk}": m, "m_k": m.sum(axis=0)}


def compute_likelihood(theta, beta):
    return np.prod(theta[TOKENS.d, Z] * beta[Z, TOKENS.w])


@evaluates("prop-lda-cooccurrence", "proof:prop-lda-cooccurrence")
def test_cooccurrence(formulas, rng):
    beta, theta = rng.dirichlet(np.ones(V), K), rng.dirichlet(np.ones(K), N)
    prior = stats.dirichlet(np.full(K, ALPHA))
    second_moment = prior.cov() + np.outer(prior.mean(), prior.mean())
    formulas.verify(
        SYMBOLS
        | {
            r"\beta_{kv}": beta,
            r"\theta_{ik}": theta,
            "p_{iv}": [np.average(beta, axis=0, weights=row) for row in theta],
            "P_{uv}": beta.T @ second_moment @ beta,
        }
    )


@evaluates("thm-lda-collapsed-joint", "proof:thm-lda-collapsed-joint")
def test_collapsed_joint(formulas, rng):
    beta, theta = rng.dirichlet(np.ones(V), K), rng.dirichlet(np.ones(K), N)
    log_joint = gibbs.collapsed_log_joint(*gibbs.count_assignments(TOKENS, Z, K), ALPHA, ETA)
    symbols = bind_counts(Z) | {
        "B": lambda alpha: special.gamma(alpha).prod() / special.gamma(alpha.sum()),
        r"\beta_{kv}": beta,
        r"\theta_{ik}": theta,
        r"p(\mathbf{w}, \mathbf{z} \mid \boldsymbol{\theta}, \boldsymbol{\beta})": (
            compute_likelihood(theta, beta)
        ),
    }
    for joint in (np.exp(log_joint), compute_joint(Z)):
        formulas.verify(symbols | {r"p(\mathbf{w}, \mathbf{z})": joint})


@evaluates("thm-lda-gibbs", "proof:thm-lda-gibbs")
def test_full_conditional(formulas):
    others = gibbs.Tokens(TOKENS.d[1:], TOKENS.w[1:], X.shape)  # all but the first token
    n, m = gibbs.count_assignments(others, Z[1:], K)
    joints = np.array([compute_joint(np.r_[k, Z[1:]]) for k in range(K)])
    symbols = {key: value for key, value in SYMBOLS.items() if key not in ("i", "v")} | {
        "L_i": X[0].sum(),
        "n'_{ik}": n[0],
        "m'_{vk}": m[0],
        "m'_k": m.sum(axis=0),
        r"p(z_t = k \mid \mathbf{z}_{-t}, \mathbf{w})": joints / joints.sum(),
        r"p(\mathbf{w}_{-t}, \mathbf{z}_{-t})": compute_joint(Z, slice(1, None)),
    }
    formulas.verify(symbols, only=["thm-lda-gibbs"], omit=["L_i"])
    for k in range(K):
        joint = {"k": range(k + 1, k + 2), r"p(\mathbf{w}, \mathbf{z})": joints[k]}
        counts = {"n'_{ik}": n[0, k:], "m'_{vk}": m[0, k:], "m'_k": m.sum(axis=0)[k:]}
        formulas.verify(symbols | joint | counts, only=["L_i"])


@evaluates("prop-lda-topic-mean")
def test_topic_mean(formulas):
    def estimate_topics(z):
        lam, _ = gibbs.average_sweeps([gibbs.count_assignments(TOKENS, z, K)], 1, ALPHA, ETA)
        return lam, lam / lam.sum(axis=1, keepdims=True)

    lam, means = estimate_topics(Z)
    all_means = [estimate_topics(z)[1] for z in ASSIGNMENTS]
    formulas.verify(
        bind_counts(Z)
        | {
            r"\boldsymbol{\lambda}_k": lam,
            r"\mathbb{E}[\beta_{kv} \mid \mathbf{w}, \mathbf{z}]": means,
            r"\mathbb{E}[\beta_{kv} \mid \mathbf{w}]": np.average(all_means, 0, enumerate_joints()),
        },
        values={r"\eta\mathbf{1}": r"\boldsymbol{\lambda}_k"},
    )


def bind_factors(gamma, lam):
    a = np.array([updates.compute_topic_weights(row) for row in gamma])
    weights = compute_word_weights(lam)
    b = weights.b * np.exp(weights.log_scale)[:, None]
    return SYMBOLS | {
        r"\psi": special.digamma,
        "x_{iv}": X,
        r"\gamma_{ik}": gamma,
        r"\lambda_{kv}": lam,
        r"\boldsymbol{\gamma}_i": gamma,
        r"\boldsymbol{\lambda}_k": lam,
        "a_{ik}": a,
        "b_{vk}": b,
        "r_{ivk}": special.softmax(np.log(a[:, None] * b), axis=2),
        r"\operatorname{Dir}": lambda alpha: alpha,
        r"\operatorname{KL}": dirichlet_kl_divergence,
    }


@evaluates("thm-lda-mean-field")
def test_mean_field_updates(formulas, rng):
    gamma, lam = rng.gamma(3, size=(N, K)), rng.gamma(3, size=(K, V))
    symbols = bind_factors(gamma, lam)
    formulas.verify(symbols, omit=["x_{iv}"])
    new_gamma, _ = MeanField(COUNTS, ALPHA, ETA, max_iter=1).e_step((gamma, lam))[1]
    steps = MeanField(COUNTS, ALPHA, ETA, max_iter=0)
    _, new_lam = steps.m_step(steps.e_step((gamma, lam))[1])
    updated = {r"\gamma_{ik}": new_gamma, r"\lambda_{kv}": new_lam}
    formulas.verify(symbols | updated, only=["x_{iv}"])


@evaluates("proof:thm-lda-mean-field")
def test_joint_density(formulas, rng):
    thetas, betas = rng.dirichlet(np.ones(K), (4, N)), rng.dirichlet(np.ones(V), (4, K))
    densities = [
        compute_likelihood(theta, beta)
        * stats.dirichlet.pdf(theta.T, [ALPHA] * K).prod()
        * stats.dirichlet.pdf(beta.T, [ETA] * V).prod()
        for theta, beta in zip(thetas, betas, strict=True)
    ]
    formulas.verify(
        bind_counts(Z)
        | {
            "s": Each(range(4)),
            r"\theta_{ik}": Derived(lambda s, i, k: thetas[s, i - 1, k - 1], "s", "i", "k"),
            r"\beta_{kv}": Derived(lambda s, k, v: betas[s, k - 1, v - 1], "s", "k", "v"),
            r"p(\mathbf{w}, \mathbf{z}, \boldsymbol{\theta}, \boldsymbol{\beta})": Derived(
                lambda s: densities[s], "s"
            ),
        }
    )


@evaluates("prop-lda-elbo", "proof:prop-lda-elbo")
def test_elbo(formulas, rng):
    lam = rng.gamma(3, size=(K, V))
    elbo, (gamma, _) = MeanField(COUNTS, ALPHA, ETA).e_step((np.ones((N, K)), lam))
    evidence = {r"\mathcal{B}": elbo, r"p(\mathbf{w})": enumerate_joints().sum()}
    formulas.verify(bind_factors(gamma, lam) | evidence, define=["Z_{iv} ="])


@cache
def fit_model():
    priors = {"doc_topic_prior": ALPHA, "topic_word_prior": ETA}
    return LatentDirichletAllocation(K, **priors, random_state=0).fit([[6, 1, 0], [0, 2, 5]])


@evaluates("prop-document-completion", "proof:prop-document-completion")
def test_document_completion(formulas, rng):
    model, p, lengths = fit_model(), rng.dirichlet(np.ones(V), N), [2, 1]
    predictions = model.transform(X) @ special.softmax(np.log(model.components_), axis=1)
    expected_loss = 0.0
    for words in product(range(V), repeat=3):  # every outcome of the three held-out tokens
        h = sparse.coo_array((np.ones(3), ([0, 0, 1], words)), (N, V)).toarray()
        loss = np.log(completion_perplexity(model, X, h))
        expected_loss += p[[0, 0, 1], words].prod() * loss
    formulas.verify(
        SYMBOLS
        | {
            "M": sum(lengths),
            "M_i": lengths,
            "h_{iv}": h,
            "p_{iv}": p,
            "p_i": p,
            r"\hat p_{iv}": predictions,
            r"\hat p_i": predictions,
            r"\ell": loss,
            r"\mathbb{E}[\ell]": expected_loss,
            "H": stats.entropy,
            r"\operatorname{KL}": stats.entropy,
        }
    )


@evaluates("prop-lda-test-bound", "proof:prop-lda-test-bound")
def test_elbo_of_a_test_set(formulas):
    model = fit_model()
    lam = model.components_
    predictive = sum(compute_joint(z, topic_prior=lam) for z in ASSIGNMENTS)
    symbols = bind_factors(model.transform(X, normalize=False), lam)
    symbols |= {"T": T, r"\mathcal{B}": model.score(X), r"p_q(\mathbf{w})": predictive}
    definitions = ["Z_{iv} =", r"\mathcal{B}_i =", "R ="]
    formulas.verify(symbols, define=definitions)

    # With one topic that is almost known, the bound is attained up to terms of order 1 / lam.
    model = LatentDirichletAllocation(1, topic_word_prior=ETA).fit([[3e6, 1e6, 2e6]])
    lam = model.components_
    predictive = np.prod((lam[0] / lam.sum()) ** X)
    divergence = dirichlet_kl_divergence(lam[0], np.full(V, ETA))
    score = model.score(X)
    symbols = {"T": T, "R": divergence, r"\mathcal{B}": score, r"p_q(\mathbf{w})": predictive}
    formulas.verify(symbols, only=[r"\ge"], is_tight=True, rtol=1e-5)
