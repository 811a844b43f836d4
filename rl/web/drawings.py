"""A position's shapes as the JSON that drawn_board.js draws. An exported page runs this file too.

What can be clicked is a target: a cell, written as `"row,column"`, or a move, written as its number from 1.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from envs.shapes import Shape, frame_of

Cells = Sequence[Sequence[int]]


def drawings_json(
    now: Sequence[list[Shape]], before: Sequence[list[Shape]], cells: Mapping[int, Cells]
) -> dict[str, Any]:
    """`now` and `before` have a drawing for each seat that may be shown. `cells` are those of some actions."""
    drawings = [_drawing_json(shapes, earlier) for shapes, earlier in zip(now, before, strict=True)]
    are_alike = all(drawing == drawings[0] for drawing in drawings)
    return {
        "drawings": drawings[:1] if are_alike else drawings,
        "clicks": {action + 1: list(map(_cell_text, own)) for action, own in cells.items()},
    }


def _drawing_json(shapes: list[Shape], earlier: list[Shape]) -> dict[str, Any]:
    return {
        "shapes": [_shape_json(shape) for shape in shapes],
        "frame": frame_of(shapes),
        "last": _changed_targets(shapes, earlier),
    }


def _shape_json(shape: Shape) -> dict[str, Any]:
    return {key: value for key, value in shape.items() if key not in ("move", "cell")} | {"target": _target(shape)}


def _target(shape: Shape) -> str | None:
    if "cell" in shape:
        return _cell_text(shape["cell"])
    return str(shape["move"] + 1) if "move" in shape else None


def _cell_text(cell: Sequence[int]) -> str:
    row, column = cell
    return f"{row},{column}"


def _changed_targets(shapes: list[Shape], earlier: list[Shape]) -> list[str]:
    """Those that are where they were, but look different. A card that has only moved along a hand is not one."""
    now = _by_target(shapes)
    before = _by_target(earlier)
    stayed = [target for target in now if target in before and now[target][0]["box"] == before[target][0]["box"]]
    return [target for target in stayed if now[target] != before[target]]


def _by_target(shapes: list[Shape]) -> dict[str, list[Shape]]:
    """Each target's shapes, with those that are drawn within one of them straight after it, as a piece is."""
    found = defaultdict(list)
    latest: Shape | None = None
    for shape in shapes:
        latest = shape if _target(shape) else latest
        if latest and _is_within(shape, latest):
            found[str(_target(latest))].append(shape)
    return found


def _is_within(inner: Shape, outer: Shape) -> bool:
    left, top, right, bottom = inner["box"]
    outer_left, outer_top, outer_right, outer_bottom = outer["box"]
    return outer_left <= left and outer_top <= top and right <= outer_right and bottom <= outer_bottom
