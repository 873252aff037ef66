point estimate:
  definition: >-
    A single value that is reported for an unknown quantity, such as the mean, median or mode of its
    posterior.
reparameterisation:
  chapters: [8]
  definition: >-
    A one-to-one change of the variables by which a model's parameters are written. It preserves
    quantiles and maximum-likelihood estimates, but can move the mode of a density.
credible interval:
  definition: >-
    An interval that holds a stated share of the posterior probability of a parameter, given the
    observed data.
central interval:
  synonyms: [equal-tailed interval]
  definition: >-
    A credible interval that leaves equal probability in each tail, so that its ends are two
    quantiles.
highest posterior density region:
  synonyms: [HPD region, highest-density region, highest-density interval]
  definition: >-
    The set of parameter values at which the posterior density is at least some level. No smaller
    set holds as much probability.
unimodal:
  definition: >-
    A description of a density with one local maximum. A density with several is multimodal.
A/B test:
  definition: >-
    An experiment that assigns subjects at random to one of two treatments, to compare their rates
    of success.
Bayesian model selection:
  synonyms: [Bayesian model comparison]
  definition: >-
    The choice among models by their posterior probabilities, which are proportional to prior
    probability times evidence.
Bayesian model averaging:
  definition: >-
    A way to predict that weights each model's prediction by its posterior probability.
Bayesian Occam's razor:
  synonyms: [Occam's razor]
  definition: >-
    The tendency of the evidence to favour the simplest model that accounts for the data, because a
    flexible model spreads its probability over more data sets.
Bayes factor:
  definition: >-
    The ratio of the evidences of two models. It multiplies their prior odds to give their posterior
    odds.
uninformative prior:
  synonyms: [vague prior]
  definition: >-
    A prior that is chosen to have as little influence on the posterior as possible. It can still
    have a large influence on the evidence.
improper prior:
  definition: >-
    A non-negative function that is used as a prior although its integral is infinite. It may give a
    valid posterior, but leaves the evidence undefined.
Jeffreys prior:
  definition: >-
    The prior that is proportional to the square root of the Fisher information, or of its
    determinant. The rule gives the same prior in every parameterisation.
Bayesian information criterion:
  synonyms: [BIC]
  definition: >-
    An approximation to the log evidence: the maximised log-likelihood minus half the number of
    parameters times $\log N$. In this form higher is better; many texts multiply it by $-2$.
hyperprior:
  definition: >-
    A prior on the hyperparameters of another prior.
hierarchical model:
  synonyms: [multilevel model]
  definition: >-
    A model in which the parameters of related groups are drawn from a shared prior, whose
    hyperparameters are unknown too.
partial pooling:
  definition: >-
    The compromise between estimating each group separately and giving all one value, in which each
    group's estimate is shrunk towards a common mean.
empirical Bayes:
  synonyms: [type-II maximum likelihood, evidence approximation]
  definition: >-
    The estimation of hyperparameters by maximising the evidence, with the parameters integrated
    out. It ignores the uncertainty in the hyperparameters.
Markov chain Monte Carlo:
  synonyms: [MCMC]
  definition: >-
    A family of methods that sample a distribution by simulating a Markov chain for which it is the
    stationary distribution. Successive draws are dependent.
Metropolis-Hastings algorithm:
  definition: >-
    A Markov chain Monte Carlo method that draws a candidate from a proposal distribution and
    accepts it with a probability that ensures detailed balance. It needs the target density only up
    to a constant.
proposal distribution:
  definition: >-
    The distribution from which a sampling algorithm draws its candidates, before accepting,
    rejecting or weighting them.
random-walk Metropolis:
  definition: >-
    The Metropolis-Hastings algorithm with a proposal that adds symmetric noise to the present
    state.
detailed balance:
  definition: >-
    The condition that the flow of probability from one state to another equals the flow back. A
    chain that satisfies it is reversible, and has that distribution as a stationary one.
burn-in:
  synonyms: [warm-up]
  chapters: [8]
  definition: >-
    The first steps of a Markov chain, which are discarded because they still depend on the starting
    point. An adaptive sampler also uses them to tune its proposal.
mixing:
  chapters: [8]
  definition: >-
    The speed with which a Markov chain forgets its starting point and explores its stationary
    distribution.
trace plot:
  definition: >-
    A plot of a Markov chain's state against the step number, which shows its burn-in and how well
    it mixes.
acceptance rate:
  definition: >-
    The fraction of its proposals that a sampler accepts. For a random walk, a rate near zero or
    near one is a sign of poor mixing.
autocorrelation:
  definition: >-
    The correlation between the values of a sequence that are a given number of steps, the lag,
    apart.
integrated autocorrelation time:
  definition: >-
    One plus twice the sum of a stationary chain's autocorrelations at all positive lags. It is the
    number of steps that give one effective draw.
effective sample size:
  synonyms: [ESS]
  definition: >-
    The number of independent draws that would estimate a mean as accurately as a given set of
    dependent ones.
Monte Carlo standard error:
  synonyms: [MCSE]
  definition: >-
    The standard deviation of an estimate over repeated runs of a sampler. For a mean it is the
    standard deviation of the draws divided by the square root of their effective sample size.
thinning:
  chapters: [8]
  definition: >-
    The practice of keeping only every few states of a Markov chain. It saves memory and adds no
    information.
R-hat:
  synonyms: [potential scale reduction factor, Gelman–Rubin statistic]
  definition: >-
    A convergence diagnostic that compares the variance within Markov chains with that of all their
    draws together. It is near 1 if the chains agree.
