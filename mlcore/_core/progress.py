"""A progress bar for long jobs, in a terminal or a notebook."""

__lazy_modules__ = ["tqdm"]

from collections.abc import Iterable, Iterator
from operator import length_hint
from time import monotonic

import numpy as np
from tqdm import tqdm

from .parameters import check_integer

_DELAY_SECONDS = 5.0


def check_verbose(verbose: int | None) -> None:
    """Raise unless ``verbose`` is None, a Boolean or a non-negative integer."""
    if not isinstance(verbose, bool | np.bool_ | None):
        check_integer("verbose", verbose, low=0)


def track_progress[T](steps: Iterable[T], verbose: int | None, description: str) -> Iterable[T]:
    """Return ``steps``, behind a progress bar labelled ``description``.

    The bar appears at once if ``verbose`` is true, never if it is false, and after five seconds
    if it is None. It is plain text, which notebooks display with no widget extension.
    """
    check_verbose(verbose)
    if verbose is None:
        return _track_after_delay(steps, description)
    return tqdm(steps, desc=description) if verbose else steps


def _track_after_delay[T](steps: Iterable[T], description: str) -> Iterator[T]:
    # tqdm has a delay of its own, but importing it takes longer than a small fit.
    total = length_hint(steps) or None
    deadline = monotonic() + _DELAY_SECONDS
    remaining = iter(steps)
    for count, step in enumerate(remaining, start=1):
        yield step
        if monotonic() > deadline:
            yield from tqdm(remaining, description, total, leave=False, initial=count)
            return
