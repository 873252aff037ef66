"""The table that ``summary`` methods return."""

import pickle
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

from mlcore.summary import Summary


def get_cells(summary):
    table = ElementTree.fromstring(summary._repr_html_())
    return [["".join(cell.itertext()) for cell in row] for row in table.findall("tbody/tr")]


def test_values_are_read_by_name_at_full_precision():
    summary = Summary("t", {"a": [np.pi, 2.0], "b": ["u", "v"]}, ["x", 7], {"n": np.int64(3)})
    summary = pickle.loads(pickle.dumps(summary))
    assert summary["a", "x"] == np.pi
    assert summary["b", 7] == "v"
    assert_array_equal(summary["a"], [np.pi, 2])
    assert summary.diagnostics == {"n": 3}
    assert "a" in summary
    expected = pd.DataFrame({"a": [np.pi, 2.0], "b": ["u", "v"]}, index=["x", "7"])
    pd.testing.assert_frame_equal(pd.DataFrame(summary.to_dict()), expected)
    with pytest.raises(KeyError, match="no column 'x'"):
        summary["x"]
    with pytest.raises(KeyError, match="no row 'y'"):
        summary["a", "y"]
    with pytest.raises(ValueError, match=r"columns\['a'\] has shape \(1,\)"):
        Summary("t", {"a": [1]}, "xy")


def test_repeated_names_lose_no_row():
    summary = Summary("t", {"a": range(4)}, ["x", "x", "x.1", "x"])
    assert summary.to_dict() == {"a": {"x": 0, "x.2": 1, "x.1": 2, "x.3": 3}}


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        (0.5, "0.5000"),
        (-0.0, "0"),
        (9.99996, "10.00"),
        (123456.7, "123457"),
        (-1.23456e-9, "-1.235e-09"),
        (6.02e23, "6.020e+23"),
        (5e-324, "4.941e-324"),
        (10**12, "1000000000000"),
        (np.nan, "n/a"),
        (-np.inf, "-inf"),
        (True, "True"),
    ],
)
def test_number_format(value, expected):
    assert get_cells(Summary("t", {"a": [value]}, ["x"])) == [["x", expected]]


def test_an_interval_with_a_large_offset_is_resolved():
    columns = {"lower": [1.7e9 - 2.5], "upper": [1.7e9 + 2.5], "r_hat": [1.0012]}
    summary = Summary("t", columns, ["time"], formats={"r_hat": ".2f"})
    assert get_cells(summary) == [["time", "1699999997.5", "1700000002.5", "1.00"]]


def test_text_is_aligned():
    summary = Summary("t", {"a": [1, 200]}, ["年齢", "x\ny"], {"n": 2, "ok": True}, ["A note."])
    assert str(summary) == "t\n        a\n年齢    1\nx\\ny  200\nn: 2   ok: True\nA note."


def test_only_the_display_is_abbreviated():
    summary = Summary("t", {f"c{j}": np.arange(1000) for j in range(30)}, range(1000))
    cells = get_cells(summary)
    assert np.shape(cells) == (21, 14)
    assert cells[-1][-1] == "999"
    assert "1,000 by 30" in repr(summary)
    assert pd.DataFrame(summary.to_dict()).shape == (1000, 30)


def test_names_stay_text():
    name = r"<b>$1 & $2</b> \(x\)"
    summary = Summary(name, {name: [name]}, [name], {name: name}, [name])
    table = ElementTree.fromstring(summary._repr_html_())
    assert "".join(table.itertext()).count(name) == 7
    assert not table.findall(".//b")
    assert all(text in "$\\" for text in table.itertext() if "$" in text or "\\" in text)
