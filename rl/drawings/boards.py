"""A position as a small picture: its shapes, the marks of a `Grid`, or the text of any other game."""

import textwrap
from typing import Protocol
from xml.etree.ElementTree import Element

import numpy as np

from envs.arrays import Array
from envs.board import Grid
from envs.game import Game
from envs.layout import Point, layout_of, tints_of
from envs.picture import DISCS, FELT, INK, MARK_COLOURS, WINNING, WOOD
from envs.text import printable
from rl.drawings.shapes import ShapesPicture
from rl.drawings.svg import add, shortened

LAST_MOVE = "#ffe066"
MOST_LINES = 14
MOST_COLUMNS = 26

_SQUARE = [(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)]
_LETTER_WIDTH = 4.9
_LETTER_HEIGHT = 9.0


class BoardPicture(Protocol):
    """Draws the states of one game. A state is a batch of one."""

    def size(self, state: Array) -> Point: ...

    def draw(self, parent: Element, state: Array, before: Array | None, left: float, top: float) -> None:
        """It may mark what has changed since `before`."""


def picture_for(game: Game) -> BoardPicture:
    facts = game.facts
    if game.drawing(game.initial(1)[0], 0):
        return ShapesPicture(game)
    if facts.grid is None:
        return _Text(game)
    if facts.board and facts.board.look.marks == "discs":
        return _Discs(facts.grid, layout_of(facts.board).corners, hexagons=facts.board.look.shape == "hexagons")
    return _Marks(facts.grid)


class _Text:
    """The game's own text, cut to fit."""

    def __init__(self, game: Game) -> None:
        self._game = game

    def size(self, state: Array) -> Point:
        lines = self._lines(state)
        return _LETTER_WIDTH * max(map(len, lines)), _LETTER_HEIGHT * len(lines)

    def draw(self, parent: Element, state: Array, before: Array | None, left: float, top: float) -> None:
        font = {"font_family": "monospace", "font_size": 8, "text_anchor": "start", "xml:space": "preserve"}
        for row, line in enumerate(self._lines(state)):
            add(parent, "text", line, x=left, y=top + (row + 0.8) * _LETTER_HEIGHT, style="white-space:pre", **font)

    def _lines(self, state: Array) -> list[str]:
        text = printable(self._game.render(state[0]).expandtabs())
        lines = text.strip("\n").split("\n")
        if len(lines) == 1:  # a sentence or a tuple, which can be wrapped as a grid cannot
            lines = textwrap.wrap(lines[0], MOST_COLUMNS - 8) or [""]
        if len(lines) > MOST_LINES:
            lines = [*lines[: MOST_LINES - 1], "…"]
        return [shortened(line, MOST_COLUMNS) for line in lines]


class _Marks:
    """X and O as shapes, and any other mark as its character. Places are in widths of a cell, from the top left."""

    def __init__(self, grid: Grid) -> None:
        self._grid = grid
        self._paper = "white"
        self._corners = _SQUARE
        self._centres = _centres(grid, slant=0, row_height=1)

    def size(self, state: Array) -> Point:
        last_x, last_y = self._centres[-1]
        return self._scale * (last_x + 0.5), self._scale * (last_y + 0.5)

    def draw(self, parent: Element, state: Array, before: Array | None, left: float, top: float) -> None:
        cells = self._grid.cells(state).ravel()
        old_cells = cells if before is None else self._grid.cells(before).ravel()
        is_new = self._is_new(cells, old_cells)
        group = add(
            parent, "g", transform=f"translate({left:.1f} {top:.1f}) scale({self._scale:.2f})", stroke_width=0.05
        )
        self._fill(group, ~is_new, self._paper)
        self._fill(group, is_new, LAST_MOVE)
        for cell in np.flatnonzero(cells):
            self._draw_mark(group, cells[cell], self._centres[cell], is_new[cell])

    @property
    def _scale(self) -> float:
        """A board is about 70 across, as far as its cells stay readable."""
        width = self._centres[-1][0] + 0.5
        return min(max(70 / width, 6.5), 14.0)

    def _is_new(self, cells: Array, old_cells: Array) -> Array:
        return cells != old_cells

    def _fill(self, group: Element, chosen: Array, colour: str) -> None:
        outlines = []
        for cell in np.flatnonzero(chosen):
            x, y = self._centres[cell]
            points = " ".join(f"{x + across:.2f},{y + down:.2f}" for across, down in self._corners)
            outlines.append(f"M{points}z")
        add(group, "path", d="".join(outlines), fill=colour, stroke=INK, stroke_opacity=0.5)

    def _draw_mark(self, group: Element, mark: int, centre: Point, is_new: bool) -> None:
        x, y = centre
        character = self._grid.marks[mark]
        colour = MARK_COLOURS[tints_of(self._grid.marks)[mark]]
        if character == "O":
            add(group, "circle", cx=x, cy=y, r=0.27, fill="none", stroke=colour, stroke_width=0.15)
        elif character == "X":
            add(group, "path", d=f"M{x - 0.27},{y - 0.27}l.54,.54m0,-.54l-.54,.54", stroke=colour, stroke_width=0.15)
        else:
            add(group, "text", character, x=x, y=y + 0.3, fill=colour, font_size=0.85, font_weight="bold")


class _Discs(_Marks):
    """Black and white discs, on squares or hexagons."""

    def __init__(self, grid: Grid, corners: list[Point], hexagons: bool) -> None:
        super().__init__(grid)
        self._corners = corners
        self._paper = WOOD if hexagons else FELT
        if hexagons:
            self._centres = _centres(grid, slant=0.5, row_height=0.866)

    def _is_new(self, cells: Array, old_cells: Array) -> Array:
        """A disc that was turned over is not the move."""
        return (cells != 0) & (old_cells == 0)

    def _draw_mark(self, group: Element, mark: int, centre: Point, is_new: bool) -> None:
        x, y = centre
        add(group, "circle", cx=x, cy=y, r=0.38, fill=DISCS[mark - 1])
        if is_new:
            add(group, "circle", cx=x, cy=y, r=0.22, fill=WINNING)


def _centres(grid: Grid, slant: float, row_height: float) -> list[Point]:
    cells = np.ndindex(grid.rows, grid.columns)
    return [(0.5 + column + slant * row, 0.5 + row_height * row) for row, column in cells]
