"""Checking a user's class by seeded random play, before anything relies on it."""

import math
from collections.abc import Callable, Sequence
from random import Random
from typing import Any

import numpy as np

from envs.adapters.code import users_code
from envs.adapters.rules import BrokenRule, Rules
from envs.adapters.user_class import UserRules, brief
from envs.errors import UserError
from envs.game import ONGOING, Symmetry

MOVES_PLAYED, MOST_GAMES = 1500, 200
MAX_SYMMETRIES = 1024
_SYMMETRY_MOVES = 100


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
        self.rules, self.moves = rules, list[int]()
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
        for method in ("observe", "render") if len(self.asked) < 500 else ("observe",):
            self._note(method, state)
        if outcome != ONGOING:
            return 0, outcome, ()
        return self._note("to_play", state), outcome, self._note("legal", state)

    def answer(self, method: str, *arguments: Any) -> tuple[Any, Any]:
        """What the method gives, and the same in a form that can be compared."""
        ask: Callable[..., Any] = getattr(self.rules, method)
        before = [self.identity(state) for state in arguments[:1]]
        result = ask(*arguments)
        if before != [self.identity(state) for state in arguments[:1]]:
            raise self.broken(method, arguments, "changed (mutated) the state that it was given. Make a new one.")
        return result, self.identity(result) if method in ("initial", "step") else method == "render" or result

    def _note(self, method: str, *arguments: Any) -> Any:
        result, comparable = self.answer(method, *arguments)
        self.asked.append((method, arguments, comparable, (self.moves, len(self.moves))))
        return result


def identity_symmetry(rules: Rules) -> Symmetry:
    return Symmetry(np.arange(math.prod(rules.observation_shape)), np.arange(rules.num_actions))


def checked_symmetries(user: Any, rules: UserRules, games: Sequence[Sequence[int]]) -> list[Symmetry]:
    """The class's symmetries, with the identity first, whether or not it lists that."""
    with users_code(f"{rules.name}.symmetries"):
        listed = getattr(user, "symmetries", None)
        listed = listed() if callable(listed) else listed
        pairs = [] if listed is None else [pair for pair, _ in zip(listed, range(MAX_SYMMETRIES + 1), strict=False)]
    if len(pairs) > MAX_SYMMETRIES:
        raise UserError(f"{rules.name}.symmetries has more than the limit of {MAX_SYMMETRIES:,}")
    same = identity_symmetry(rules)
    found = {np.concatenate(same).tobytes(): same}
    for number, pair in enumerate(pairs):
        label = f"{rules.name}.symmetries[{number}]"
        try:
            symmetry = Symmetry(*(np.array(list(part)).ravel() for part in pair))
        except (TypeError, ValueError):
            raise UserError(
                f"{label} should be a pair of permutations, of the flat observation and of the actions, "
                f"not {brief(pair)}"
            ) from None
        for name, part, whole in zip(Symmetry._fields, symmetry, same, strict=True):
            if part.dtype.kind not in "iu" or not np.array_equal(np.sort(part), whole):
                raise UserError(f"{label} should permute the {name} with each of 0 to {len(whole) - 1} once")
        symmetry = Symmetry(*(part.astype(np.int64) for part in symmetry))
        _check_symmetry(rules, symmetry, label, games)
        found.setdefault(np.concatenate(symmetry).tobytes(), symmetry)
    return list(found.values())


def _check_symmetry(rules: UserRules, symmetry: Symmetry, label: str, games: Sequence[Sequence[int]]) -> None:
    """Play each game beside its image. That is possible only if the start is its own image."""
    images, played = np.argsort(symmetry.actions).tolist(), 0

    def mirrors(state: Any, image: Any) -> bool:
        seen = np.frombuffer(rules.observe(state), np.float32)[symmetry.observation]
        return np.array_equal(seen, np.frombuffer(rules.observe(image), np.float32))

    for moves in games if mirrors(rules.initial(), rules.initial()) else ():
        state = image = rules.initial()
        for ply in range(len(moves) + 1):
            (_, outcome, legal), (_, its_outcome, its_legal) = rules.describe(state), rules.describe(image)
            agree = {
                "observe": mirrors(state, image),
                "outcome": outcome == its_outcome,
                "legal": {images[action] for action in legal} == set(its_legal),
            }
            if wrong := [method for method, agrees in agree.items() if not agrees]:
                problem = f"{label} is not a symmetry: {wrong[0]} differs between {brief(state)} and {brief(image)}"
                raise BrokenRule(problem).after(moves[:ply])
            if ply < len(moves):
                state, image = rules.step(state, moves[ply]), rules.step(image, images[moves[ply]])
        if (played := played + len(moves)) >= _SYMMETRY_MOVES:
            break
