"""Draw a Bayesian network: nodes, arrows, shading for what is observed, and plates."""

from collections.abc import Collection, Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Ellipse, FancyArrowPatch, FancyBboxPatch

from ..graphical.structure import Graph, as_graph, as_variables
from ..plots import escape_text
from .figures import INK, MUTED

_OBSERVED = "#c8c8c8"
_RADIUS = 0.28


def draw_network(
    ax: Axes,
    parents: Graph,
    positions: Mapping[str, tuple[float, float]],
    *,
    observed: Collection[str] = (),
    labels: Mapping[str, str] | None = None,
    outlines: Mapping[str, str] | None = None,
    plates: Mapping[str, Sequence[str]] | None = None,
    width: float = 1,
    fontsize: float = 10.5,
) -> None:
    """Draw a graph, with an arrow from each parent to its child.

    Parameters
    ----------
    ax : matplotlib.axes.Axes
    parents : dict of str to list of str
        The graph.
    positions : dict of str to (x, y)
        The centre of each node. Neighbours look well about one unit apart.
    observed : collection of str
        The nodes to shade.
    labels : dict of str to str, optional
        Text to show in place of a node's name. It may hold mathematics, while a name is literal.
    outlines : dict of str to colour, optional
        Nodes to pick out with a thick coloured outline.
    plates : dict of str to list of str, optional
        For each plate, the text in its corner and the nodes that it repeats.
    width : float, default 1
        The width of a node over its height. Long names need more than 1.
    fontsize : float, default 10.5
    """
    graph = as_graph(parents)
    labels = labels or {}
    outlines = outlines or {}
    as_variables(observed, graph)
    if missing := [name for name in graph if name not in positions]:
        raise ValueError(f"positions has no entry for {missing}.")
    centres = {name: np.array(positions[name], dtype=float) for name in graph}
    radii = _RADIUS * np.array([width, 1])
    for name, centre in centres.items():
        fill = _OBSERVED if name in observed else "white"
        edge, thickness = (outlines[name], 3.2) if name in outlines else (INK, 1.1)
        ax.add_patch(Ellipse(positions[name], *2 * radii, fc=fill, ec=edge, lw=thickness))
        text = labels.get(name, escape_text(name))
        ax.text(centre[0], centre[1], text, ha="center", va="center", color=INK, size=fontsize)
        for parent in graph[name]:
            step = centre - centres[parent]
            boundary_offset = step / np.linalg.norm(step / radii)  # from a centre to its ellipse
            ends = tuple(centres[parent] + boundary_offset), tuple(centre - boundary_offset)
            style = {"arrowstyle": "-|>", "mutation_scale": 11, "shrinkA": 0, "shrinkB": 1}
            ax.add_artist(FancyArrowPatch(*ends, color=INK, lw=1.1, **style))  # type: ignore[arg-type]
    for text, names in (plates or {}).items():
        inside = np.array([centres[name] for name in as_variables(names, graph)])
        low, high = (
            inside.min(axis=0) - radii - (0.2, 0.36),
            inside.max(axis=0) + radii + (0.2, 0.1),
        )
        plate_width, plate_height = high - low
        ax.add_patch(
            FancyBboxPatch(low, plate_width, plate_height, "round,pad=0.04", fill=False, ec=MUTED)
        )
        ax.text(high[0], low[1], text, ha="right", va="bottom", color=INK, size=fontsize - 1)
    ax.margins(0.04)
    ax.autoscale_view()
    ax.set_aspect("equal")
    ax.set_axis_off()
