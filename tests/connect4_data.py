"""Readers for the public Connect Four data, which tests and benchmarks share."""

import csv
import gzip

import numpy as np

from envs.notation.files import read_positions
from envs.notation.positions import parse_position

SETS = ("L3_R1", "L2_R1", "L1_R1", "L2_R2", "L1_R2", "L1_R3")
"""Pascal Pons's benchmark, easiest first."""


def pons_set(game, data, name):
    """The states, and each one's published score."""
    positions = read_positions(game, data / "connect4" / f"Test_{name}")
    return np.concatenate([p.state for p in positions]), np.array([p.score for p in positions])


def uci_set(game, data, sample=None):
    """John Tromp's positions after eight moves, or a seeded sample, and each one's value for the first player."""
    with gzip.open(data / "connect4" / "uci-8ply.csv.gz", "rt", encoding="utf-8", newline="") as file:
        _, *rows = csv.reader(file)
    if sample is not None:
        rows = [rows[index] for index in np.random.default_rng(0).choice(len(rows), sample, replace=False)]
    boards = ("/".join("".join(row[height:42:6]) for height in range(5, -1, -1)).replace("b", ".") for row in rows)
    states = np.concatenate([parse_position(game, board).state for board in boards])
    return states, np.array([{"win": 1, "draw": 0, "loss": -1}[row[42]] for row in rows])
