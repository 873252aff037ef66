"""Convert dense or sparse word counts to one sparse format."""

from typing import Any

import numpy as np
from scipy import sparse

from .._core.validation import as_matrix

type Counts = sparse.csr_array

_MAX_COUNT = 1e150


def as_counts(X: Any, name: str, integer: bool = False) -> Counts:
    """Return a float64 CSR copy of non-negative counts, with no duplicate entries or stored zeros.

    Sparse input is never made dense. If ``integer``, the counts must be whole numbers.
    """
    if not sparse.issparse(X):
        counts = sparse.csr_array(as_matrix(X, name))
    elif X.ndim != 2 or 0 in X.shape or X.dtype.kind == "c":
        raise ValueError(
            f"{name} must be a non-empty real matrix, got shape {X.shape} and dtype {X.dtype}."
        )
    elif X.format == "csr":
        # Conversion to float64 comes first, because a sum of small integers could overflow.
        counts = sparse.csr_array(
            (X.data.astype(float), X.indices.copy(), X.indptr.copy()), X.shape
        )
    else:
        entries = X.tocoo()
        counts = sparse.csr_array((entries.data.astype(float), entries.coords), X.shape)
    counts.sum_duplicates()
    counts.eliminate_zeros()

    x = counts.data
    _reject_entries(counts, x < 0, f"Negative values in data: {name} must hold counts")
    _reject_entries(counts, ~(x <= _MAX_COUNT), f"{name} must hold counts of at most {_MAX_COUNT}")
    if integer:
        is_invalid = (x % 1 != 0) | (x > 2**53)
        _reject_entries(counts, is_invalid, f"{name} must hold integers of at most 2**53")
    return counts


def _reject_entries(counts: Counts, is_invalid: Any, requirement: str) -> None:
    if is_invalid.any():
        index = is_invalid.argmax()
        row = np.searchsorted(counts.indptr, index, side="right") - 1
        raise ValueError(
            f"{requirement}, got {counts.data[index]:g} at row {row}, "
            f"column {counts.indices[index]}."
        )


def check_has_tokens(counts: Counts, name: str) -> Counts:
    """Return counts of which at least one is positive, or raise ValueError."""
    if not counts.nnz:
        raise ValueError(f"{name} has no tokens: all its counts are zero.")
    return counts
