exponential family:
  definition: >-
    A set of distributions of the form $h(x)\exp(\boldsymbol{\eta}^\top\mathbf{t}(x) - A(\boldsymbol{\eta}))$, in which the data meet the
    parameters only through an inner product. The Bernoulli, Poisson, gamma and Gaussian distributions are examples.
natural parameter:
  synonyms: [canonical parameter]
  definition: >-
    A parameter that multiplies a sufficient statistic in the exponent of an exponential family, such as the log odds of a Bernoulli distribution.
natural parameter space:
  definition: >-
    The set of natural parameters for which an exponential family's partition function is finite. It is convex.
base measure:
  definition: >-
    The factor $h(x)$ of an exponential family's density, which does not depend on the parameters. For the Poisson distribution it is $1/x!$.
partition function:
  definition: >-
    The integral or sum of an unnormalised density, as a function of its parameters. Dividing by it makes the total probability one.
log-partition function:
  synonyms: [cumulant function, log normaliser]
  definition: >-
    The logarithm $A(\boldsymbol{\eta})$ of the partition function. In an exponential family it is convex, and its gradient and Hessian are the
    mean and covariance of the sufficient statistics.
cumulant:
  definition: >-
    A derivative at zero of $\log\mathbb{E}[e^{sx}]$ with respect to $s$. The first two cumulants are the mean and the variance.
digamma function:
  definition: >-
    The derivative $\psi$ of the logarithm of the gamma function.
minimal representation:
  definition: >-
    A way of writing an exponential family in which no non-zero linear combination of the sufficient statistics is constant. Different natural
    parameters then give different distributions. Any other representation is called overcomplete.
mean parameter:
  synonyms: [moment parameter]
  definition: >-
    The expected value of a sufficient statistic of an exponential family. In a minimal representation the mean parameters identify a member.
moment matching:
  definition: >-
    The choice of parameters that makes the expected values of some statistics equal to their averages in the data. In an exponential family,
    matching the sufficient statistics is maximum likelihood.
maximum entropy:
  chapters: [14]
  definition: >-
    The principle of choosing, among all distributions with some given expectations, the one with the greatest entropy. It leads to an exponential
    family whose sufficient statistics are the quantities with those expectations.
generalised linear model:
  synonyms: [GLM]
  definition: >-
    A regression model in which the target has a distribution from an exponential dispersion family, and its mean is a fixed monotone function of a
    weighted sum of the features. Linear, logistic and Poisson regression are examples.
linear predictor:
  chapters: [14]
  definition: >-
    The weighted sum of the features in a generalised linear model, with any intercept and offset.
exponential dispersion family:
  definition: >-
    A set of distributions of the form $h(y, \phi)\exp((y\eta - A(\eta))/\phi)$, in which $\eta$ sets the mean and $\phi$ scales the variance.
dispersion parameter:
  definition: >-
    The factor $\phi$, shared by all observations, that scales the variance of the target in a generalised linear model. For a Gaussian it is the
    variance of the noise, and for the Bernoulli and Poisson it is 1.
variance function:
  chapters: [14]
  definition: >-
    The function $V(\mu)$ that gives the variance of a generalised linear model's target from its mean, up to the dispersion parameter.
link function:
  definition: >-
    The function that carries the mean of a generalised linear model's target to the linear predictor. Its inverse is the mean function.
canonical link:
  definition: >-
    The link function that makes the linear predictor equal to the natural parameter, such as the log odds for a Bernoulli target or the logarithm
    for a Poisson target.
Poisson regression:
  definition: >-
    The generalised linear model for counts in which the target is Poisson, and the logarithm of its mean is linear in the features.
Fisher scoring:
  definition: >-
    A variant of Newton's method for maximum likelihood that uses the Fisher information in place of the negative Hessian. For a generalised linear
    model with its canonical link, the two methods are the same.
offset:
  chapters: [14]
  definition: >-
    A known term of a linear predictor, whose weight is fixed at 1. In a regression of counts it is usually the logarithm of the exposure, the time
    or size over which each count was collected.
saturated model:
  definition: >-
    The model that sets the mean of every observation equal to its own target, and so has the greatest likelihood that the family permits.
deviance:
  definition: >-
    Twice the amount by which a model's log-likelihood falls short of the saturated model's, at a dispersion parameter of 1. It generalises the
    residual sum of squares.
Pearson residual:
  definition: >-
    The difference between a target and its fitted mean, divided by the square root of the variance function. The sum of their squares, over the
    residual degrees of freedom, estimates the dispersion parameter.
Akaike's information criterion:
  synonyms: [AIC]
  definition: >-
    A criterion for comparing models: twice the number of estimated parameters minus twice the maximised log-likelihood. Lower is better.
overdispersion:
  definition: >-
    More variance in counts than a model permits. For a Poisson model it is a variance greater than the mean, and the opposite is underdispersion.
quasi-likelihood:
  definition: >-
    A method of estimation that specifies only the mean of the target and its variance up to a factor, with no full distribution. The quasi-Poisson
    model takes the variance to be proportional to the mean.
sandwich estimator:
  synonyms: [robust standard error]
  definition: >-
    An estimate of the covariance of fitted parameters that stays valid in large samples when the model's variances are wrong. It puts the
    empirical covariance of the gradient between two inverse Hessians.
cluster-robust standard error:
  synonyms: [clustered standard error]
  definition: >-
    A standard error from a sandwich estimator that adds the gradients within each cluster of observations before squaring them. It allows any
    correlation within clusters, and needs many independent ones.
prediction interval:
  definition: >-
    A range that should hold a new observation with a stated probability. Unlike a confidence interval for a parameter, it includes the noise of
    that observation, and does not shrink to a point as the data grow.
negative binomial distribution:
  synonyms: [gamma-Poisson mixture]
  definition: >-
    The distribution of a Poisson count whose rate is drawn from a gamma distribution. With mean $\mu$ and dispersion $\kappa$, its variance is
    $\mu + \kappa\mu^2$.
negative binomial regression:
  definition: >-
    A model for overdispersed counts in which the target is negative binomial, and the logarithm of its mean is linear in the features.
orthogonal parameters:
  definition: >-
    Two parameters whose joint entry in the Fisher information matrix is zero. If one set of parameters is orthogonal to all the others, estimating
    the others adds nothing to its variance in large samples.
zero-inflated model:
  definition: >-
    A mixture model for counts with many zeros, in which an observation is either a certain zero or a draw from a distribution of counts.
