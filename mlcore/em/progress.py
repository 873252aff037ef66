"""A progress bar that counts the iterations of EM, outside the loop that performs them."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import count

from .._core.progress import track_progress
from .loop import MStep


@contextmanager
def track_m_steps[P, E](m_step: MStep[P, E], verbose: bool | None) -> Iterator[MStep[P, E]]:
    """Yield a version of ``m_step`` that advances a bar, which has no total, at each call."""
    # Closing this generator closes the bar, also after an error.
    iterations = (index for index in track_progress(count(), verbose, "EM"))
    next(iterations)  # a step is counted when the next one is requested

    def tracked_m_step(expectations: E, old: P) -> P:
        new = m_step(expectations, old)
        next(iterations)
        return new

    with closing(iterations):
        yield tracked_m_step
