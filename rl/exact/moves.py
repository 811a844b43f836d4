"""Finding the moves of many of a graph's rows at once."""

import numpy as np

from envs.arrays import Array
from rl.exact.graph import Graph, ranges


def moves_of(graph: Graph, rows: Array) -> tuple[Array, Array]:
    """Every move from `rows`: its row's place among them, and its own place in the graph."""
    widths = graph.end[rows] - graph.first[rows]
    return np.arange(len(rows)).repeat(widths), ranges(graph.first[rows], widths)
