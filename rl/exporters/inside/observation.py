"""What the network sees of a position, as one flat list. It repeats `AdaptedGame.observe`, which needs NumPy."""

from array import array
from collections.abc import Iterable, Iterator
from typing import Any

from envs.encoding.encoder import Encoder
from rl.exporters.inside.board import ClassBoard
from rl.exporters.inside.positions import Position
from rl.exporters.inside.rules import ClassRules


class Observer:
    def __init__(self, rules: ClassRules, board: ClassBoard | None) -> None:
        self._rules = rules
        self._board = board if rules.description.shows_board else None
        self._encoder = Encoder(rules.description.encoding) if rules.description.encoding else None

    def __call__(self, position: Position) -> list[float]:
        state = position.state
        if self._encoder:
            seat = position.to_play
            return array("f", self._encoder.encode(self._rules.view(state, seat), seat)).tolist()
        seen = self._board.planes(state) if self._board else []
        if self._rules.has("observe"):
            seen += _flat(self._rules.observe(state))
        return seen


def _flat(nested: Any) -> Iterator[float]:
    if not isinstance(nested, Iterable):
        yield float(nested)
        return
    for part in nested:
        yield from _flat(part)
