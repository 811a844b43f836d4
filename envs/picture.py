"""A state as an RGB picture: the `Grid` of a game that has one, and the text rendering of any other."""

from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from envs.game import ONGOING, Array, Board, Game, Grid, ShowsWin, grid_of, look_of
from envs.layout import Point, layout_of, tints_of

CELL = 48
TEXT_CELL = (8, 14)
TEXT_GRID = (64, 32)
"""Columns and rows of text in a picture. It is fixed, because the frames of a video must all be one size."""

PAPER, INK, X_COLOUR, O_COLOUR = "#ffffff", "#444444", "#0072b2", "#d55e00"
DISCS, FELT, WOOD, FRAME, WINNING = ("#15181b", "#fafaf7"), "#2f8559", "#e6c88f", "#9a7f48", "#e5372c"
MARK_COLOURS = X_COLOUR, O_COLOUR, "#00795a", "#a6408a", "#8a6a00", "#5b4fc4"
"""One for each of `envs.layout.TINTS`."""

_SYMBOL_FONTS = ("DejaVuSans.ttf", "seguisym.ttf", "Apple Symbols.ttf")
"""Those of Linux, Windows and macOS. Pillow's own font has little more than ASCII."""

_OVERSAMPLING = 3
"""Pillow draws jagged curves, so discs are drawn this many times too large and then reduced."""


class Note(NamedTuple):
    """Something written on a cell."""

    text: str
    ink: str
    paper: tuple[int, ...]


def draw_state(game: Game, state: Any) -> Array:
    """`[height, width, 3]` uint8."""
    if isinstance(game, Board) and look_of(game).marks == "discs":
        return draw_discs(game, state, {})
    if grid := grid_of(game):
        is_row = isinstance(state, np.ndarray | np.generic)  # otherwise it is an object, of rules in Python
        return np.array(draw_grid(grid, state[None] if is_row else np.full(1, state, object), {}))
    return np.array(_draw_text(game.render(state)))


def draw_discs(game: Game, state: Any, notes: Mapping[int, Note]) -> Array:
    """`[height, width, 3]` uint8: a board whose marks are discs, with `notes` on some cells and a caption."""
    assert isinstance(game, Board)
    look, layout, unit = look_of(game), layout_of(game), CELL * _OVERSAMPLING
    cells, legal = game.cells(state[None]).ravel(), game.legal(state[None])[0]
    won = game.winning_stones(state) if isinstance(game, ShowsWin) else np.empty(0, np.int64)
    width, height = layout.size
    image = Image.new("RGB", (round(width * CELL) * _OVERSAMPLING, round((height + 0.6) * CELL) * _OVERSAMPLING), PAPER)
    pen, font = ImageDraw.Draw(image), ImageFont.load_default(unit // 3)

    def polygon(points: list[Point], fill: Any) -> None:
        pen.polygon([(x * unit, y * unit) for x, y in points], fill, INK, _OVERSAMPLING)

    def circle(x: float, y: float, radius: float, fill: str) -> None:
        pen.ellipse([(x - radius) * unit, (y - radius) * unit, (x + radius) * unit, (y + radius) * unit], fill, INK, 2)

    def write(text: str, x: float, y: float, ink: str = INK) -> None:
        pen.text((x * unit, y * unit), text, ink, font, anchor="mm")

    polygon(layout.frame, FRAME if layout.edges else INK)
    for player, patch in layout.edges:
        polygon(patch, DISCS[player])
    for text, place in layout.labels:
        write(text, *place)
    for cell, (x, y) in enumerate(layout.centres):
        paper = notes[cell].paper if cell in notes else WOOD if look.shape == "hexagons" else FELT
        polygon([(x + across, y + down) for across, down in layout.corners], WINNING if cell in won else paper)
        if cells[cell]:
            circle(x, y, 0.39, DISCS[cells[cell] - 1])
        elif cell in notes:
            write(notes[cell].text, x, y, notes[cell].ink)
        elif look.passes and legal[cell]:
            circle(x, y, 0.09, DISCS[game.to_play(state[None])[0]])
    count = f"Black {(cells == 1).sum()}, White {(cells == 2).sum()}. " if look.counted else ""
    write(count + _standing(game, state[None]), width / 2, height + 0.25)
    return np.array(image.reduce(_OVERSAMPLING))


def _standing(game: Game, state: Array) -> str:
    if (outcome := game.outcome(state)[0]) == ONGOING:
        return f"{('Black', 'White')[game.to_play(state)[0]]} to move."
    return ("A draw.", "Black wins.", "White wins.")[outcome]


def draw_grid(grid: Grid, state: Array, notes: Mapping[int, Note]) -> Image.Image:
    """A batch of one, with X and O as shapes and any other mark as its character. A note makes way for a mark."""
    image = Image.new("RGB", (grid.columns * CELL, grid.rows * CELL), PAPER)
    pen, margin, tints = ImageDraw.Draw(image), CELL // 5, tints_of(grid.marks)
    for cell, mark in enumerate(grid.cells(state).ravel().tolist()):
        y, x = (CELL * n for n in divmod(cell, grid.columns))
        note, colour = notes.get(cell), MARK_COLOURS[tints[mark]]
        pen.rectangle((x, y, x + CELL - 1, y + CELL - 1), note and note.paper, INK)
        left, top, right, bottom = x + margin, y + margin, x + CELL - 1 - margin, y + CELL - 1 - margin
        if mark and grid.marks[mark] == "X":
            pen.line((left, top, right, bottom), colour, width=5)
            pen.line((left, bottom, right, top), colour, width=5)
        elif mark and grid.marks[mark] == "O":
            pen.ellipse((left, top, right, bottom), outline=colour, width=5)
        elif mark:
            font = _font_with(grid.marks[mark])
            text = grid.marks[mark] if font else str(mark)
            pen.text((x + CELL / 2, y + CELL / 2), text, colour, font or _font_with("0"), anchor="mm")
        if note and mark:
            pen.text((x + CELL - 3, y + CELL - 2), note.text, note.ink, ImageFont.load_default(CELL // 4), anchor="rd")
        elif note:
            pen.text((x + CELL / 2, y + CELL / 2), note.text, note.ink, ImageFont.load_default(CELL // 3), anchor="mm")
    return image


@cache
def _font_with(character: str) -> Any:
    """A font that can draw a mark, or None. A font draws all the characters that it lacks alike."""
    size = CELL * 2 // 3
    for name in (None, *_SYMBOL_FONTS):
        with suppress(OSError):
            font = ImageFont.truetype(name, size) if name else ImageFont.load_default(size)
            if bytes(font.getmask(character)) != bytes(font.getmask("\uffff")):
                return font
    return None


def _draw_text(text: str) -> Image.Image:
    (width, height), (columns, rows) = TEXT_CELL, TEXT_GRID
    image = Image.new("RGB", (columns * width, rows * height), PAPER)
    pen = ImageDraw.Draw(image)
    for row, line in enumerate(text.splitlines()[:rows]):
        for column, character in enumerate(line[:columns]):  # one by one, since Pillow's own font is proportional
            pen.text((column * width, row * height), character, INK)
    return image
