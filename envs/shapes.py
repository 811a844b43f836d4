"""Checking the shapes that a class's `drawing` gives, and putting them in the one form that pages and pictures draw.

A class gives dicts, in any units, with x to the right and y downwards. Later shapes lie on top.

    {"rect": (x, y, width, height)}    {"circle": (x, y, radius)}    {"text": "Score", "at": (x, y)}
    {"line": [(x, y), (x, y), ...]}    {"polygon": [(x, y), (x, y), (x, y), ...]}

This needs only the standard library, because an exported page runs it in the browser.
"""

import numbers
import reprlib
from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any, TypeAlias

from envs.colours import INK, SEAT_COLOURS, ink_on, read_colour
from envs.text import one_line

Shape: TypeAlias = dict[str, Any]
"""Its `kind`, its `box`, and a `move` (an action) or a `cell` if it can be clicked. Colours are `#rrggbb` or None.

A text has `text`, `at`, `size`, `align` and `ink`. The others have `fill`, `stroke` and `thickness`, a rect has
`round`, and lines and polygons have `points`. What a class writes on a shape becomes a text of its own.
"""

Box: TypeAlias = Sequence[float]
"""Left, top, right and bottom."""

MOST_SHAPES = 20_000
MOST_POINTS = 1000
LONGEST_TEXT = 200
LARGEST_NUMBER = 1_000_000

LETTER_WIDTH = 0.6
"""In heights of a letter. No font is known here, so this is a little more than most of them need."""

_ON_ANY = ("move", "cell")
_ON_AREAS = ("fill", "stroke", "thickness", "text", "ink", "size", *_ON_ANY)
_KEYS = {
    "rect": ("round", *_ON_AREAS),
    "circle": _ON_AREAS,
    "polygon": _ON_AREAS,
    "line": ("stroke", "thickness", *_ON_ANY),
    "text": ("at", "ink", "size", "align", *_ON_ANY),
}
"""Each kind of shape, and the other keys that it may have."""

_ANCHORS = {"left": "start", "center": "middle", "centre": "middle", "right": "end"}
"""From a class's `align` to SVG's word for it."""
_LEFT_OF_ANCHOR = {"start": 0.0, "middle": 0.5, "end": 1.0}

# What a class leaves out, as a share of the whole drawing's longer side.
_OUTLINE = 1 / 300
_LINE = 1 / 100
_TEXT = 1 / 18


class NotShapes(Exception):
    """Its text ends a sentence that begins with the call."""


class _Fault(Exception):
    """What is wrong with one shape."""


def read_shapes(answer: Any, actions: Mapping[Hashable, int]) -> list[Shape]:
    """`actions` numbers the class's moves. There is always at least one shape, if only an empty text."""
    if not isinstance(answer, list | tuple):
        example = '[{"circle": (0, 0, 1), "fill": "red"}]'
        raise NotShapes(f"gave {reprlib.repr(answer)}; it should give a list of shapes, such as {example}")
    if len(answer) > MOST_SHAPES:
        raise NotShapes(f"gave more than {MOST_SHAPES:,} shapes, which is the limit")
    shapes = []
    for place, given in enumerate(answer or [{"text": "", "at": (0, 0)}]):
        try:
            shapes += _read_shape(given, actions)
        except _Fault as fault:
            raise NotShapes(f"gave a list whose shape [{place}] is {_shown(given)}: {fault}") from None

    left, top, right, bottom = box_around(shape["box"] for shape in shapes)
    side = max(right - left, bottom - top) or 1.0
    return [_with_sizes(shape, side) for shape in shapes]


def box_around(boxes: Iterable[Box]) -> list[float]:
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return [min(lefts), min(tops), max(rights), max(bottoms)]


def frame_of(shapes: Iterable[Shape]) -> list[float]:
    """The box that a picture shows: all the shapes, with their strokes and a margin."""
    box = box_around(_grown(shape["box"], shape.get("thickness", 0) / 2) for shape in shapes)
    left, top, right, bottom = box
    return _grown(box, 0.03 * max(right - left, bottom - top) or 1.0)


def _read_shape(given: Any, actions: Mapping[Hashable, int]) -> list[Shape]:
    """The shape, and then any text that is written on it."""
    kind = _kind(given)
    target = _target(given, actions)
    if kind == "text":
        if "at" not in given:
            raise _Fault('a text needs "at": (x, y)')
        return [_text(given, _numbers(given["at"], "at", ("x", "y")), INK) | target]

    shape = {"kind": kind, **_geometry(kind, given), **_paint(given), **target}
    if given.get("text") is None:
        return [shape]
    left, top, right, bottom = shape["box"]
    label = _text(given, [(left + right) / 2, (top + bottom) / 2], ink_on(shape["fill"]))
    fitting_size = min(0.55 * (bottom - top), 0.8 * (right - left) / (LETTER_WIDTH * max(len(label["text"]), 1)))
    return [shape, label | {"size": label["size"] or fitting_size}]


def _kind(given: Any) -> str:
    if not isinstance(given, Mapping):
        raise _Fault('a shape is a dict, such as {"rect": (x, y, width, height)}')
    kind = next((kind for kind in _KEYS if kind in given), None)
    if kind is None:
        raise _Fault(f"it needs one of the keys {', '.join(_KEYS)}")
    for key in given:
        if key != kind and key not in _KEYS[kind]:
            raise _Fault(f"a {kind} has no {reprlib.repr(key)}. It may have {', '.join(_KEYS[kind])}")
    return kind


