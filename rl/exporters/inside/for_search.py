"""The rules as the JavaScript search asks about them. It knows a position by its number."""

from collections.abc import Callable
from typing import Any

from rl.exporters.inside.positions import Position


class ForSearch:
    """For one search, whose root has the number 0."""

    def __init__(self, root: Position, observe: Callable[[Position], list[float]]) -> None:
        self._positions = [root]
        self._observe = observe
        self._keys: dict[bytes, int] = {}

    def step(self, number: int, move: int) -> int:
        self._positions.append(self._positions[number].after(move))
        return len(self._positions) - 1

    def key(self, number: int) -> int:
        position = self._positions[number]
        return self._keys.setdefault(position.rules.identity(position.state), len(self._keys))

    def to_play(self, number: int) -> int:
        return self._positions[number].to_play

    def outcome(self, number: int) -> Any:
        return self._positions[number].outcome

    def chances(self, number: int) -> list[tuple[int, float]]:
        return list(self._positions[number].chances.items())

    def legal(self, number: int) -> list[int]:
        return self._positions[number].legal

    def observe(self, number: int) -> list[float]:
        return self._observe(self._positions[number])
