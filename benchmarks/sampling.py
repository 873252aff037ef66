"""Compare ``hmc`` with NumPyro's NUTS on the radon model: ``python -m benchmarks.sampling``.

Both sample the varying-intercept model of chapter 27 from its sufficient statistics, in double
precision, with their default adaptation and the same number of draws. Each runs twice in a new
process. The first run includes compilation, and the second does not. Neither includes imports. The
time of ``hmc`` includes its gradient checks and diagnostics, which NumPyro does not compute.
"""

import multiprocessing
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from importlib.util import find_spec
from time import perf_counter, process_time
from typing import Any, NamedTuple

import numpy as np

from mlcore import mcmc
from mlcore.datasets import load_radon

from . import memory

type Sampler = Callable[[int], Any]

COUNTY_COUNT = 85
DRAW_COUNT = 16_000
WARMUP_COUNT = 500
PRIOR_SD = 2.0  # of the mean intercept and the effect of the floor
PRIOR_RATE = 0.1  # of the exponential priors on the two precisions


class Run(NamedTuple):
    """One call of a sampler. The draws have shape (chains, draws, 89)."""

    seconds: float
    cpu_seconds: float
    peak_bytes: float
    draws: np.ndarray


class Cells(NamedTuple):
    """The sufficient statistics: a size and a mean for each pair of county and floor."""

    county: Any
    floor: Any
    size: Any
    mean: Any
    within_squares: float


