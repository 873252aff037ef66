fully Bayesian prediction:
  synonyms: [fully Bayesian]
  definition: >-
    Prediction that averages over the posterior of the unknown parameters, with no point estimate
    plugged in.
negative log predictive density:
  synonyms: [NLPD]
  definition: >-
    The log loss for a real-valued target: minus the logarithm of the density that the predictive
    distribution gave to the outcome.
noise model:
  definition: >-
    The distribution assumed for a target about its prediction. Its negative log-density is the loss
    that maximum likelihood minimises.
least absolute deviations:
  synonyms: [LAD]
  definition: >-
    The method of choosing weights to minimise the sum of the absolute residuals. It is maximum
    likelihood under Laplace noise.
weighted median:
  definition: >-
    A value with at most half of the total weight strictly below it, and at most half strictly above
    it. It minimises the weighted sum of absolute differences.
robust regression:
  definition: >-
    Regression whose fit is little affected by a few outliers, usually because it assumes
    heavy-tailed noise.
Huber loss:
  definition: >-
    A loss that is quadratic for residuals up to a threshold and linear beyond it, with a continuous
    derivative.
penalised maximum likelihood:
  synonyms: [regularised maximum likelihood]
  definition: >-
    The method of maximising the log-likelihood minus a penalty on the parameters. When the penalty
    is minus the logarithm of a prior, it is MAP estimation.
Laplace prior:
  definition: >-
    A prior under which each weight has a Laplace distribution centred at zero. Its MAP estimate is
    that of $\ell_1$ regularisation.
identifiable model:
  synonyms: [identifiable, identifiability]
  definition: >-
    A model in which different values of the parameters always give different distributions of the
    data.
Bernstein-von Mises theorem:
  definition: >-
    The result that in a correct, regular model the posterior approaches a Gaussian about the
    maximum-likelihood estimate, with the inverse Fisher information as its covariance. The effect
    of the prior vanishes as the sample grows.
relative efficiency:
  definition: >-
    The ratio of the variances of two estimators. In large samples it is also the ratio of the
    sample sizes that they need for the same accuracy.
bias-variance decomposition:
  definition: >-
    The expression of a prediction's expected squared error as the sum of the irreducible error, its
    squared bias and its variance over training sets.
irreducible error:
  definition: >-
    The part of the expected squared error of a prediction that is due to noise in the target, and
    that no predictor can remove.
overconfident:
  chapters: [9, 12, 13]
  definition: >-
    The property of a predictive distribution that is too concentrated, so that its intervals or
    predicted classes are right less often than it claims.
learning curve:
  definition: >-
    A plot of a method's test performance against the size of its training set. The name is also
    used for a plot against training time.
multimodal distribution:
  synonyms: [multimodal]
  definition: >-
    A distribution whose density has more than one local maximum.
posterior inclusion probability:
  definition: >-
    The posterior probability that a feature is relevant. Under a spike-and-slab prior it is the
    probability that the feature's weight comes from the slab.
parametric model:
  definition: >-
    A model with a fixed number of parameters, however many examples there are.
non-parametric model:
  definition: >-
    A model whose complexity can grow with the data, such as nearest neighbours or a Gaussian
    process.
interpolation threshold:
  definition: >-
    The model size, or sample size, at which a model can only just fit its training set exactly.
double descent:
  definition: >-
    The pattern in which the test error of an unregularised model peaks at the interpolation
    threshold, and falls again as more parameters are added.
