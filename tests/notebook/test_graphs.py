"""Drawings of networks."""

import numpy as np
import pytest
from matplotlib.figure import Figure
from matplotlib.patches import Ellipse, FancyArrowPatch, FancyBboxPatch

from mlcore.notebook.graphs import draw_network


def test_nodes_arrows_shading_and_plates():
    ax = Figure().subplots()
    draw_network(ax, {"x": ["z"]}, {"z": (0, 1), "x": (0, 0)}, observed=["x"], plates={"N": ["x"]})
    kinds = (Ellipse, FancyArrowPatch, FancyBboxPatch)
    (z, x), (arrow,), (plate,) = ([p for p in ax.patches if isinstance(p, k)] for k in kinds)
    assert x.get_facecolor()[0] < z.get_facecolor()[0]
    tail = arrow.get_path().vertices[0]
    assert np.allclose(tail, [0, 1 - z.height / 2], atol=0.01)
    assert plate.get_bbox().contains(*x.center)
    assert not plate.get_bbox().contains(*z.center)


def test_a_node_without_a_position_is_named():
    with pytest.raises(ValueError, match=r"no entry for \['z'\]"):
        draw_network(Figure().subplots(), {"x": ["z"]}, {"x": (0, 0)})
