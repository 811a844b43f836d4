"""Checking a user's class by seeded random play, before anything relies on it."""

import math
from collections.abc import Callable, Sequence
from random import Random
from typing import Any

import numpy as np

from envs.adapters.rules import BrokenRule, Rules
from envs.adapters.user_class import UserRules
from envs.game import ONGOING, Symmetry

MOVES_PLAYED, MOST_GAMES = 1500, 200
_MOST_NUMBERS = 2**25
"""Of observations that are asked for twice. Only a game with very large ones reaches it."""


def random_games(rules: Rules) -> list[tuple[list[int], list[bytes]]]:
    """The moves of some whole games, and the identity of the state after each."""
    random, games = Random(0), list[tuple[list[int], list[bytes]]]()
    while len(games) < 2 or (len(games) < MOST_GAMES and sum(len(moves) for moves, _ in games) < MOVES_PLAYED):
        moves, identities, state = list[int](), [], rules.initial()
        while len(moves) < rules.max_moves and (legal := rules.describe(state)[2]):
            moves.append(random.choice(legal))
            state = rules.step(state, moves[-1])
            identities.append(rules.identity(state))
        games.append((moves, identities))
    return games


def check_rules(rules: UserRules) -> list[tuple[list[int], list[bytes]]]:
    """Play at random and ask everything twice, for what a single answer cannot show. Gives the games played."""
    watched = _Watched(rules)
    try:
        games = random_games(watched)
        if not games[0][0]:
            raise rules.broken("outcome", [rules.initial()], "says that the game is over; it should give None")
    except BrokenRule as error:
        raise error.after(watched.moves) from error.__cause__
    # With two actions one answer cannot show a mask: [1, 0] is also a list, and a list may name an action twice.
    lengths = {len(answer) for method, _, answer, _ in watched.asked if method == "legal"}
    rules.always_two_long = rules.num_actions == 2 and lengths == {2}
    for method, arguments, answer, moves in reversed(watched.asked):
        try:
            if watched.answer(method, *arguments)[1] != answer:
                problem = "gave two different answers. It should depend on its arguments alone, with no chance in it."
                raise rules.broken(method, arguments, problem)
        except BrokenRule as error:
            raise error.after(moves[0][: moves[1]]) from error.__cause__
    return games


class _Watched(UserRules):
    """The same rules, noting each answer and whether a call changed its state."""

    def __init__(self, rules: UserRules) -> None:
        vars(self).update(vars(rules))
        self.rules, self.moves, self.numbers = rules, list[int](), 0
        self.asked: list[tuple[str, tuple[Any, ...], Any, tuple[list[int], int]]] = []

    def initial(self) -> Any:
        self.moves = []
        return self._note("initial")

    def step(self, state: Any, action: int) -> Any:
        after = self._note("step", state, action)
        self.moves.append(action)
        return after

    def describe(self, state: Any) -> tuple[int, int, Sequence[int]]:
        outcome = self._note("outcome", state)
        if self.numbers < _MOST_NUMBERS:
            self.numbers += math.prod(self.observation_shape)
            self._note("observe", state)
        if len(self.asked) < 500:
            self._note("render", state)
        if outcome != ONGOING:
            return 0, outcome, ()
        return self._note("to_play", state), outcome, self._note("legal", state)

    def answer(self, method: str, *arguments: Any) -> tuple[Any, Any]:
        """What the method gives, and the same in a form that can be compared."""
        ask: Callable[..., Any] = getattr(self.rules, method)
        before = [self._outline(state) for state in arguments[:1]]
        result = ask(*arguments)
        if before != [self._outline(state) for state in arguments[:1]]:
            raise self.broken(method, arguments, "changed (mutated) the state that it was given. Make a new one.")
        if method in ("initial", "step"):
            return result, self.identity(result)
        return result, hash(result) if method == "observe" else method == "render" or result

    def _outline(self, state: Any) -> tuple[bytes, int]:
        """What no call may change. A state may still fill in a cache of its own."""
        return self.content(state, whole=False), hash(state)

    def _note(self, method: str, *arguments: Any) -> Any:
        result, comparable = self.answer(method, *arguments)
        self.asked.append((method, arguments, comparable, (self.moves, len(self.moves))))
        return result


def identity_symmetry(rules: Rules) -> Symmetry:
    return Symmetry(np.arange(math.prod(rules.observation_shape)), np.arange(rules.num_actions))
