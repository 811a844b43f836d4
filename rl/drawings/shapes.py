"""A position as a small picture, for a game that is drawn as shapes."""

from xml.etree.ElementTree import Element

from envs.arrays import Array
from envs.game import Game
from envs.layout import Point
from envs.shapes import Shape, frame_of
from rl.drawings.svg import add

_LONGER_SIDE = 96.0


class ShapesPicture:
    """Every card shows the first player's side of the table, so that they can be compared."""

    def __init__(self, game: Game) -> None:
        self._game = game

    def size(self, state: Array) -> Point:
        left, top, right, bottom = frame_of(self._game.drawing(state[0], 0))
        scale = _LONGER_SIDE / max(right - left, bottom - top)
        return scale * (right - left), scale * (bottom - top)

    def draw(self, parent: Element, state: Array, before: Array | None, left: float, top: float) -> None:
        shapes = self._game.drawing(state[0], 0)
        frame_left, frame_top, right, bottom = frame_of(shapes)
        scale = _LONGER_SIDE / max(right - frame_left, bottom - frame_top)
        group = add(parent, "g", class_="drawing", stroke_linecap="round", stroke_linejoin="round")
        for shape in shapes:
            _add_shape(group, shape, scale, (left - scale * frame_left, top - scale * frame_top))


def _add_shape(group: Element, shape: Shape, scale: float, origin: Point) -> None:
    def placed(x: float, y: float) -> Point:
        return origin[0] + scale * x, origin[1] + scale * y

    kind = shape["kind"]
    if kind == "text":
        x, y = placed(*shape["at"])
        size = scale * shape["size"]
        add(
            group,
            "text",
            shape["text"],
            x=x,
            y=y + 0.35 * size,
            font_size=size,
            fill=shape["ink"],
            text_anchor=shape["align"],
        )
        return
    left, top = placed(*shape["box"][:2])
    right, bottom = placed(*shape["box"][2:])
    paint = {
        "fill": shape["fill"] or "none",
        "stroke": shape["stroke"] or "none",
        "stroke_width": scale * shape["thickness"],
    }
    if kind == "rect":
        add(group, "rect", x=left, y=top, width=right - left, height=bottom - top, rx=scale * shape["round"], **paint)
    elif kind == "circle":
        add(group, "circle", cx=(left + right) / 2, cy=(top + bottom) / 2, r=(right - left) / 2, **paint)
    else:
        points = " ".join("{:.2f},{:.2f}".format(*placed(x, y)) for x, y in shape["points"])
        add(group, "polyline" if kind == "line" else "polygon", points=points, **paint)
