linear Gaussian state-space model:
  synonyms: [linear dynamical system]
  definition: >-
    A model of a time series in which a hidden state vector is a linear function of the one before,
    and each observation is a linear function of the state, both with Gaussian noise.
transition noise:
  definition: >-
    The random change that is added to the state of a state-space model at each step.
observation noise:
  chapters: [31]
  definition: >-
    The random error that is added to a function of the state to give an observation.
observation matrix:
  chapters: [31]
  definition: >-
    The matrix that maps the state of a linear state-space model to the mean of its observation.
random walk:
  chapters: [31]
  definition: >-
    A sequence in which each value is the one before plus an independent random step.
local level model:
  definition: >-
    A state-space model in which a level takes a random walk and is observed with noise.
Kalman filter:
  definition: >-
    A recursion for the mean and covariance of the state of a linear Gaussian state-space model,
    given the observations so far. It alternates a prediction and an update.
Kalman gain:
  definition: >-
    The matrix by which the Kalman filter multiplies an innovation to correct its estimate of the
    state.
sequential update:
  chapters: [31]
  definition: >-
    An update of the Kalman filter by one entry of an observation at a time, which needs no matrix
    inverse. The entries must have independent noise.
diffuse prior:
  chapters: [31]
  definition: >-
    A flat, improper prior on the first state of a state-space model, which leaves it to be
    determined by the first observations.
observable model:
  synonyms: [observable]
  chapters: [31]
  definition: >-
    A state-space model in which every direction of the state affects some observation, at once or
    later.
prediction error decomposition:
  definition: >-
    The log-likelihood of a time series, written as the sum of the log densities of its one-step
    prediction errors.
signal-to-noise ratio:
  chapters: [31]
  definition: >-
    In the local level model, the variance of the transition noise divided by that of the
    observation noise.
Rauch-Tung-Striebel smoother:
  synonyms: [RTS smoother]
  definition: >-
    A backward recursion that turns the results of the Kalman filter into the distribution of each
    state given the whole series.
modified Bryson-Frazier smoother:
  definition: >-
    A form of the Kalman smoother that carries a vector and a matrix backwards, and never inverts a
    covariance of the state.
local linear trend:
  definition: >-
    A state-space model with a level and a slope. The slope is added to the level at each step, and
    both may receive noise.
seasonal component:
  chapters: [31]
  definition: >-
    A part of a time series that repeats with a fixed period, exactly or up to noise.
structural time series model:
  definition: >-
    A state-space model that writes a series as a sum of interpretable parts, such as a trend, a
    season and noise.
particle:
  chapters: [31]
  definition: >-
    One of the weighted draws by which a particle filter represents the distribution of a state.
sequential importance sampling:
  definition: >-
    Importance sampling of whole paths, in which each path is extended and its weight is updated one
    time step at a time.
resampling (particle filter):
  chapters: [31]
  definition: >-
    The replacement of weighted particles by equally weighted copies, made in proportion to the
    weights.
bootstrap particle filter:
  synonyms: [particle filter]
  definition: >-
    A Monte Carlo filter that moves particles by simulating the transition, weights them by the
    likelihood of each observation, and resamples them.
sequential Monte Carlo:
  definition: >-
    The family of methods that follow a sequence of distributions with weighted draws, by
    reweighting, resampling and moving them.
systematic resampling:
  definition: >-
    A way of resampling that lays the weights end to end and selects the particles under equally
    spaced points with one random offset.
square-root filter:
  definition: >-
    A form of the Kalman filter that updates a factor of the covariance, to reduce rounding error.
autoregressive model:
  chapters: [31]
  definition: >-
    A model of a time series in which each value is a linear function of a fixed number of earlier
    values, plus noise.
Riccati equation:
  definition: >-
    The recursion that the covariance of the Kalman filter follows, which does not depend on the
    observed values.
steady state:
  chapters: [31]
  definition: >-
    The limit in which the covariance and the gain of a Kalman filter no longer change from step to
    step.
exponential smoothing:
  definition: >-
    An average of past observations whose weights decay geometrically with age. It is the steady-
    state Kalman filter of the local level model.
