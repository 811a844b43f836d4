"""What a page needs of a game's rules: one state at a time, in plain values.

This file, positions.py and sights.py need only the standard library, because an exported page runs them in the browser.
Moves count from 0 in `Rules`, and from 1 in every question and answer.
"""

from collections.abc import Iterable, Sequence
from typing import Any, Protocol

from envs.errors import UserError

_MOST_EVENTS_LISTED = 7


class Rules(Protocol):
    num_players: int

    def initial(self) -> Any: ...

    def step(self, state: Any, move: int) -> Any: ...

    def to_play(self, state: Any) -> int:
        """Whose turn it is, also where chance moves."""

    def chances(self, state: Any) -> dict[int, float]:
        """Each event's probability. Empty unless chance moves."""

    def legal(self, state: Any) -> list[int]:
        """Empty unless a player moves."""

    def outcome(self, state: Any) -> float | list[float] | None:
        """As a class gives it, in the game's own units."""

    def labels(self, state: Any, moves: Sequence[int]) -> list[str]: ...

    def limit(self, state: Any, moves_played: int) -> dict[str, str]:
        """`limit` and `limit_text`, if a limit on the number of moves stops the game here."""

    def picture(self, state: Any, before: Any, seat: int, actions: Iterable[int]) -> dict[str, Any]:
        """What `seat` sees of `state`, what has changed since `before`, and where to click for `actions`."""

    def view(self, state: Any, seat: int) -> list[tuple[str, str]]:
        """A label and a text for each part of what `seat` knows."""


def states_after_each(rules: Rules, moves: Sequence[int]) -> list[Any]:
    """The start, and the state after each of `moves`, which count from 1."""
    states = [rules.initial()]
    for number, move in enumerate(moves, start=1):
        state = states[-1]
        if move - 1 not in (rules.chances(state) or rules.legal(state)):
            raise UserError(f"move number {number} is illegal: {_why_illegal(rules, state, move)}")
        states.append(rules.step(state, move - 1))
    return states


def labels_json(rules: Rules, state: Any, moves: Sequence[int]) -> dict[int, str]:
    return {move + 1: label for move, label in zip(moves, rules.labels(state, moves), strict=True)}


def _why_illegal(rules: Rules, state: Any, move: int) -> str:
    if rules.outcome(state) is not None:
        return "the game is already over"
    if events := rules.labels(state, list(rules.chances(state))):
        if len(events) > _MOST_EVENTS_LISTED:
            events = [*events[:_MOST_EVENTS_LISTED], "..."]
        return f"chance moves there, and gives {', '.join(events)}, not {move}"
    return f"{move} cannot be played there"
