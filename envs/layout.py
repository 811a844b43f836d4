"""How a board is shown: where its parts lie, and the colours of its marks. Pictures and the page draw from this."""

import math
from itertools import cycle
from string import ascii_lowercase
from typing import NamedTuple, TypeAlias

from envs.game import Board, Game, grid_of, look_of

Point: TypeAlias = tuple[float, float]
"""Across and down from the top left, in widths of a cell."""

TINTS = 6
"""How many colours there are for marks. The first two are those of X and O."""


class Layout(NamedTuple):
    size: Point
    centres: list[Point]
    """Of each cell."""
    corners: list[Point]
    """Of any cell, from its centre."""
    frame: list[Point]
    edges: list[tuple[int, list[Point]]]
    """A player, and a patch under the cells that shows along an edge which that player has to join."""
    labels: list[tuple[str, Point]]
    """The columns' letters and the rows' numbers."""


def player_names(game: Game) -> tuple[str, str]:
    """The two players, called after their marks where the board shows which those are."""
    if isinstance(game, Board) and look_of(game).marks == "discs":
        return "Black", "White"
    grid = grid_of(game)
    return ("X", "O") if grid is None or grid.marks[1:3] == "XO" else ("Player 1", "Player 2")


def tints_of(marks: str) -> list[int]:
    """A colour for each mark. `w` and `W` share one, as man and king, unless case tells sides apart, as in chess."""
    if sum(mark.isupper() and mark.lower() in marks for mark in marks[1:]) > 2:
        return [0 if mark.isupper() else 1 if mark.islower() else 2 for mark in marks]
    tints = {letter: tint for tint, letter in enumerate("xo") if letter in marks[1:].lower()}
    spare = cycle([tint for tint in range(TINTS) if tint not in tints.values()])
    tints |= dict(
        zip([letter for letter in dict.fromkeys(map(str.lower, marks[1:])) if letter not in tints], spare, strict=False)
    )
    return [0, *(tints[mark.lower()] for mark in marks[1:])]


def layout_of(board: Board) -> Layout:
    """For a board of discs."""
    rows, columns, hexagons = board.rows, board.columns, look_of(board).shape == "hexagons"
    slant, pitch, rim, margin = (0.5, math.sqrt(3) / 2, 1.0, 1.7) if hexagons else (0.0, 1.0, 0.56, 1.15)

    def point(row: float, column: float) -> Point:
        return margin + column + slant * row, margin + pitch * row

    def outline(beyond: float) -> list[Point]:
        bottom, right = rows - 1 + beyond, columns - 1 + beyond
        return [point(-beyond, -beyond), point(-beyond, right), point(bottom, right), point(bottom, -beyond)]

    frame, inside, middle = outline(rim), outline(rim - 0.12), point((rows - 1) / 2, (columns - 1) / 2)
    edges = [(side % 2, [middle, inside[side], inside[(side + 1) % 4]]) for side in range(4)]
    sides = 6 if hexagons else 4
    radius, angles = 0.5 / math.cos(math.pi / sides), [(2 * corner + 1) * math.pi / sides for corner in range(sides)]
    labels = [(ascii_lowercase[column], point(-rim - 0.33, column)) for column in range(columns)]
    labels += [(str(row + 1), point(row, -rim - 0.33 - slant / 4)) for row in range(rows)]
    return Layout(
        size=(frame[2][0] + 0.1, frame[2][1] + 0.1),
        centres=[point(row, column) for row in range(rows) for column in range(columns)],
        corners=[(radius * math.cos(angle), radius * math.sin(angle)) for angle in angles],
        frame=frame,
        edges=edges if hexagons else [],
        labels=labels,
    )
