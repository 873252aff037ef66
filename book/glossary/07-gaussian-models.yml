multivariate Gaussian:
  synonyms: [multivariate normal, MVN]
  definition: >-
    The distribution of an affine transformation of independent standard Gaussian variables. It is
    specified by a mean vector and a covariance matrix, and its marginals and conditionals are
    Gaussian too.
precision matrix:
  definition: >-
    The inverse of a covariance matrix. In a Gaussian, a zero entry means that two coordinates are
    independent given all the others.
Mahalanobis distance:
  definition: >-
    A distance from the mean that is measured in standard deviations and allows for correlations. It
    is the Euclidean length of the deviation after whitening, and is constant on the contours of a
    Gaussian.
diagonal covariance:
  definition: >-
    A covariance matrix that is zero off its diagonal. In a Gaussian it makes the coordinates
    independent.
isotropic covariance:
  synonyms: [spherical covariance]
  definition: >-
    A covariance matrix that is a multiple of the identity, so that the variance is the same in
    every direction.
full covariance:
  definition: >-
    A covariance matrix with no restriction beyond being symmetric and positive definite. With $D$
    features it has $D(D + 1)/2$ free parameters.
Cholesky factor:
  definition: >-
    The lower triangular matrix with a positive diagonal that, multiplied by its transpose, gives a
    given positive definite matrix. It is used to solve equations, find determinants and draw from
    Gaussians.
sample covariance:
  definition: >-
    The average outer product of the observations' deviations from their sample mean. With the
    divisor $N$ it is the maximum-likelihood estimate of a Gaussian's covariance.
scatter matrix:
  definition: >-
    The sum of the outer products of the observations' deviations from their mean, which is $N$
    times the sample covariance.
anomaly detection:
  synonyms: [outlier detection]
  definition: >-
    The task of finding observations that are unlike the rest, for example those to which a fitted
    model gives a very low density.
jointly Gaussian:
  definition: >-
    A description of variables that together have a multivariate Gaussian distribution. It is
    stronger than each being Gaussian, and makes uncorrelated variables independent.
Schur complement:
  definition: >-
    The matrix that remains of one diagonal block when the other is eliminated from a partitioned
    matrix. In a Gaussian it is the covariance of one part once the other has been observed.
linear Gaussian system:
  synonyms: [linear Gaussian model]
  definition: >-
    A model in which an unknown vector has a Gaussian prior and is measured through a linear map
    with independent Gaussian noise. The posterior and the marginal distribution of the measurement
    are Gaussian.
completing the square:
  definition: >-
    A technique for recognising a Gaussian by matching the quadratic and linear terms of a
    log-density to those of a Gaussian with unknown mean and covariance.
information form:
  synonyms: [canonical parameterisation]
  definition: >-
    A description of a Gaussian by its precision matrix and the product of that matrix with the
    mean. In this form, each independent linear measurement adds a term to both.
innovation:
  chapters: [7, 31]
  definition: >-
    The difference between a measurement and its expected value before it was made. The posterior
    mean moves from the prior mean by a gain matrix times the innovation.
sensor fusion:
  definition: >-
    The combination of several noisy measurements of one unknown into a single posterior, in which
    each is weighted by its precision.
Gaussian discriminant analysis:
  synonyms: [GDA]
  definition: >-
    A generative classifier whose class-conditional densities are Gaussian.
discriminant function:
  definition: >-
    A function that gives one class a score for each input. The classifier predicts the class whose
    score is highest.
quadratic discriminant analysis:
  synonyms: [QDA]
  definition: >-
    A generative classifier in which each class is a Gaussian with its own covariance matrix. Its
    decision boundaries are quadratic.
linear discriminant analysis:
  synonyms: [LDA]
  chapters: [7, 9, 12, 18, 26]
  definition: >-
    A generative classifier in which the classes are Gaussians with one shared covariance matrix.
    Its class probabilities are a softmax of linear scores, so its decision boundaries are
    hyperplanes.
tied covariance:
  definition: >-
    One covariance matrix that is shared by all the classes or components of a model.
pooled covariance:
  synonyms: [within-class covariance]
  definition: >-
    The average of the classes' sample covariances, weighted by the sizes of the classes. It is the
    maximum-likelihood estimate of a tied covariance.
Gaussian naive Bayes:
  definition: >-
    A generative classifier in which each class is a Gaussian with its own diagonal covariance, so
    that the features are independent within a class.
diagonal LDA:
  definition: >-
    A generative classifier in which the classes are Gaussians with one shared diagonal covariance.
between-class covariance:
  definition: >-
    The covariance of the class means, each weighted by the probability of its class.
Fisher's linear discriminant:
  definition: >-
    The direction along which the ratio of between-class to within-class variance, the Fisher
    criterion, is greatest.
generalised eigenvalue problem:
  definition: >-
    The problem of finding vectors that two given matrices send to multiples of each other. The
    multiples are the generalised eigenvalues.
nearest centroid classifier:
  definition: >-
    A classifier that predicts the class whose mean is nearest to the input.
shrinkage:
  definition: >-
    The movement of an estimate towards a fixed or shared value, which accepts some bias in return
    for less variance.
regularised discriminant analysis:
  synonyms: [RDA]
  definition: >-
    A form of Gaussian discriminant analysis whose covariances are shrunk towards a pooled or an
    isotropic one.
partial correlation:
  definition: >-
    The correlation of two jointly Gaussian variables given all the others. It can be read from the
    precision matrix.
normal-inverse-Wishart distribution:
  definition: >-
    The conjugate prior for the mean and the covariance matrix of a multivariate Gaussian.
