"""Feature maps: standardisation, and polynomial and radial basis functions."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import combinations_with_replacement
from math import comb
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from ._core import rules
from ._core.blocks import get_row_blocks
from ._core.labels import align_labels
from ._core.parameters import check_choice, check_integer, check_number, check_size
from ._core.robust import find_inliers
from ._core.rules import skip_validation, validate
from ._core.types import Array, Labels
from ._core.validation import as_matrix, as_read_only, flush_tiny_values_to_zero
from .base import Transformer
from .distances import squared_distances
from .kernels import RBF
from .linalg import scatter

__all__ = [
    "PolynomialFeatures",
    "RadialFeatures",
    "StandardScaler",
    "column_moments",
    "column_scales",
    "farthest_points",
    "monomials",
    "polynomial_design",
    "radial_design",
    "standardize",
]

#: Squared distances tie if they agree to this fraction, so that rounding does not decide.
TIE_TOLERANCE = 1e-6
#: A spacing above this multiple of the median belongs to an isolated centre.
_MAX_SPACING_RATIO = 8


def column_moments(X: Array) -> tuple[Array, Array]:
    """Return the mean and the variance, with divisor N, of each column of X (N, D).

    X is not validated. The variance of a constant column is exactly 0.
    """
    mean, sum_of_squares = scatter(X, diagonal=True)
    variance = sum_of_squares / len(X)
    return mean, variance


def column_scales(variance: Array) -> Array:
    """Return the standard deviations (D,), with 1 in place of 0 for a constant column."""
    scale = np.sqrt(variance)
    scale[variance == 0] = 1
    return scale


def standardize(X: Array, mean: Array, scale: Array) -> Array:
    """Return the z-scores of the rows of X (N, D), given a mean and a scale for each column.

    The arguments are not validated. :class:`StandardScaler` is the interface for raw input.
    """
    Z = X - mean
    Z /= scale
    return Z


def _check_monomial_count(n_features: int, degree: int) -> None:
    check_size((comb(n_features + degree, degree), degree), "The list of products", "Lower degree.")


@validate(_check_monomial_count, n_features=rules.integer(), degree=rules.integer(0))
def monomials(n_features: int, degree: int) -> list[tuple[int, ...]]:
    r"""List the :math:`\binom{D + p}{p}` products of at most p of D features, repeats allowed.

    Parameters
    ----------
    n_features : int
        The number of features D.
    degree : int
        The highest degree p.

    Returns
    -------
    list of tuple of int
        The features in each product: ``(0, 0, 1)`` is :math:`x_0^2 x_1`, and ``()`` is 1.
    """
    products: list[tuple[int, ...]] = []
    for factor_count in range(degree + 1):
        products += combinations_with_replacement(range(n_features), factor_count)
    return products


_list_monomials = skip_validation(monomials)


def polynomial_design(X: Array, products: list[tuple[int, ...]]) -> Array:
    """Return the design matrix (N, M) of the rows of X (N, D), for a list of M monomials.

    ``products`` comes from :func:`monomials`. The arguments are not validated.
    """
    inputs = np.ascontiguousarray(X.T)
    index = {factors: j for j, factors in enumerate(products)}
    columns = np.empty((len(products), len(X)))
    columns[0] = 1
    for j, factors in enumerate(products[1:], start=1):
        lower_degree = columns[index[factors[:-1]]]
        np.multiply(lower_degree, inputs[factors[-1]], out=columns[j])
    return columns.T


def radial_design(X: Array, centers: Array, length_scale: float) -> Array:
    """Return the design matrix (N, M) of the rows of X (N, D), for M Gaussian basis functions."""
    kernel = RBF(length_scale)  # k(x, c) = exp(-‖x - c‖² / 2ℓ²)
    return kernel(X, centers)


def farthest_points(X: Array, count: int) -> Array:
    """Choose up to count distinct rows of X (N, D), each the farthest from those before it.

    The arguments are not validated.
    """
    X = np.unique(X, axis=0)  # sorted, so that the order of the rows does not matter
    chosen = [0]
    distances = np.full(len(X), np.inf)  # squared, from each row to the nearest chosen one
    while len(chosen) < min(count, len(X)):
        to_latest = squared_distances(X, X[chosen[-1:]])[:, 0]
        distances = np.minimum(distances, to_latest)
        is_farthest = distances >= (1 - TIE_TOLERANCE) * distances.max()
        chosen.append(int(is_farthest.argmax()))
    return X[sorted(chosen)]


@dataclass(eq=False)
class StandardScaler(Transformer):
    r"""Standardise each column, :math:`z_j = (x_j - \bar x_j) / s_j`.

    Parameters
    ----------
    with_mean, with_std : bool, default True
        Whether to subtract the mean, and whether to divide by the standard deviation.

    Attributes
    ----------
    mean_ : ndarray of shape (D,)
        The means :math:`\bar x_j` of the training rows.
    var_ : ndarray of shape (D,)
        Their variances, with divisor N.
    scale_ : ndarray of shape (D,)
        Their standard deviations :math:`s_j`, or 1 for a constant column or if not ``with_std``.

    Examples
    --------
    >>> StandardScaler().fit_transform([[10, 7], [30, 7]])
    array([[-1.,  0.],
           [ 1.,  0.]])
    """

    with_mean: bool = True
    with_std: bool = True

    def fit(self, X: ArrayLike, y: ArrayLike | None = None) -> Self:
        """Learn the mean and variance of each column of X, shape (N, D). y is ignored."""
        check_choice("with_mean", self.with_mean, (True, False))
        check_choice("with_std", self.with_std, (True, False))
        self.mean_, self.var_ = column_moments(self._validate_fit_input(X))
        self.scale_ = column_scales(self.var_) if self.with_std else np.ones_like(self.var_)
        self._origin = self.mean_ if self.with_mean else np.zeros_like(self.mean_)
        return self

    def transform(self, X: ArrayLike) -> Array:
        """Return the rows of X, shape (N, D), in standard units."""
        return standardize(self._validate_predict_input(X), self._origin, self.scale_)

    def inverse_transform(self, X: ArrayLike) -> Array:
        """Return standardised rows, shape (N, D), in their original units."""
        return self._validate_predict_input(X) * self.scale_ + self._origin

    def get_feature_names_out(self, input_features: Iterable[Any] | None = None) -> Labels:
        """Return the names of the outputs, shape (D,), which are those of the inputs."""
        return np.array(self._get_feature_names(input_features), object)


@dataclass(eq=False)
class PolynomialFeatures(Transformer):
    r"""Map a row to all products of its features up to a degree.

    For two features and degree 2, :math:`\phi(x) = (1, x_1, x_2, x_1^2, x_1 x_2, x_2^2)`.
    Standardise first if a feature is far from zero: the powers of a year are nearly parallel.

    Parameters
    ----------
    degree : int, default 2
        The highest degree p.
    include_bias : bool, default True
        Whether to begin with the constant 1.

    Attributes
    ----------
    n_output_features_ : int
        The number of products M.
    powers_ : ndarray of shape (M, D)
        The exponent of each feature in each product.

    Examples
    --------
    >>> PolynomialFeatures(2).fit_transform([[2, 3]])
    array([[1., 2., 3., 4., 6., 9.]])
    """

    degree: int = 2
    include_bias: bool = True

    def fit(self, X: ArrayLike, y: ArrayLike | None = None) -> Self:
        """List the products for the columns of X, shape (N, D). y is ignored."""
        N, D = self._validate_fit_input(X).shape
        check_choice("include_bias", self.include_bias, (True, False))
        degree = check_integer("degree", self.degree, low=0 if self.include_bias else 1)
        _check_design_size(max(N, D, 8 * degree), comb(D + degree, degree))
        self._monomials = _list_monomials(D, degree)
        self.n_output_features_ = len(self._monomials) - (not self.include_bias)
        return self

    @property
    def powers_(self) -> np.ndarray:
        """The exponents, shape (M, D)."""
        self._check_fitted()
        products = self._monomials[-self.n_output_features_ :]
        D = self.n_features_in_
        powers = [np.bincount(np.array(factors, int), minlength=D) for factors in products]
        return as_read_only(np.array(powers))

    def get_feature_names_out(self, input_features: Iterable[Any] | None = None) -> Labels:
        """Return the names of the products, shape (M,), such as "1", "x0^2" and "x0 x1"."""
        names = self._get_feature_names(input_features)
        products = [
            " ".join(names[j] + f"^{powers[j]}" * int(powers[j] > 1) for j in powers.nonzero()[0])
            for powers in self.powers_
        ]
        return np.array([product or "1" for product in products], object)

    def transform(self, X: ArrayLike) -> Array:
        """Return the design matrix, shape (N, M), for the rows of X, shape (N, D)."""
        X = self._validate_predict_input(X)
        _check_design_size(len(X), len(self._monomials))
        try:
            with np.errstate(over="raise"):
                design = polynomial_design(X, self._monomials)
        except FloatingPointError:
            raise ValueError("The powers of X overflow. Standardise X or lower degree.") from None
        return design[:, -self.n_output_features_ :]


@dataclass(eq=False)
class RadialFeatures(Transformer):
    r"""Map a row to Gaussian basis functions, :math:`\phi_j(x) = \exp(-\|x - c_j\|^2 / 2\ell^2)`.

    Parameters
    ----------
    centers : int or array-like of shape (M, D), default 10
        The centres :math:`c_j`, or how many to spread over the training rows. Each is then the
        row farthest from those before it, and there are fewer if the distinct rows run out.
        Outliers are not used, unless they form a cluster of at least N/M rows.
    length_scale : float, optional
        The width :math:`\ell`. By default, the mean distance from a centre to the next nearest,
        without the distances that exceed eight times their median.

    Attributes
    ----------
    centers_ : ndarray of shape (M, D)
    length_scale_ : float

    Examples
    --------
    >>> RadialFeatures([[0], [2]], length_scale=1).fit_transform([[0]]).round(3)
    array([[1.   , 0.135]])
    """

    centers: int | ArrayLike = 10
    length_scale: float | None = None

    def fit(self, X: ArrayLike, y: ArrayLike | None = None) -> Self:
        """Choose the centres, given the rows X, shape (N, D). y is ignored."""
        X = self._validate_fit_input(X)
        if self.length_scale is not None:
            self.length_scale_ = check_number("length_scale", self.length_scale, 0, strict=True)
        if np.isscalar(self.centers):
            count = min(check_integer("centers", self.centers), len(X))
            check_size((len(X), count), "The distances to the centres", "Use fewer centers.")
            self.centers_ = farthest_points(_remove_outliers(X, len(X) / count), count)
        else:
            centers = align_labels(self.centers, "centers", self._column_labels)
            self.centers_ = as_matrix(centers, "centers").copy()
        if self.centers_.shape[1] != X.shape[1]:
            raise ValueError(f"centers has {self.centers_.shape[1]} columns, X has {X.shape[1]}.")
        if self.length_scale is None:
            self.length_scale_ = _compute_mean_spacing(self.centers_)
        return self

    def transform(self, X: ArrayLike) -> Array:
        """Return the design matrix, shape (N, M), for the rows of X, shape (N, D)."""
        X = self._validate_predict_input(X)
        return flush_tiny_values_to_zero(radial_design(X, self.centers_, self.length_scale_))


def _check_design_size(row_count: int, product_count: int) -> None:
    check_size((row_count, product_count), "The polynomial features", "Lower degree.")


def _compute_mean_spacing(centers: Array) -> float:
    """Return the mean distance from a centre to the nearest other one, without outliers."""
    distances = squared_distances(centers, centers)
    if not distances.any():
        raise ValueError("With one sample or centre there is no spacing. Give length_scale.")
    spacings = np.sqrt(distances.min(axis=1, where=distances > 0, initial=np.inf))
    return float(spacings.mean(where=spacings <= _MAX_SPACING_RATIO * np.median(spacings)))


def _remove_outliers(X: Array, min_cluster_size: float) -> Array:
    """Return the inliers of X, and the outliers that have ``min_cluster_size`` rows nearby."""
    outlier_counts = np.count_nonzero(~find_inliers(X), axis=1)
    is_kept = outlier_counts <= np.median(outlier_counts)  # in a wide X every row may have some
    outliers = np.flatnonzero(~is_kept)
    if len(outliers) >= min_cluster_size:
        radius = np.linalg.norm(np.ptp(X[is_kept], axis=0)) / 2
        references = X[outliers]
        for rows in get_row_blocks(len(outliers), len(outliers)):
            is_near = squared_distances(references[rows], references) <= radius**2
            is_kept[outliers[rows]] = is_near.sum(axis=1) >= min_cluster_size
    return X[is_kept]
