"""State-space models: the Kalman filter and smoother, maximum likelihood, the particle filter."""

__lazy_modules__ = ["mlcore.state_space.kalman"]

from . import inference, learning, particle
from .kalman import (
    eliminate_diffuse_direction,
    filter_forward,
    predict_state,
    smooth_moments,
    update_backward,
    update_state,
)
from .model import Forecast, Simulation, StateEstimates, StateSpaceModel
from .particle import ParticleEstimates, particle_filter

__all__ = [
    "Forecast",
    "ParticleEstimates",
    "Simulation",
    "StateEstimates",
    "StateSpaceModel",
    "eliminate_diffuse_direction",
    "filter_forward",
    "inference",
    "learning",
    "particle",
    "particle_filter",
    "predict_state",
    "smooth_moments",
    "update_backward",
    "update_state",
]
