"""Reading a class's shapes."""

import math
import re

import numpy as np
import pytest

from envs.shape_picture import draw_shapes
from envs.shapes import NotShapes, read_shapes

ACTIONS = {"left": 0, (1, 2): 1}
SQUARE = {"rect": (0, 0, 1, 1)}


def test_a_shape_gets_a_box_plain_colours_and_its_action():
    given = {"circle": np.array([3, 4, 2]), "fill": "Navy", "stroke": "#F80", "text": 7, "move": (1, 2)}
    circle, text = read_shapes([given], ACTIONS)
    assert (circle["box"], circle["fill"], circle["stroke"], circle["move"]) == ([1, 2, 5, 6], "#000080", "#ff8800", 1)
    assert (text["text"], text["at"], text["ink"]) == ("7", [3, 4], "#ffffff")


def test_a_drawing_looks_the_same_in_any_units():
    def picture(unit):
        shapes = [{"rect": (0, 0, 4 * unit, 2 * unit), "fill": "red"}, {"line": [(0, 0), (4 * unit, 2 * unit)]}]
        return np.array(draw_shapes(read_shapes([*shapes, {"text": "Hi", "at": (unit, unit)}], {})))

    small = picture(1 / 256)
    assert (small == picture(1024)).all()
    assert small[150, 350].tolist() == [255, 0, 0]


@pytest.mark.parametrize(
    ("shape", "fault"),
    [
        ("circle", "a shape is a dict"),
        ({"square": (0, 0, 1)}, "needs one of the keys rect, circle, polygon, line, text"),
        (SQUARE | {"style": "x"}, "a rect has no 'style'"),
        ({"rect": (0, 0, 1)}, "rect should be (x, y, width, height)"),
        ({"circle": (0, math.nan, 1)}, "y should be a number"),
        ({"circle": (0, 0, -1)}, "radius should not be negative"),
        ({"polygon": [(0, 0), (1, 1)]}, "a list of 3 to 1,000 points"),
        (SQUARE | {"fill": "url(#picture)"}, "fill should be a name"),
        (SQUARE | {"stroke": "#ff0000\n"}, "stroke should be a name"),
        (SQUARE | {"fill": 6}, "fill should be a name"),
        (SQUARE | {"move": "right"}, "'right' is none of the class's moves"),
        (SQUARE | {"cell": 3}, "cell should be (row, column)"),
        ({"text": "Score"}, 'a text needs "at"'),
        (SQUARE | {"text": "x" * 201}, "the limit is 200"),
    ],
)
def test_a_fault_is_named_with_its_shape(shape, fault):
    with pytest.raises(NotShapes, match=r"shape \[1\] is .*" + re.escape(fault)):
        read_shapes([SQUARE, shape], ACTIONS)
