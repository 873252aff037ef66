dimensionality reduction:
  definition: >-
    The replacement of many features by a few numbers that keep most of the information in them.
latent space:
  chapters: [18, 32]
  definition: >-
    The space in which a model's continuous latent variables lie. It usually has far fewer
    dimensions than the data.
score (PCA):
  chapters: [18]
  definition: >-
    The coordinate of a centred observation along a principal direction.
principal direction:
  synonyms: [principal axis]
  definition: >-
    A unit eigenvector of the sample covariance matrix. Its eigenvalue is the variance of the data
    along it, and the directions are numbered from the largest variance down.
principal subspace:
  definition: >-
    The span of the first $d$ principal directions. Among subspaces of that dimension it has the
    greatest projected variance and the least reconstruction error.
principal component analysis:
  synonyms: [PCA, Karhunen–Loève transform]
  definition: >-
    A method of dimensionality reduction that describes each centred observation by its coordinates
    along the leading eigenvectors of the sample covariance matrix.
principal component:
  definition: >-
    One of the uncorrelated coordinates that principal component analysis produces. Many authors
    also use the term for the direction along which it is measured.
Lanczos method:
  definition: >-
    An iterative method that finds a few leading eigenvectors of a large symmetric matrix, using
    only products of the matrix with vectors.
explained variance:
  chapters: [18]
  definition: >-
    The part of the total variance of the features that lies in a principal subspace. It is the sum
    of the retained eigenvalues, often given as a share of the sum of all of them.
scree plot:
  definition: >-
    A plot of the eigenvalues of a covariance matrix in decreasing order, used to choose the number
    of principal components.
reconstruction:
  chapters: [18]
  definition: >-
    The approximation to an observation that is computed from its low-dimensional code.
reconstruction error:
  definition: >-
    The mean squared distance between the observations and their reconstructions.
linear autoencoder:
  definition: >-
    A pair of linear maps, from an observation to a shorter code and back, trained to minimise the
    reconstruction error. Its best reconstructions are those of principal component analysis.
truncated SVD:
  definition: >-
    The sum of the $d$ terms of a singular value decomposition that have the largest singular
    values.
low-rank approximation:
  definition: >-
    A matrix of small rank that is close to a given matrix. By the Eckart–Young theorem, the
    truncated SVD is the closest in the sum of squared entries.
whitening:
  synonyms: [sphering]
  definition: >-
    A linear transformation of centred data that leaves the features uncorrelated, each with
    variance one.
probabilistic PCA:
  synonyms: [PPCA]
  definition: >-
    A model in which each observation is a linear function of a few Gaussian latent variables, plus
    isotropic Gaussian noise. Its maximum-likelihood loadings span the principal subspace.
loading matrix:
  synonyms: [factor loading]
  definition: >-
    The matrix that maps the latent variables of probabilistic PCA or factor analysis to the mean of
    the features. Its entries are the loadings.
isotropic:
  definition: >-
    The same in every direction. An isotropic, or spherical, covariance matrix is a multiple of the
    identity.
rotational ambiguity:
  definition: >-
    The fact that multiplying a loading matrix by an orthogonal matrix leaves the distribution of
    the data unchanged. The data therefore do not determine the individual latent coordinates.
parameter-expanded EM:
  definition: >-
    A variant of EM whose M step fits additional, redundant parameters and then absorbs them into
    the original ones. It often converges in far fewer iterations.
factor analysis:
  definition: >-
    A model in which each observation is a linear function of a few Gaussian latent variables, plus
    independent Gaussian noise with a separate variance for each feature.
common factor:
  definition: >-
    A latent variable of factor analysis. The common factors account for all the correlations
    between the features.
uniqueness (factor analysis):
  synonyms: [specific variance]
  chapters: []
  definition: >-
    The noise variance of one feature in factor analysis, which is the part of its variance that the
    common factors do not explain.
communality:
  definition: >-
    The part of a feature's variance that the common factors explain. It is the sum of the squares
    of that feature's loadings.
varimax:
  definition: >-
    A rule for choosing among the rotations of a loading matrix. It maximises the variance of the
    squared loadings within each factor, so that each factor loads on few features.
profile likelihood:
  definition: >-
    A likelihood regarded as a function of some parameters only, with the others set to their best
    values for each value of those.
Heywood case:
  definition: >-
    A fit of factor analysis in which a noise variance is estimated as zero, on the boundary of the
    parameter space, or would be negative without that constraint.
manifold:
  definition: >-
    A smooth curve or surface, of any dimension, that looks flat on a small scale. Data with many
    features often lie near one of much lower dimension.
mixture of factor analysers:
  definition: >-
    A mixture model in which each component is a factor analysis model with its own mean and loading
    matrix. It approximates a curved manifold by several flat pieces.
independent component analysis:
  synonyms: [ICA]
  definition: >-
    A linear latent variable model whose latent variables are independent and non-Gaussian. Unlike
    factor analysis it has no rotational ambiguity, apart from their order, sign and scale.
power method:
  synonyms: [power iteration]
  definition: >-
    An iteration that finds the leading eigenvector of a matrix by multiplying a vector by the
    matrix repeatedly and rescaling it.
