from itertools import count

import pytest

from mlcore._core import progress
from mlcore._core.progress import track_progress


@pytest.mark.parametrize(("verbose", "is_shown"), [(True, True), (False, False), (None, False)])
def test_short_loop_shows_a_bar_only_on_request(verbose, is_shown, capsys):
    assert list(track_progress(range(4), verbose, "Steps")) == [0, 1, 2, 3]
    assert ("Steps" in capsys.readouterr().err) == is_shown


def test_long_loop_shows_a_bar_that_counts_the_earlier_steps(monkeypatch, capsys):
    monkeypatch.setattr(progress, "monotonic", count(step=2).__next__)
    assert list(track_progress(range(10), None, "Steps")) == list(range(10))
    assert "3/10" in capsys.readouterr().err


@pytest.mark.parametrize("verbose", ["no", -1, 0.5])
def test_invalid_verbose_is_rejected(verbose):
    with pytest.raises(ValueError, match="verbose"):
        track_progress(range(4), verbose, "Steps")
