"""Shapes as an RGB picture."""

import math
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any

from PIL import Image, ImageDraw, ImageFont

from envs.colours import INK, PAPER
from envs.shapes import Box, Shape, frame_of

SIZE = (448, 448)
"""It is fixed, because the frames of a video must all be one size."""

SYMBOL_FONTS = ("DejaVuSans.ttf", "seguisym.ttf", "Apple Symbols.ttf")
"""Those of Linux, Windows and macOS. Pillow's own font has little more than ASCII."""

_OVERSAMPLING = 2
_NOTE_SIZE = 13 * _OVERSAMPLING
_ANCHORS = {"start": "lm", "middle": "mm", "end": "rm"}

Note = tuple[Box, str, str, Any]
"""A label for the shape that has this box: its text, its ink, and the colour behind it."""


def draw_shapes(shapes: Sequence[Shape], notes: Iterable[Note] = ()) -> Image.Image:
    painter = _Painter(frame_of(shapes))
    for shape in shapes:
        painter.paint(shape)
    for note in notes:
        painter.note(*note)
    return painter.image.reduce(_OVERSAMPLING)


class _Painter:
    """It fits `frame` into the middle of its image."""

    def __init__(self, frame: Box) -> None:
        width, height = (side * _OVERSAMPLING for side in SIZE)
        left, top, right, bottom = frame
        self._scale = min(width / (right - left), height / (bottom - top))
        self._across = (width - (left + right) * self._scale) / 2
        self._down = (height - (top + bottom) * self._scale) / 2
        self.image = Image.new("RGB", (width, height), PAPER)
        self._pen = ImageDraw.Draw(self.image)

    def paint(self, shape: Shape) -> None:
        if shape["kind"] == "text":
            font = _font(max(round(shape["size"] * self._scale), 1))
            self._pen.text(self._point(shape["at"]), shape["text"], shape["ink"], font, _ANCHORS[shape["align"]])
            return
        width = math.ceil(shape["thickness"] * self._scale)
        corners = [self._point(shape["box"][:2]), self._point(shape["box"][2:])]
        points = [self._point(point) for point in shape.get("points", ())]
        fill = shape["fill"]
        stroke = shape["stroke"] if width else None
        if fill is None and stroke is None:  # Pillow would choose a colour
            return
        if shape["kind"] == "rect":
            self._pen.rounded_rectangle(corners, shape["round"] * self._scale, fill, stroke, width)
        elif shape["kind"] == "circle":
            self._pen.ellipse(corners, fill, stroke, width)
        elif shape["kind"] == "polygon":
            self._pen.polygon(points, fill, stroke, width)
        else:
            self._pen.line(points, stroke, width, joint="curve")

    def note(self, box: Box, text: str, ink: str, paper: Any) -> None:
        left, top, right, bottom = box
        x, y = self._point([(left + right) / 2, (top + bottom) / 2])
        half_width = _NOTE_SIZE * (0.3 * len(text) + 0.4)
        half_height = _NOTE_SIZE * 0.7
        pill = (x - half_width, y - half_height, x + half_width, y + half_height)
        self._pen.rounded_rectangle(pill, half_height, paper, INK)
        self._pen.text((x, y), text, ink, _font(_NOTE_SIZE), "mm")

    def _point(self, point: Sequence[float]) -> tuple[float, float]:
        x, y = point
        return self._across + x * self._scale, self._down + y * self._scale


@lru_cache(maxsize=64)
def _font(size: int) -> Any:
    for name in SYMBOL_FONTS:
        with suppress(OSError):
            return ImageFont.truetype(name, size)
    return ImageFont.load_default(size)
