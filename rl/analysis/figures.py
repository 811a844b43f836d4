"""The figures of an analysed position, in the game's own units. `rl.api` names them, so this stays light."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple


class MoveFigures(NamedTuple):
    """What the search made of one legal move. `prior` and `value` are None where they are not known."""

    move: int
    name: str
    prior: float | None
    visits: int
    value: float | None
    """For the player who makes it."""


class MixedMoveFigures(NamedTuple):
    """The same where something is hidden. There is no search, and the player draws its move."""

    move: int
    name: str
    prior: float
    visits: int
    value: None
    probability: float
    """With which the player makes it."""


@dataclass(frozen=True)
class Analysis:
    """Of a position in which a player is to move."""

    move: int
    value: float
    """For the player to move: from -1 to 1 or, with scores, in the game's units."""
    policy: list[float]
    """Over all actions; 0 for an illegal one."""
    name: str
    """Of `move`, such as `f5`. For a move with no name it is the number that a person would type, counted from 1."""
    moves: Sequence[MoveFigures | MixedMoveFigures]
    """Every legal move, in ascending order."""
    player: int
    """Whose `value` it is, from 0: who the position says is to move, even if that player has to pass."""


class EventFigures(NamedTuple):
    """One thing that chance may do."""

    event: int
    name: str
    probability: float
    value: float
    """The search's, after it, for the player whose turn it was."""


@dataclass(frozen=True)
class ChanceAnalysis:
    """Of a position in which chance moves."""

    events: list[EventFigures]

    @property
    def value(self) -> float:
        return sum(event.probability * event.value for event in self.events)
