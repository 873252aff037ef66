import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from mlcore.state_space import StateSpaceModel, particle_filter
from mlcore.state_space.particle import resample_systematic

Y = np.array([0.5, 1.7, np.nan, -0.4, 0.9])
EXACT = StateSpaceModel(0.8, 1, 1, 1, initial_covariance=1).filter(Y)
MODEL = {
    "sample_initial": lambda count, rng: rng.normal(size=count),
    "sample_transition": lambda z, rng: rng.normal(0.8 * z),
    "log_density": lambda y, z: -((y - z) ** 2 + np.log(2 * np.pi)) / 2,
}


def test_moments_match_the_kalman_filter():
    result = particle_filter(Y, **MODEL, n_particles=100_000, random_state=0)
    assert_allclose(result.means, EXACT.means[:, 0], atol=0.025)
    assert_allclose(result.variances, EXACT.covariances[:, 0, 0], rtol=0.04)


@pytest.mark.parametrize("threshold", [0, 0.5, 1])
def test_likelihood_is_unbiased_with_few_particles(threshold, rng):
    options = {"n_particles": 5, "resample_threshold": threshold, "random_state": rng}
    estimates = [particle_filter(Y, **MODEL, **options).log_likelihood for _ in range(600)]
    ratios = np.exp(np.array(estimates) - EXACT.log_likelihood)
    assert abs(ratios.mean() - 1) < 4 * ratios.std() / np.sqrt(600)


def test_systematic_resampling_rounds_each_expected_count(rng):
    for weights in rng.dirichlet(np.full(9, 0.3), 50):
        counts = np.bincount(resample_systematic(weights, rng), minlength=9)
        assert (abs(counts - 9 * weights) < 1).all()


def test_vector_states_and_seed():
    model = MODEL | {
        "sample_initial": lambda count, rng: rng.normal(size=(count, 3)),
        "log_density": lambda y, z: -((y - z[:, 0]) ** 2) / 2,
    }
    first, second = (particle_filter(Y, **model, random_state=1) for _ in range(2))
    assert first.means.shape == (5, 3)
    assert_array_equal(first.means, second.means)


def test_degeneracy_warns():
    with pytest.warns(UserWarning, match="effective sample size fell to 1.0 at row 1"):
        particle_filter([0, 1e4], **MODEL, random_state=0)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"log_density": lambda y, z: 0 * z - np.inf}, "largest log weight at row 0 is -inf"),
        ({"log_density": lambda y, z: z[:, None]}, "log_density must return shape"),
        ({"sample_transition": lambda z, rng: z[1:]}, "sample_transition must return"),
        ({"n_particles": 0}, "n_particles"),
        ({"resample_threshold": 2}, "resample_threshold"),
    ],
)
def test_invalid_input_is_named(change, message):
    with pytest.raises(ValueError, match=message):
        particle_filter(Y, **(MODEL | change))
