import pytest

from mlcore import LatentDirichletAllocation
from mlcore._core import progress


@pytest.mark.parametrize("verbose", [False, True])
def test_verbose_controls_the_bar_of_a_long_fit(verbose, rng, monkeypatch, capsys):
    monkeypatch.setattr(progress, "_DELAY_SECONDS", -1)
    LatentDirichletAllocation(2, verbose=verbose, random_state=0).fit(rng.poisson(2, (20, 8)))
    assert ("EM" in capsys.readouterr().err) == verbose
