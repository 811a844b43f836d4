"""A state as an RGB picture: a game's shapes or its `Grid`, and the text rendering of one that has neither."""

from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from typing import Any, TypeAlias

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from envs.arrays import Array
from envs.board import Board, Grid
from envs.colours import SEAT_COLOURS
from envs.game import Game
from envs.layout import Layout, Point, layout_of, tints_of
from envs.notation.seats import COLOURS
from envs.shape_picture import SYMBOL_FONTS, draw_shapes

CELL = 48
TEXT_CELL = (8, 14)
TEXT_GRID = (64, 32)
"""Columns and rows of text in a picture. It is fixed, because the frames of a video must all be one size."""

PAPER = "#ffffff"
INK = "#444444"
DISCS = ("#15181b", "#fafaf7")
FELT = "#2f8559"
WOOD = "#e6c88f"
FRAME = "#9a7f48"
WINNING = "#e5372c"
MARK_COLOURS = SEAT_COLOURS
"""One for each of `envs.layout.TINTS`."""

_OVERSAMPLING = 3
"""Pillow draws jagged curves, so discs are drawn this many times too large and then reduced."""

_CAPTION_HEIGHT = 0.6

Notes: TypeAlias = Mapping[int, tuple[str, str, tuple[int, ...]]]
"""What is written on some cells: the text, its colour, and the cell's colour."""


def draw_state(game: Game, state: Any, player: int = 0) -> Array:
    """`[height, width, 3]` uint8: what `player` sees of one row of a batch."""
    facts = game.facts
    is_row = isinstance(state, np.ndarray | np.generic)  # otherwise it is an object, of rules in Python
    batch = state[None] if is_row else np.fromiter([state], object, 1)
    if facts.board and facts.board.look.marks == "discs":
        return draw_disc_board(game, facts.board, batch, {})
    if shapes := game.drawing(state, player):
        return np.array(draw_shapes(shapes))
    if facts.grid:
        return np.array(draw_grid(facts.grid, batch, {}))
    return np.array(_draw_text(game.render_as(state, player)))