def _geometry(kind: str, given: Mapping[str, Any]) -> Shape:
    if kind == "rect":
        x, y, width, height = _numbers(given[kind], kind, ("x", "y", "width", "height"))
        _length(width, "width")
        _length(height, "height")
        corner = min(_length(given.get("round", 0), "round"), width / 2, height / 2)
        return {"box": [x, y, x + width, y + height], "round": corner}
    if kind == "circle":
        x, y, radius = _numbers(given[kind], kind, ("x", "y", "radius"))
        return {"box": _grown([x, y, x, y], _length(radius, "radius"))}

    fewest = 2 if kind == "line" else 3
    listed = _listed(given[kind])
    if not fewest <= len(listed) <= MOST_POINTS:
        raise _Fault(f"{kind} should be a list of {fewest} to {MOST_POINTS:,} points, each (x, y)")
    points = [_numbers(point, f"each point of a {kind}", ("x", "y")) for point in listed]
    return {"box": box_around([x, y, x, y] for x, y in points), "points": points}


def _paint(given: Mapping[str, Any]) -> Shape:
    return {
        "fill": _colour(given.get("fill"), "fill"),
        "stroke": _colour(given.get("stroke", INK), "stroke"),
        "thickness": _length(given["thickness"], "thickness") if "thickness" in given else None,
    }


def _text(given: Mapping[str, Any], at: list[float], usual_ink: str) -> Shape:
    if not isinstance(given["text"], str | numbers.Real):
        raise _Fault("text should be a str or a number")
    text = str(given["text"])
    if len(text) > LONGEST_TEXT:
        raise _Fault(f"its text has {len(text):,} characters; the limit is {LONGEST_TEXT}")
    if "\n" in text:
        raise _Fault("a text is one line. Give each line a shape of its own")
    align = given.get("align", "center")
    if not isinstance(align, str) or align not in _ANCHORS:
        raise _Fault("align should be left, center or right")
    return {
        "kind": "text",
        "box": [*at, *at],
        "text": one_line(text),
        "at": at,
        "size": _length(given["size"], "size") if "size" in given else None,
        "align": _ANCHORS[align],
        "ink": _colour(given.get("ink"), "ink") or usual_ink,
    }


def _target(given: Mapping[str, Any], actions: Mapping[Hashable, int]) -> Shape:
    """None names nothing, so that a class can write `move if ... else None`."""
    move = given.get("move")
    cell = given.get("cell")
    if move is not None and cell is not None:
        raise _Fault("it may name a move or a cell, but not both")
    if cell is not None:
        pair = _listed(cell)
        if len(pair) != 2 or not all(isinstance(number, numbers.Integral) for number in pair):
            raise _Fault("cell should be (row, column), as move_cells gives it")
        return {"cell": [int(number) for number in pair]}
    if move is None:
        return {}
    try:
        return {"move": actions[move]}
    except (KeyError, TypeError):
        raise _Fault(f"{reprlib.repr(move)} is none of the class's moves") from None


def _with_sizes(shape: Shape, side: float) -> Shape:
    """Fills in those that were left out, which depend on the units."""
    if shape["kind"] != "text":
        usual = side * (_LINE if shape["kind"] == "line" else _OUTLINE)
        return shape | {"thickness": usual if shape["thickness"] is None else shape["thickness"]}
    size = side * _TEXT if shape["size"] is None else shape["size"]
    width = size * LETTER_WIDTH * len(shape["text"])
    x, y = shape["at"]
    left = x - width * _LEFT_OF_ANCHOR[shape["align"]]
    return shape | {"size": size, "box": [left, y - size / 2, left + width, y + size / 2]}


def _colour(value: Any, key: str) -> str | None:
    if value is None:
        return None
    if isinstance(value, numbers.Integral) and int(value) in range(len(SEAT_COLOURS)):
        return SEAT_COLOURS[int(value)]
    if isinstance(value, str) and (colour := read_colour(value)):
        return colour
    raise _Fault(f'{key} should be a name such as "wheat", "#rrggbb", a player\'s number for their colour, or None')


def _listed(value: Any) -> list[Any]:
    """Empty for what is no tuple, list or array."""
    value = value.tolist() if hasattr(value, "tolist") else value
    return list(value) if isinstance(value, list | tuple) else []


def _numbers(value: Any, key: str, names: tuple[str, ...]) -> list[float]:
    listed = _listed(value)
    if len(listed) != len(names):
        raise _Fault(f"{key} should be ({', '.join(names)})")
    return [_number(number, name) for number, name in zip(listed, names, strict=True)]


def _number(value: Any, name: str) -> float:
    is_number = isinstance(value, numbers.Real)
    if not (is_number and abs(value) <= LARGEST_NUMBER):
        raise _Fault(f"{name} should be a number from {-LARGEST_NUMBER:,} to {LARGEST_NUMBER:,}")
    return float(value)


def _length(value: Any, name: str) -> float:
    length = _number(value, name)
    if length < 0:
        raise _Fault(f"{name} should not be negative")
    return length


def _grown(box: Box, by: float) -> list[float]:
    left, top, right, bottom = box
    return [left - by, top - by, right + by, bottom + by]


def _shown(given: Any) -> str:
    """Briefly. `reprlib` would sort a dict's keys, and leave some out."""
    if not isinstance(given, Mapping):
        return reprlib.repr(given)
    return "{" + ", ".join(f"{reprlib.repr(key)}: {reprlib.repr(given[key])}" for key in given)[:300] + "}"
