"""The look of a board with layers or missing cells, for a class that has no `drawing`. A cell is 1 wide."""

from collections.abc import Sequence
from string import ascii_lowercase
from typing import Any, TypeAlias

from envs.adapters.board_layout import BoardLayout
from envs.board import DEFAULT_MARKS
from envs.layout import tints_of
from envs.shapes import LETTER_WIDTH

Stack: TypeAlias = tuple[int, ...] | None
"""A cell's mark in each layer. None where the board has no cell."""

_GROUNDS = ("#efe9da", "#dfd0a8", "#cbb27a", "#b3945a", "#977845", "#7a5f36")
"""A cell is darker the higher its mark in the lowest layer that has no pieces."""


def board_shapes(layout: BoardLayout, stacks: Sequence[Stack]) -> list[dict[str, Any]]:
    """`stacks` go row by row."""
    shapes = _coordinates(layout)
    for place, stack in enumerate(stacks):
        if stack is not None:
            row, column = divmod(place, layout.columns)
            shapes += _cell(layout.layers, stack, row, column)
    return shapes


def _coordinates(layout: BoardLayout) -> list[dict[str, Any]]:
    size = 0.1 + 0.025 * max(layout.rows, layout.columns)
    style = {"size": size, "ink": "dimgray"}
    has_letters = layout.columns <= len(ascii_lowercase)
    names = [ascii_lowercase[column] if has_letters else column + 1 for column in range(layout.columns)]
    across = [{"text": name, "at": (column + 0.5, -size), **style} for column, name in enumerate(names)]
    down = [{"text": row + 1, "at": (-size, row + 0.5), **style} for row in range(layout.rows)]
    return across + down


def _cell(layers: Sequence[str], stack: Sequence[int], row: int, column: int) -> list[dict[str, Any]]:
    """One layer's mark is a piece. The others are written along the top edge."""
    pieces = _layer_of_pieces(layers)
    below = [layer for layer in range(len(layers)) if layer != pieces]
    shade = min(stack[below[0]], len(_GROUNDS) - 1) if below else 0
    square = {"rect": (column, row, 1, 1), "fill": _GROUNDS[shade], "stroke": "gray", "cell": (row, column)}
    shapes: list[dict[str, Any]] = [square]
    if mark := stack[pieces]:
        marks = layers[pieces]
        centre = (column + 0.5, row + (0.58 if below else 0.5))
        shapes.append({"circle": (*centre, 0.32), "fill": tints_of(marks)[mark], "text": marks[mark]})
    if any(stack[layer] for layer in below):
        text = " ".join(_written(layers[layer], stack[layer]) for layer in below)
        size = min(0.26, 0.9 / (LETTER_WIDTH * len(text)))
        ink = "white" if shade > 3 else "black"
        shapes.append({"text": text, "at": (column + 0.06, row + 0.17), "size": size, "align": "left", "ink": ink})
    return shapes


def _layer_of_pieces(layers: Sequence[str]) -> int:
    """The last whose marks are not numbers, since those are heights or counts."""
    lettered = [layer for layer, marks in enumerate(layers) if not marks[1].isdigit()]
    return max(lettered, default=len(layers) - 1)


def _written(marks: str, mark: int) -> str:
    return str(mark) if marks == DEFAULT_MARKS else marks[mark]
