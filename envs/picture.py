"""A state as an RGB picture: the grid of a `Board`, and the text rendering of any other game."""

from typing import Any

import numpy as np
from PIL import Image, ImageDraw

from envs.game import Array, Board, Game

CELL = 48
TEXT_CELL = (8, 14)
TEXT_GRID = (64, 32)
"""Columns and rows of text in a picture. It is fixed, because the frames of a video must all be one size."""

PAPER, INK, X_COLOUR, O_COLOUR = "#ffffff", "#444444", "#0072b2", "#d55e00"


def draw_state(game: Game, state: Any) -> Array:
    """`[height, width, 3]` uint8."""
    if isinstance(game, Board):
        return np.array(_draw_board(game.cells(state[None])[0]))
    return np.array(_draw_text(game.render(state)))


def _draw_board(cells: Array) -> Image.Image:
    rows, columns = cells.shape
    image = Image.new("RGB", (columns * CELL, rows * CELL), PAPER)
    pen = ImageDraw.Draw(image)
    margin = CELL // 5
    for (row, column), cell in np.ndenumerate(cells):
        x, y = column * CELL, row * CELL
        pen.rectangle((x, y, x + CELL - 1, y + CELL - 1), outline=INK)
        left, top, right, bottom = x + margin, y + margin, x + CELL - 1 - margin, y + CELL - 1 - margin
        if cell == 1:
            pen.line((left, top, right, bottom), X_COLOUR, width=5)
            pen.line((left, bottom, right, top), X_COLOUR, width=5)
        elif cell == 2:
            pen.ellipse((left, top, right, bottom), outline=O_COLOUR, width=5)
    return image


def _draw_text(text: str) -> Image.Image:
    (width, height), (columns, rows) = TEXT_CELL, TEXT_GRID
    image = Image.new("RGB", (columns * width, rows * height), PAPER)
    pen = ImageDraw.Draw(image)
    for row, line in enumerate(text.splitlines()[:rows]):
        for column, character in enumerate(line[:columns]):  # one by one, since Pillow's own font is proportional
            pen.text((column * width, row * height), character, INK)
    return image
