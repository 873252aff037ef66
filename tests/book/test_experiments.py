"""experiments.yml lists edits that a reader would try. tests/test_install.py executes them."""

import pytest
import yaml
from pages import CHAPTERS, ROOT

from tools.run_chapter import read_code

EDITS = yaml.safe_load((ROOT / "tests/book/experiments.yml").read_text("utf-8"))


@pytest.mark.parametrize("path", CHAPTERS, ids=lambda path: path.stem)
def test_chapter_has_two_edits_that_change_its_code(path):
    edits = EDITS[path.stem]
    assert len(edits) >= 2
    assert read_code(path, edits) != read_code(path, [])
