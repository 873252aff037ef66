variational inference:
  synonyms: [VI]
  definition: >-
    Approximation of a posterior by the member of a simple family that has the greatest evidence
    lower bound, and so the least reverse KL divergence from the posterior.
variational family:
  definition: >-
    The set of distributions among which variational inference searches for an approximate
    posterior.
variational parameter:
  definition: >-
    A number that selects one member of a variational family, such as the mean of a Gaussian
    approximation. It is optimised, and is no part of the model.
mean-field approximation:
  definition: >-
    A variational approximation in which blocks of unknowns are independent. It usually
    underestimates their variances.
coordinate ascent variational inference:
  synonyms: [CAVI]
  definition: >-
    The algorithm that updates each factor of a mean-field approximation in turn, making it
    proportional to the exponential of the expected log joint density.
concentration parameter:
  definition: >-
    The pseudo-count of a symmetric Dirichlet distribution or a Dirichlet process. A small value
    favours weights that are concentrated on few components.
Bayesian Gaussian mixture:
  definition: >-
    A Gaussian mixture model with priors on its weights, means and covariances, which are inferred
    together with the labels.
variational Bayes EM:
  synonyms: [VBEM]
  definition: >-
    Coordinate ascent that alternates between a distribution over the latent variables and an
    independent distribution over the parameters.
automatic pruning:
  definition: >-
    The tendency of a variational mixture to empty the components that explain little, whose
    parameters then return to their prior.
merge move:
  definition: >-
    A step that adds together the responsibilities of two components of a mixture, and is kept if
    it raises the objective.
stick-breaking construction:
  definition: >-
    A way to draw infinitely many weights that sum to one. Each is a beta-distributed fraction of
    what the earlier weights have left.
Dirichlet process mixture:
  definition: >-
    A mixture with infinitely many components, whose weights come from the stick-breaking
    construction. A finite data set uses only finitely many of them.
black-box variational inference:
  definition: >-
    Variational inference by Monte Carlo gradients, which needs from the model only its log joint
    density and perhaps the gradient of that.
score-function estimator:
  synonyms: [REINFORCE]
  chapters: [28, 32]
  definition: >-
    An unbiased estimate of the gradient of an expectation, which multiplies the value at each draw
    by the gradient of the draw's log-density with respect to the parameters.
baseline (gradient estimation):
  chapters: [28]
  definition: >-
    A constant that is subtracted from the values in a score-function estimator, to lower its
    variance without changing its mean.
control variate:
  definition: >-
    A random quantity with mean zero that is subtracted from a Monte Carlo estimate to lower its
    variance.
reparameterisation trick:
  synonyms: [pathwise gradient]
  definition: >-
    Writing a draw as a differentiable function of the parameters and of noise with a fixed
    distribution, so that the gradient of an expectation is the expectation of a gradient.
Gaussian variational inference:
  definition: >-
    Variational inference over the Gaussian distributions, with a full or a diagonal covariance.
automatic differentiation variational inference:
  synonyms: [ADVI]
  definition: >-
    Gaussian variational inference by stochastic reparameterisation gradients, after constrained
    parameters have been transformed to the whole real line.
sample average approximation:
  definition: >-
    Replacement of an expectation by an average over draws that are then held fixed, so that a
    deterministic optimiser can be used.
antithetic variates:
  definition: >-
    Random draws that are used in pairs with opposite signs, so that the odd part of a function
    adds no error to its average.