def summarize_radon() -> Cells:
    """Group the homes by county and floor."""
    radon = load_radon()
    keys, index, count = np.unique(
        2 * radon["county"] + radon["floor"].astype(int), return_inverse=True, return_counts=True
    )
    mean = np.bincount(index, radon.y) / count
    return Cells(keys // 2, keys % 2, count, mean, float(np.sum((radon.y - mean[index]) ** 2)))


def build_mlcore_sampler(cells: Cells, chain_count: int = 16) -> Sampler:
    """Return a function of a seed that samples the intercepts, mu, beta, log tau and log sigma."""
    # The intercepts' deviations and the cells' weighted residuals are linear in the coefficients.
    alpha, (mu, beta) = np.split(np.eye(COUNTY_COUNT + 2), [COUNTY_COUNT])
    weights = np.sqrt(cells.size)
    A = np.r_[alpha - mu, weights[:, None] * (alpha[cells.county] + np.outer(cells.floor, beta))]
    A_transposed = A.T.copy()
    b = np.r_[np.zeros(COUNTY_COUNT), weights * cells.mean]
    groups = np.repeat(np.eye(2), [COUNTY_COUNT, len(weights)], axis=0)  # scaled by tau or sigma
    offsets = 2 * PRIOR_RATE + np.array([0, cells.within_squares])
    powers = 2.0 + np.array([COUNTY_COUNT, cells.size.sum()])
    prior_precision = (mu + beta) / PRIOR_SD**2

    def compute_log_posterior(theta: Any) -> tuple[Any, Any]:
        coefficients, log_scales = theta[:, :-2], theta[:, -2:]
        residual = coefficients @ A_transposed - b
        precisions = np.exp(-2 * log_scales)
        penalties = precisions * (residual**2 @ groups + offsets)
        shrinkage = prior_precision * coefficients
        log_p = (penalties.sum(axis=1) + np.vecdot(shrinkage, coefficients)) / -2
        gradient = (-precisions @ groups.T * residual) @ A - shrinkage
        return log_p - log_scales @ powers, np.concatenate([gradient, penalties - powers], axis=1)

    def sample(seed: int) -> Any:
        rng = np.random.default_rng(seed)
        start = rng.uniform(-2, 2, (chain_count, COUNTY_COUNT + 4))  # as NumPyro initialises
        draw_count = DRAW_COUNT // chain_count
        return mcmc.hmc(
            compute_log_posterior,
            start,
            draw_count,
            n_warmup=WARMUP_COUNT,
            random_state=rng,
            verbose=False,
        ).draws

    return sample


def build_numpyro_sampler(cells: Cells, chain_count: int = 4) -> Sampler:
    """Return the same function for NumPyro, whose chains run in parallel on separate devices."""
    import jax
    import numpyro
    from numpyro import distributions
    from numpyro.infer import MCMC, NUTS

    numpyro.enable_x64()
    numpyro.set_host_device_count(chain_count)

    def model() -> None:
        mu = numpyro.sample("mu", distributions.Normal(0, PRIOR_SD))
        beta = numpyro.sample("beta", distributions.Normal(0, PRIOR_SD))
        tau = numpyro.sample("tau_precision", distributions.Exponential(PRIOR_RATE)) ** -0.5
        sigma = numpyro.sample("sigma_precision", distributions.Exponential(PRIOR_RATE)) ** -0.5
        alpha = numpyro.sample("alpha", distributions.Normal(mu, tau).expand([COUNTY_COUNT]))
        mean = alpha[cells.county] + beta * cells.floor
        numpyro.sample("y", distributions.Normal(mean, sigma / np.sqrt(cells.size)), obs=cells.mean)
        within_count = np.sum(cells.size - 1)
        numpyro.factor(
            "within", -within_count * jax.numpy.log(sigma) - cells.within_squares / (2 * sigma**2)
        )

    # MCMC.run compiles again at every call. Mapping the whole run compiles it once.
    def run_chain(key: Any) -> Any:
        sampler = MCMC(
            NUTS(model),
            num_warmup=WARMUP_COUNT,
            num_samples=DRAW_COUNT // chain_count,
            progress_bar=False,
        )
        sampler.run(key)
        return sampler.get_samples()

    run_chains = jax.pmap(run_chain)

    def sample(seed: int) -> Any:
        draws = jax.device_get(run_chains(jax.random.split(jax.random.key(seed), chain_count)))
        log_scales = [-np.log(draws[f"{name}_precision"]) / 2 for name in ("tau", "sigma")]
        return np.dstack([draws["alpha"], draws["mu"], draws["beta"], *log_scales])

    return sample


def measure_run(sample: Sampler, seed: int) -> Run:
    """Time one call, and measure its memory where the system allows."""
    results = []

    def run_timed() -> None:
        start, cpu_start = perf_counter(), process_time()
        draws = sample(seed)
        results.append((perf_counter() - start, process_time() - cpu_start, draws))

    peak_bytes = np.nan
    if memory.AVAILABLE:
        peak_bytes = memory.measure_peak_bytes(run_timed)
    else:
        run_timed()
    seconds, cpu_seconds, draws = results[0]
    return Run(seconds, cpu_seconds, peak_bytes, draws)


def measure_sampler(build_sampler: Callable[..., Sampler]) -> list[Run]:
    """Return the first and the second run of a sampler."""
    sample = build_sampler(summarize_radon())
    return [measure_run(sample, seed) for seed in range(2)]


def compare_posteriors(ours: mcmc.Chains, theirs: mcmc.Chains) -> str:
    """Describe the largest differences between the means and between the standard deviations."""
    z = (ours.mean - theirs.mean) / np.hypot(ours.standard_error, theirs.standard_error)
    ratio = ours.pooled.std(axis=0) / theirs.pooled.std(axis=0)
    return (
        f"The {len(z)} posterior means differ by at most {np.abs(z).max():.1f} Monte Carlo "
        f"standard errors, and the standard deviations by at most {np.abs(ratio - 1).max():.1%}."
    )


def main() -> None:
    """Print the smallest effective sample size per second, and compare the two posteriors."""
    builders = {"mlcore": build_mlcore_sampler}
    if find_spec("numpyro"):
        builders["NumPyro"] = build_numpyro_sampler
    print("| Sampler | Run | Seconds | CPU seconds | Smallest bulk ESS | ESS per second ", end="")
    print("| Largest R-hat | Peak MB |\n|---|---|--:|--:|--:|--:|--:|--:|")
    posteriors, rates = [], []
    for name, build_sampler in builders.items():
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
            runs = pool.submit(measure_sampler, build_sampler).result()
        for label, run in zip(["first", "second"], runs, strict=True):
            chains = mcmc.Chains(run.draws, acceptance_rate=np.nan)
            size = chains.bulk_effective_sample_size.min()
            rates.append(size / run.seconds)
            print(
                f"| {name} | {label} | {run.seconds:.2f} | {run.cpu_seconds:.2f} | {size:,.0f} "
                f"| {rates[-1]:,.0f} | {chains.r_hat.max():.3f} | {run.peak_bytes / 1e6:.0f} |",
                flush=True,
            )
        posteriors.append(chains)
    if len(posteriors) == 2:
        print(
            f"\nmlcore has {rates[0] / rates[2]:.1f} times NumPyro's ESS per second with "
            f"compilation, and {rates[1] / rates[3]:.1f} times without."
        )
        print(compare_posteriors(*posteriors))


if __name__ == "__main__":
    main()
