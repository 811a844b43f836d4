"""The curves of reviewed games: the first player's value after each move, with the mistakes marked.

With several players each has a curve, of their own value after their own moves.
"""

from collections.abc import Sequence
from typing import NamedTuple
from xml.etree.ElementTree import Element

import numpy as np

from envs.game import for_mover
from envs.notation import Notation
from envs.records import Record
from rl.analysis.game_words import player_names, result_text, seat_names
from rl.analysis.review import ReviewedMove
from rl.drawings.svg import INK, Drawing, add, canvas, finished, shortened

MOST_GAMES = 50

_WIDTH = 900
_PANEL = 340
"""The height of one game."""
_LEFT = 70
_RIGHT = _WIDTH - 30
_TOP = 80
_BOTTOM = _PANEL - 66
_KEY = 30
"""The height of the key, below the last game."""

_SOFT = "#5f6368"
_RULE = "#dadce0"
_CURVES = ("#0072b2", "#009e73", "#cc79a7", "#202124", "#56b4e9", "#b8860b")
_CURVE = _CURVES[0]
_WRONG = "#d55e00"
_LABEL_ROOM = 7
"""The width of a letter."""


class _Point(NamedTuple):
    x: float
    y: float
    move: ReviewedMove


def draw_curves(notation: Notation, games: Sequence[tuple[Record, Sequence[ReviewedMove]]]) -> Drawing:
    """One below the other."""
    sheet = canvas(_WIDTH, _PANEL * len(games) + _KEY)
    for row, (record, reviewed) in enumerate(games):
        panel = add(sheet, "g", transform=f"translate(0 {row * _PANEL})", font_size=12, fill=INK)
        plies = max(len(record.moves), 1)
        points = [_point(notation, move, plies) for move in reviewed]
        _write_title(panel, notation, record)
        _draw_axes(panel, notation, plies)
        if notation.game.scale.several:
            _draw_each_seat(panel, notation, points)
        else:
            _draw_curve(panel, points, _CURVE)
        _mark_mistakes(panel, notation, points)
    _draw_key(add(sheet, "g", transform=f"translate({_LEFT} {_PANEL * len(games) + 6})", font_size=12, fill=INK))
    return finished(sheet)


def _x(number: int, plies: int) -> float:
    return _LEFT + (_RIGHT - _LEFT) * number / plies


def _y(value: float) -> float:
    return _TOP + (_BOTTOM - _TOP) * (1 - value) / 2


def _point(notation: Notation, move: ReviewedMove, plies: int) -> _Point:
    value = move.value
    if not notation.game.scale.several:
        value = float(for_mover(notation.game, move.turn.state, np.array([value]))[0])
    return _Point(_x(move.turn.ply + 1, plies), _y(value), move)


def _write_title(panel: Element, notation: Notation, record: Record) -> None:
    players = " against ".join(player_names(notation, record))
    add(panel, "text", shortened(players, 80), x=_WIDTH / 2, y=26, font_size=16, font_weight="bold")
    result = f"Line {record.line} of {shortened(record.path.name, 40)}. Result: {result_text(notation, record)}."
    add(panel, "text", result, x=_WIDTH / 2, y=45, fill=_SOFT)


def _draw_axes(panel: Element, notation: Notation, plies: int) -> None:
    for value in (-1, -0.5, 0, 0.5, 1):
        y = _y(value)
        add(panel, "line", x1=_LEFT, y1=y, x2=_RIGHT, y2=y, stroke=_RULE if value else _SOFT)
        figure = f"{notation.game.scale.in_units(value):.4g}".replace("-", "−")
        add(panel, "text", figure, x=_LEFT - 8, y=y + 4, text_anchor="end", fill=_SOFT)
    side = f"translate(20 {_y(0):.0f}) rotate(-90)"
    whose = "each player" if notation.game.scale.several else seat_names(notation)[0]
    add(panel, "text", f"value for {whose}", transform=side, fill=_SOFT)
    for number in range(0, plies + 1, _tick_step(plies)):
        add(panel, "text", str(number), x=_x(number, plies), y=_BOTTOM + 36, fill=_SOFT)
    add(panel, "text", "move", x=(_LEFT + _RIGHT) / 2, y=_BOTTOM + 52, fill=_SOFT)


def _tick_step(plies: int) -> int:
    """The smallest round step that gives at most twelve ticks."""
    steps = (digit * 10**power for power in range(9) for digit in (1, 2, 5))
    return next(step for step in steps if plies <= 12 * step)


def _draw_each_seat(panel: Element, notation: Notation, points: Sequence[_Point]) -> None:
    names = seat_names(notation)
    for player, name in enumerate(names):
        colour = _CURVES[player]
        _draw_curve(panel, [point for point in points if point.move.turn.player == player], colour)
        x = _WIDTH / 2 + 90 * (player - (len(names) - 1) / 2)
        add(panel, "text", name, x=x, y=63, fill=colour, font_weight="bold")


def _draw_curve(panel: Element, points: Sequence[_Point], colour: str) -> None:
    corners = " ".join(f"{point.x:.1f},{point.y:.1f}" for point in points)
    add(panel, "polyline", points=corners, fill="none", stroke=colour, stroke_width=1.5)
    for point in points:
        _dot(panel, point.x, point.y, 2.5, colour, filled=point.move.exact)


def _mark_mistakes(panel: Element, notation: Notation, points: Sequence[_Point]) -> None:
    """A mistake that takes its curve down has its name below it. A name with no room is left out."""
    makers = seat_names(notation)
    free_from = [0.0] * len(makers)
    for x, y, move in points:
        if move.mistake is None:
            continue
        turn = move.turn
        label = notation.label(turn.state, turn.action)
        dot = _dot(panel, x, y, 5.5, _WRONG, filled=move.exact)
        add(dot, "title", f"Move {turn.ply + 1}, {makers[turn.player]}: {label}, a {move.mistake} mistake")
        label = shortened(label, 14)
        half = _LABEL_ROOM * len(label) / 2
        if x - half >= free_from[turn.player]:
            goes_down = turn.player == 0 or notation.game.scale.several
            add(panel, "text", label, x=min(x, _WIDTH - half), y=y + 19 if goes_down else y - 10, fill=_WRONG)
            free_from[turn.player] = x + half


def _draw_key(key: Element) -> None:
    entries = (
        ("estimated value", 2.5, _CURVE, False),
        ("exact value", 2.5, _CURVE, True),
        ("likely mistake", 5.5, _WRONG, False),
        ("proven mistake", 5.5, _WRONG, True),
    )
    for place, (words, radius, colour, filled) in enumerate(entries):
        x = 110 + 160 * place
        _dot(key, x, 0, radius, colour, filled)
        add(key, "text", words, x=x + 12, y=4, text_anchor="start")


def _dot(parent: Element, x: float, y: float, radius: float, colour: str, filled: bool) -> Element:
    fill = colour if filled else "white"
    return add(parent, "circle", cx=x, cy=y, r=radius, fill=fill, stroke=colour, stroke_width=1.5)
