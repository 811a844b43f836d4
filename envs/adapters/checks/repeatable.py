"""Checking that a user's class gives the same answer twice, and leaves its states as they are."""

import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from envs.adapters.checks.mutation import MUTATED, is_hashable
from envs.adapters.checks.random_games import Played, random_games
from envs.adapters.plain.class_rules import UserRules
from envs.adapters.rules import BrokenRule, Odds, Outcome
from envs.arrays import ONGOING

USE_CHANCES = "For dice or cards, add a method chances(state) that lists (event, probability), and let step apply one."
_MOST_NUMBERS = 2**25
"""Of observations that are asked for twice. Only a game with very large ones reaches it."""


class _Call(NamedTuple):
    method: str
    arguments: tuple[Any, ...]
    answer: Any
    game: list[int]
    """The moves of the whole game, which its calls share."""
    moves_played: int


def check_rules(rules: UserRules, slowness: int = 1) -> list[Played]:
    """Play at random and ask everything twice, for what a single answer cannot show. Gives the games played."""
    watched = _Watched(rules)
    try:
        games = random_games(watched, slowness)
        if not games[0].moves:
            raise rules.broken("outcome", [rules.initial()], "says that the game is over; it should give None")
    except BrokenRule as error:
        raise error.after(watched.moves) from error.__cause__
    # With two actions one answer cannot show a mask: [1, 0] is also a list, and a list may name an action twice.
    lengths = {len(call.answer) for call in watched.calls if call.method == "legal"}
    rules.legal_reader.always_two_long = rules.num_actions == 2 and lengths == {2}
    for call in reversed(watched.calls):
        try:
            _, answer = watched.answer(call.method, *call.arguments)
            if answer != call.answer:
                problem = f"gave two different answers. It should depend on its arguments alone. {USE_CHANCES}"
                raise rules.broken(_own_name(call.method), call.arguments, problem)
        except BrokenRule as error:
            raise error.after(call.game[: call.moves_played]) from error.__cause__
    return games


def _own_name(method: str) -> str:
    """Of the class's method that stands behind one of `UserRules`."""
    return "view" if method == "view_identity" else method


class _Watched(UserRules):
    """The same rules, noting each answer and whether a call changed its state."""

    def __init__(self, rules: UserRules) -> None:
        vars(self).update(vars(rules))
        self.rules = rules
        self.moves: list[int] = []
        self.calls: list[_Call] = []
        self.numbers = 0

    def initial(self) -> Any:
        self.moves = []
        return self._note("initial")

    def step(self, state: Any, action: int, by_chance: bool | None = None) -> Any:
        after = self._note("step", state, action)
        self.moves.append(action)
        return after

    def describe(self, state: Any) -> tuple[int, Outcome, Sequence[int]]:
        outcome = self._note("outcome", state)
        rolls = outcome == ONGOING and self.has_chance and self._note("chances", state)
        if self.observes and not rolls and self.numbers < _MOST_NUMBERS:
            self.numbers += math.prod(self.observation_shape)
            self._note("observe", state)
        if self.drawn_layout:
            self._note("board_rows", state)
        if self.hidden:
            for player in range(self.num_players):
                self._note("view_identity", state, player)
        if len(self.calls) < 500:
            self._note("render", state)
        if outcome != ONGOING or rolls:
            return 0, outcome, ()
        return self._note("to_play", state), outcome, self._note("legal", state)

    def chances(self, state: Any) -> Odds:
        return self.rules.chances(state)

    def answer(self, method: str, *arguments: Any) -> tuple[Any, Any]:
        """What the method gives, and the same in a form that can be compared."""
        ask: Callable[..., Any] = getattr(self.rules, method)
        before = [self._outline(state) for state in arguments[:1]]
        result = ask(*arguments)
        if before != [self._outline(state) for state in arguments[:1]]:
            raise self.broken(_own_name(method), arguments, MUTATED)
        if method in ("initial", "step"):
            return result, self.identity(result)
        if method == "observe":
            return result, hash(result)
        if method == "render":  # a drawing may vary
            return result, None
        return result, result

    def _outline(self, state: Any) -> tuple[bytes, int | None]:
        """What no call may change. A state may still fill in a cache of its own."""
        return self.content(state, whole=False), hash(state) if is_hashable(state) else None

    def _note(self, method: str, *arguments: Any) -> Any:
        result, comparable = self.answer(method, *arguments)
        self.calls.append(_Call(method, arguments, comparable, self.moves, len(self.moves)))
        return result
