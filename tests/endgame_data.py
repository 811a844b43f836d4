"""Reading the published Othello endgames and Hex openings."""

import re

import numpy as np


def ffo_positions(game, data, most_empty):
    """Yields the number, the empty squares, the state and each move's score (NaN where none is given)."""
    lines = [
        line
        for path in sorted((data / "othello").glob("*.obf"))
        for line in path.read_text("utf-8").split("\n")
        if line
    ]
    for number, line in enumerate(lines, start=1):
        if (empty := line[:64].count("-")) <= most_empty:
            cells = np.array(["-XO".index(mark) for mark in line[:64]]).reshape(8, 8)
            scores = np.full(64, np.nan)
            for letter, row, score in re.findall(r"([A-H])([1-8]):([-+]?\d+)", line):
                scores[8 * (int(row) - 1) + ord(letter) - ord("A")] = int(score)
            yield number, empty, game.set_up(cells, "XO".index(line[65])), scores


def hex_openings(data, side):
    """`[cells]`: 1 where the first player wins by starting there, and -1 where the second does."""
    values = np.zeros(side * side, np.int64)
    for line in (data / "hex" / f"openings-{side}x{side}.txt").read_text("utf-8").splitlines():
        cell, winner = line.split()
        values[side * (int(cell[1:]) - 1) + ord(cell[0]) - ord("a")] = 1 if winner == "black" else -1
    return values