class _Canvas:
    """A picture that is measured in widths of a cell."""

    _UNIT = CELL * _OVERSAMPLING

    def __init__(self, width: float, height: float) -> None:
        size = (round(width * CELL) * _OVERSAMPLING, round(height * CELL) * _OVERSAMPLING)
        self._image = Image.new("RGB", size, PAPER)
        self._pen = ImageDraw.Draw(self._image)
        self._font = ImageFont.load_default(self._UNIT // 3)

    def polygon(self, points: list[Point], fill: Any) -> None:
        self._pen.polygon([(x * self._UNIT, y * self._UNIT) for x, y in points], fill, INK, _OVERSAMPLING)

    def circle(self, centre: Point, radius: float, fill: str) -> None:
        x, y = centre
        box = [x - radius, y - radius, x + radius, y + radius]
        self._pen.ellipse([side * self._UNIT for side in box], fill, INK, 2)

    def write(self, text: str, centre: Point, ink: str = INK) -> None:
        x, y = centre
        self._pen.text((x * self._UNIT, y * self._UNIT), text, ink, self._font, anchor="mm")

    def pixels(self) -> Array:
        return np.array(self._image.reduce(_OVERSAMPLING))


def draw_disc_board(game: Game, board: Board, state: Array, notes: Notes) -> Array:
    """`[height, width, 3]` uint8: a batch of one on a board whose marks are discs, with a caption."""
    layout = layout_of(board)
    width, height = layout.size
    canvas = _Canvas(width, height + _CAPTION_HEIGHT)
    _draw_frame(canvas, layout)

    papers: dict[int, Any] = {cell: paper for cell, (_, _, paper) in notes.items()}
    papers |= dict.fromkeys(board.winning_stones(state[0]).tolist(), WINNING)
    plain_paper = WOOD if board.look.shape == "hexagons" else FELT
    cells = board.cells(state).ravel()
    legal = game.legal(state)[0]
    mover = game.to_play(state)[0]
    for cell, centre in enumerate(layout.centres):
        x, y = centre
        canvas.polygon([(x + across, y + down) for across, down in layout.corners], papers.get(cell, plain_paper))
        if cells[cell]:
            canvas.circle(centre, 0.39, DISCS[cells[cell] - 1])
        elif cell in notes:
            text, ink, _ = notes[cell]
            canvas.write(text, centre, ink)
        elif board.look.passes and legal[cell]:
            canvas.circle(centre, 0.09, DISCS[mover])

    count = _disc_count(cells) if board.look.counted else ""
    canvas.write(count + _standing(game, state), (width / 2, height + 0.25))
    return canvas.pixels()


def _draw_frame(canvas: _Canvas, layout: Layout) -> None:
    canvas.polygon(layout.frame, FRAME if layout.edges else INK)
    for player, patch in layout.edges:
        canvas.polygon(patch, DISCS[player])
    for text, place in layout.labels:
        canvas.write(text, place)


def _disc_count(cells: Array) -> str:
    counts = [f"{colour} {(cells == player + 1).sum()}" for player, colour in enumerate(COLOURS)]
    return ", ".join(counts) + ". "


def _standing(game: Game, state: Array) -> str:
    if not game.is_over(state)[0]:
        return f"{COLOURS[game.to_play(state)[0]]} to move."
    results = game.results(state)[0]
    return f"{COLOURS[results.argmax()]} wins." if results.any() else "A draw."


def draw_grid(grid: Grid, state: Array, notes: Notes) -> Image.Image:
    """A batch of one. A note stands in the middle of an empty cell, and in the corner of any other."""
    image = Image.new("RGB", (grid.columns * CELL, grid.rows * CELL), PAPER)
    pen = ImageDraw.Draw(image)
    tints = tints_of(grid.marks)
    for cell, mark in enumerate(grid.cells(state).ravel().tolist()):
        x = cell % grid.columns * CELL
        y = cell // grid.columns * CELL
        text, ink, paper = notes.get(cell, ("", INK, None))
        pen.rectangle((x, y, x + CELL - 1, y + CELL - 1), paper, INK)
        if mark:
            _draw_mark(pen, x, y, grid.marks, mark, MARK_COLOURS[tints[mark]])
        if text and mark:
            pen.text((x + CELL - 3, y + CELL - 2), text, ink, ImageFont.load_default(CELL // 4), anchor="rd")
        elif text:
            pen.text((x + CELL / 2, y + CELL / 2), text, ink, ImageFont.load_default(CELL // 3), anchor="mm")
    return image


def _draw_mark(pen: ImageDraw.ImageDraw, x: int, y: int, marks: str, mark: int, colour: str) -> None:
    """X and O are shapes. Any other mark is its character or, if no font has that, its number."""
    margin = CELL // 5
    left, top = x + margin, y + margin
    right, bottom = x + CELL - 1 - margin, y + CELL - 1 - margin
    middle = (x + CELL / 2, y + CELL / 2)
    character = marks[mark]
    if character == "X":
        pen.line((left, top, right, bottom), colour, width=5)
        pen.line((left, bottom, right, top), colour, width=5)
    elif character == "O":
        pen.ellipse((left, top, right, bottom), outline=colour, width=5)
    elif font := _font_with(character):
        pen.text(middle, character, colour, font, anchor="mm")
    else:
        pen.text(middle, str(mark), colour, _font_with("0"), anchor="mm")


@cache
def _font_with(character: str) -> Any:
    """A font that can draw a mark, or None. A font draws all the characters that it lacks alike."""
    size = CELL * 2 // 3
    for name in (None, *SYMBOL_FONTS):
        with suppress(OSError):
            font = ImageFont.truetype(name, size) if name else ImageFont.load_default(size)
            if bytes(font.getmask(character)) != bytes(font.getmask("\uffff")):
                return font
    return None


def _draw_text(text: str) -> Image.Image:
    width, height = TEXT_CELL
    columns, rows = TEXT_GRID
    image = Image.new("RGB", (columns * width, rows * height), PAPER)
    pen = ImageDraw.Draw(image)
    for row, line in enumerate(text.splitlines()[:rows]):
        for column, character in enumerate(line[:columns]):  # one by one, since Pillow's own font is proportional
            pen.text((column * width, row * height), character, INK)
    return image
