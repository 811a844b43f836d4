"""`Rules`: a game one state at a time, as a user's class or another library gives it."""

import math
from collections.abc import Callable, Sequence
from random import Random
from typing import Any, Protocol, TypeAlias

import numpy as np

from envs.adapters.board_layout import BoardLayout
from envs.arrays import ONGOING
from envs.errors import UserError
from envs.facts import Scale, Symmetry

MAX_ACTIONS = 2**15 - 1
MAX_MOVES = 100_000
MAX_PLAYERS = 6
MAX_OBSERVATION = 2**20
_MOVES_SHOWN = 200

NO_HIDDEN_INFORMATION = "To play a game with hidden information, Nought needs it as a class with view(state, player)"

Odds: TypeAlias = tuple[tuple[int, float], ...]
"""Each event and its probability, in the order of the events. Empty where a player moves."""

Outcome: TypeAlias = float | tuple[float, ...]
"""`ONGOING`, or player 0's result from -1 to 1, or with `Scale.several` every player's."""

FindLine: TypeAlias = Callable[[], Sequence[int]]
"""Gives the moves that lead to a state. They are seldom needed, and a game may be long."""


class Rules(Protocol):
    """Answers are already checked, and a wrong one raises `BrokenRule`."""

    instance: Any
    """Of the user's class, if there is one."""
    num_actions: int
    max_moves: int
    unlimited: bool
    """Whether the rules set no limit on moves, so that `max_moves` is only how far the checks play."""
    num_players: int
    has_chance: bool
    hidden: bool
    """Whether players see only their own views. The rules are then `HiddenRules` too."""
    observation_shape: tuple[int, ...]
    layout: BoardLayout | None
    observes: bool
    """False where the observation is just the planes of the `layout`."""

    @property
    def scale(self) -> Scale: ...

    def initial(self) -> Any: ...

    def step(self, state: Any, action: int, by_chance: bool | None = None) -> Any:
        """Whoever knows whether chance moves says so, which spares the rules from being asked again."""

    def own_copy(self, state: Any) -> Any:
        """A state that stays as it is, even if whoever gave this one goes on to change it in place."""

    def identity(self, state: Any) -> bytes:
        """Equal only for states with the same future, and the same in every process."""

    def size(self, state: Any, identity: bytes) -> int:
        """About how many bytes the state takes."""

    def describe(self, state: Any) -> tuple[int, Outcome, Sequence[int]]:
        """The player to move, the outcome, and the legal actions: none where chance moves, or after the end."""

    def chances(self, state: Any) -> Odds:
        """For an unfinished state."""

    def observe(self, state: Any) -> bytes:
        """`observation_shape` float32 values."""

    def render(self, state: Any) -> str: ...

    def move_name(self, state: Any, action: int) -> str:
        """Empty if moves have no names."""

    def line_name(self, moves: Sequence[int]) -> str:
        """Moves from the start by name, as `--position` takes them. Empty if they have no names."""

    def roll_out(self, state: Any, moves_left: int, random: Random) -> float:
        """Player 0's outcome after uniformly random play from an unfinished state."""


class HiddenRules(Rules, Protocol):
    """What one player knows of a state. Each of these is asked of any state: at chance, and after the end too."""

    def view(self, state: Any, player: int) -> Any:
        """All that the player knows, as the rules themselves put it."""

    def view_identity(self, state: Any, player: int) -> bytes:
        """Equal for the states that the player cannot tell apart, and the same in every process."""

    def view_parts(self, state: Any, player: int) -> list[tuple[str, str]]:
        """`Game.view_parts`."""

    def observe_as(self, state: Any, player: int) -> bytes:
        """`observe`, from that player's view alone."""


def make_scale(players: int, score_range: tuple[float, float] | None) -> Scale:
    """Play that never ends is the worst result in a solitaire. Otherwise it is a draw, or the middle score, for all."""
    return Scale(score_range, endless=-1 if players == 1 else 0, several=players > 2)


def first_result(outcome: Outcome) -> float:
    """Player 0's, or `ONGOING`."""
    return outcome[0] if isinstance(outcome, tuple) else outcome


def scaled(scores: Any, score_range: tuple[float, float]) -> Any:
    """From the game's own units to -1..1."""
    low, high = score_range
    return (2 * scores - (low + high)) / (high - low)


def draw_event(odds: Odds, random: Random) -> int:
    events, probabilities = zip(*odds, strict=True)
    return random.choices(events, probabilities)[0]


def random_move(rules: Rules, state: Any, random: Random) -> int | None:
    """Any legal action, or an event by its probability. None after the end."""
    _, outcome, legal = rules.describe(state)
    if legal:
        return random.choice(legal)
    return draw_event(rules.chances(state), random) if outcome == ONGOING else None


def ways_on(rules: Rules, state: Any) -> Sequence[int]:
    """The legal actions, or the events."""
    _, outcome, legal = rules.describe(state)
    if legal or outcome != ONGOING:
        return legal
    return [event for event, _ in rules.chances(state)]


class BrokenRule(UserError):
    """What one of the user's methods did wrong. Whoever knows the way to that state adds it with `after`.

    `rules` name the moves of that way.
    """

    def __init__(self, problem: str, rules: Rules | None = None) -> None:
        super().__init__(problem)
        self.rules = rules

    def __reduce__(self) -> tuple[type, tuple[str]]:
        return BrokenRule, (str(self),)  # the user's class need not be one that can go to another process

    def after(self, moves: Sequence[int]) -> UserError:
        if not moves:
            return UserError(f"{self}\nThis was at the start of the game.")
        place = place_of(moves, self.rules)
        if place == place_of(moves):
            place += f" (counted from 1; your code saw the actions {list(moves[:_MOVES_SHOWN])})"
        return UserError(f"{self}\nThis was {place}.")


class NotTheSame(UserError):
    """Two states have one identity, and yet are not one position. Each line is the moves that lead to one."""

    def __init__(
        self, evidence: str, line: Sequence[int], other_line: Sequence[int], rules: Rules | None = None
    ) -> None:
        super().__init__(
            f"the state {place_of(line, rules)} and the state {place_of(other_line, rules)} have the same content "
            f"as far as Nought can read it, but {evidence}.\nPut everything that the rules depend on into the state, "
            "as tuples, frozensets, numbers, text, enums or compared fields of a frozen dataclass."
        )


def place_of(moves: Sequence[int], rules: Rules | None = None) -> str:
    """Where the moves lead, with them written as `--position` takes them: by name, if `rules` name them."""
    if not moves:
        return "at the start"
    shown = moves[:_MOVES_SHOWN]
    names = "" if rules is None else rules.line_name(shown)
    line = f'"{names}"' if names else ",".join(str(move + 1) for move in shown)
    more = f" and {len(moves) - _MOVES_SHOWN:,} more" if len(moves) > _MOVES_SHOWN else ""
    return f"after the moves {line}{more}"


def identity_symmetry(rules: Rules) -> Symmetry:
    return Symmetry(np.arange(math.prod(rules.observation_shape)), np.arange(rules.num_actions))
