varying-intercept model:
  synonyms: [random-intercept model]
  definition: >-
    A hierarchical regression in which each group has its own intercept, drawn from a common
    distribution whose parameters are also learnt.
unnormalised density:
  definition: >-
    A non-negative function that is proportional to a density, such as a likelihood times a prior.
Monte Carlo error:
  definition: >-
    The difference between an average over random draws and the expectation that it estimates.
rejection sampling:
  definition: >-
    A method of sampling that draws from a convenient distribution and discards some draws, so that
    the rest follow the target. In a Bayesian network, it discards the ancestral samples that
    disagree with the evidence.
envelope:
  chapters: [27]
  definition: >-
    In rejection sampling, a multiple of the proposal density that is nowhere below the
    unnormalised target density.
importance sampling:
  definition: >-
    A method of estimating an expectation with draws from another distribution, each weighted by the
    ratio of its densities under the target and under that distribution.
importance weight:
  definition: >-
    The ratio of the target density, which may be unnormalised, to the proposal density at a draw.
self-normalised importance sampling:
  definition: >-
    The form of importance sampling that divides the weights by their sum, and so does not need the
    normaliser of the target.
Pareto shape:
  chapters: [27]
  definition: >-
    A measure $k$ of how heavy the tail of the importance weights is: the probability of exceeding
    $t$ falls like $t^{-1/k}$. The variance is infinite if $k$ is above a half.
full conditional:
  definition: >-
    The distribution of one variable, or block of variables, given all the others and the data.
Gibbs sampling:
  synonyms: [Gibbs sampler]
  definition: >-
    A Markov chain Monte Carlo method that updates one variable or block at a time, by drawing it
    from its distribution given all the others.
typical set:
  chapters: [27, 28]
  definition: >-
    The region that holds nearly all the probability of a distribution. In many dimensions it is a
    thin shell, which does not contain the mode.
Hamiltonian Monte Carlo:
  synonyms: [HMC, hybrid Monte Carlo]
  definition: >-
    A Markov chain Monte Carlo method that gives the parameters a random momentum, simulates their
    motion with the gradient of the log density, and accepts or rejects the end of the trajectory.
momentum (Hamiltonian Monte Carlo):
  chapters: [27]
  definition: >-
    An auxiliary Gaussian vector, drawn afresh for each transition, that sets the initial velocity
    of the parameters.
Hamiltonian:
  chapters: [27]
  definition: >-
    The total energy of a position and a momentum: minus the log density of the position, plus the
    kinetic energy.
Hamilton's equations:
  definition: >-
    The differential equations of motion for a position and a momentum. They conserve the
    Hamiltonian and preserve volume.
leapfrog integrator:
  definition: >-
    A method of simulating Hamilton's equations that alternates updates of momentum and position.
    It is exactly reversible and preserves volume, at any step size.
energy error:
  definition: >-
    The change in the Hamiltonian along a simulated trajectory, which determines its probability of
    acceptance.
divergence (Hamiltonian Monte Carlo):
  chapters: [27]
  definition: >-
    A trajectory whose energy error explodes, because it entered a region too narrow for the step
    size. It is a warning that the draws may be biased.
mass matrix:
  definition: >-
    The covariance of the momentum in Hamiltonian Monte Carlo. For a Gaussian target the best choice
    is the inverse of the target's covariance.
integration time:
  synonyms: [trajectory length]
  chapters: [27]
  definition: >-
    The step size times the number of leapfrog steps in one transition of Hamiltonian Monte Carlo.
no-U-turn sampler:
  synonyms: [NUTS]
  definition: >-
    A form of Hamiltonian Monte Carlo that extends each trajectory until it starts to turn back, and
    so needs no fixed integration time.
prior predictive check:
  definition: >-
    A test of a model that simulates data with parameters drawn from the prior, and asks whether
    they are plausible.
posterior predictive check:
  definition: >-
    A test of a model that simulates data with parameters drawn from the posterior, and compares
    them with the real data.
posterior predictive p-value:
  definition: >-
    The fraction of data sets simulated from the posterior in which a statistic is at least as
    extreme as in the real data.
simulation-based calibration:
  synonyms: [SBC]
  definition: >-
    A test of a sampler on data simulated from its own model. The rank of each true parameter among
    the posterior draws should be uniformly distributed.
funnel:
  chapters: [27, 28]
  definition: >-
    The shape of a hierarchical posterior in which the group effects are confined ever more tightly
    as their standard deviation falls.
non-centred parameterisation:
  definition: >-
    A form of a hierarchical model whose parameters are standardised effects, which are independent
    of the hyperparameters under the prior.
Metropolis-adjusted Langevin algorithm:
  synonyms: [MALA]
  definition: >-
    A Metropolis-Hastings method whose proposal is a step of gradient ascent plus Gaussian noise. It
    is Hamiltonian Monte Carlo with one leapfrog step.
