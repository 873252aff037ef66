"""Deep generative models: the variational autoencoder and the diffusion model."""

from .autoencoder import (
    GaussianSampling,
    draw_latent_log_weights,
    kl_to_standard_normal,
    negative_elbo,
)
from .ddpm import DiffusionModel
from .diffusion import (
    add_noise,
    append_noise_level,
    cosine_schedule,
    draw_denoising_examples,
    draw_path_log_weight,
    iterate_reverse_process,
    noise_to_score,
    predict_noise,
    reverse_mean,
    velocity_error,
)
from .vae import VariationalAutoencoder

__all__ = [
    "DiffusionModel",
    "GaussianSampling",
    "VariationalAutoencoder",
    "add_noise",
    "append_noise_level",
    "cosine_schedule",
    "draw_denoising_examples",
    "draw_latent_log_weights",
    "draw_path_log_weight",
    "iterate_reverse_process",
    "kl_to_standard_normal",
    "negative_elbo",
    "noise_to_score",
    "predict_noise",
    "reverse_mean",
    "velocity_error",
]
