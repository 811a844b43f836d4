"""A user's plain class as `Rules`. Every answer is checked, during training as well as before it."""

import math
import operator
import reprlib
from collections.abc import Sequence
from random import Random
from typing import Any

import numpy as np

from envs.adapters.code import describe_failure, users_code
from envs.adapters.constants import Constants
from envs.adapters.fingerprint import fingerprint
from envs.adapters.rules import MAX_ACTIONS, MAX_MOVES, MAX_OBSERVATION, BrokenRule
from envs.errors import UserError
from envs.game import ONGOING
from envs.text import printable

DEFAULT_MAX_MOVES = 1000
METHODS = {
    "initial": "gives the first state",
    "to_play": "gives the player to move, 0 or 1",
    "legal": "gives the legal actions",
    "step": "gives the state after an action",
    "outcome": "gives the result for player 0",
    "observe": "gives the numbers that the network sees",
}

_SHORT = reprlib.Repr()
_SHORT.maxtuple = _SHORT.maxlist = _SHORT.maxfrozenset = 20
_SHORT.maxstring = _SHORT.maxother = 100


def brief(value: Any) -> str:
    return _SHORT.repr(value)[:300]


def check_members(user: Any) -> tuple[int, int]:
    """The class's `num_actions` and `max_moves`, once it is known to have every method."""
    name = type(user).__name__
    with users_code(f"reading the attributes of {name}"):
        if missing := [method for method in METHODS if not callable(getattr(user, method, None))]:
            raise UserError(f"{name} has no method " + ", and no ".join(f"{m}, which {METHODS[m]}" for m in missing))
        if not hasattr(user, "num_actions"):
            raise UserError(f"{name} has no num_actions. Add it to the class, as in num_actions = 9.")
        sizes = user.num_actions, getattr(user, "max_moves", DEFAULT_MAX_MOVES)
    for key, value, most in zip(("num_actions", "max_moves"), sizes, (MAX_ACTIONS, MAX_MOVES), strict=True):
        if isinstance(value, bool) or not isinstance(value, int | np.integer) or not 1 <= value <= most:
            raise UserError(f"{name}.{key} should be a whole number from 1 to {most:,}, not {brief(value)}")
    return int(sizes[0]), int(sizes[1])


class UserRules:
    """A state's identity is its declared content, or with `whole` all of it, as `fingerprint` defines those."""

    def __init__(
        self, user: Any, name: str | None = None, constants: Constants | None = None, whole: bool = False
    ) -> None:
        self.user, self.name = user, name or type(user).__name__
        self.constants, self.whole = constants or Constants(None), whole
        self.always_two_long = False
        """Whether `legal` gave two numbers every time that it was checked, as a mask of two actions would."""
        self.num_actions, self.max_moves = check_members(user)
        self.observation_shape: tuple[int, ...] = ()
        try:
            start = self.initial()
            self.observation_shape = self._numbers(start).shape or (1,)
            if not 1 <= (size := math.prod(self.observation_shape)) <= MAX_OBSERVATION:
                raise self.broken("observe", [start], f"gave {size:,} numbers; the range is 1 to {MAX_OBSERVATION:,}")
        except BrokenRule as error:
            raise error.after([]) from error.__cause__

    def broken(self, method: str, arguments: Sequence[Any], problem: str) -> BrokenRule:
        return BrokenRule(f"{self.name}.{method}({', '.join(map(brief, arguments))}) {problem}")

    def initial(self) -> Any:
        return self._state("initial")

    def step(self, state: Any, action: int) -> Any:
        return self._state("step", state, action)

    def identity(self, state: Any) -> bytes:
        return self.content(state, self.whole)

    def content(self, state: Any, whole: bool) -> bytes:
        try:
            return fingerprint(state, self.constants, whole)
        except Exception as error:
            raise BrokenRule(
                f"{self.name} made the state {brief(state)}, whose content cannot be read ({type(error).__name__}). "
                "Build states from tuples, frozensets, frozen dataclasses, numbers and text."
            ) from error

    def size(self, state: Any, identity: bytes) -> int:
        return 200 + 4 * len(identity)

    def describe(self, state: Any) -> tuple[int, int, Sequence[int]]:
        outcome = self.outcome(state)
        if outcome == ONGOING:
            return self.to_play(state), outcome, self.legal(state)
        try:
            return self.to_play(state), outcome, ()
        except BrokenRule:  # nobody is to move, so any answer will do
            return 0, outcome, ()

    def to_play(self, state: Any) -> int:
        player = self._ask("to_play", state)
        if not _is_one_of(player, (0, 1)):
            raise self.broken("to_play", [state], f"gave {brief(player)}; it should be 0 or 1")
        return int(player)

    def outcome(self, state: Any) -> int:
        outcome = self._ask("outcome", state)
        if outcome is None:
            return ONGOING
        if isinstance(outcome, bool | np.bool_) or not _is_one_of(outcome, (1, 0, -1)):
            rule = "it should be None until the end, and then 1, 0 or -1 for player 0"
            raise self.broken("outcome", [state], f"gave {brief(outcome)}, which is out of range; {rule}")
        return int(outcome)

    def legal(self, state: Any) -> list[int]:
        answer = self._ask("legal", state)
        if not hasattr(answer, "__iter__"):
            raise self.broken("legal", [state], f"gave {brief(answer)}; it should give a list of actions")
        try:
            answer = list(answer)  # a generator runs only now
        except Exception as error:
            raise self.broken("legal", [state], describe_failure(error)) from error
        try:
            actions = sorted(map(operator.index, answer))
        except TypeError:
            actions = None
        if actions is None or (answer and isinstance(answer[0], bool)):
            problem = f"gave {brief(answer)}; it should list the legal actions as whole numbers"
        elif not actions:
            problem = "gave no legal move, but outcome says that the game is not over. End it there, or add a pass."
        elif actions[0] < 0 or actions[-1] >= self.num_actions:
            wrong = actions[0] if actions[0] < 0 else actions[-1]
            problem = f"gave the action {wrong}, which is out of range: actions run from 0 to {self.num_actions - 1}"
        elif (len(actions) == self.num_actions > 2 and actions[-1] <= 1) or (
            self.always_two_long and actions == [1, 1]
        ):
            problem = f"gave {brief(answer)}, which looks like a mask; it should list the legal actions"
        else:
            return actions
        raise self.broken("legal", [state], problem)

    def observe(self, state: Any) -> bytes:
        numbers = self._numbers(state)
        if (numbers.shape or (1,)) != self.observation_shape:
            problem = f"changed shape: it gave {numbers.shape}, and {self.observation_shape} at the start"
            raise self.broken("observe", [state], problem)
        return numbers.tobytes()

    def render(self, state: Any) -> str:
        if not hasattr(self.user, "render"):
            return brief(state)
        if not isinstance(text := self._ask("render", state), str):
            raise self.broken("render", [state], f"gave {brief(text)}; it should return text")
        return printable(text)

    def move_name(self, state: Any, action: int) -> str:
        name = self._ask("move_name", state, action) if hasattr(self.user, "move_name") else ""
        if not isinstance(name, str):
            raise self.broken("move_name", [state, action], f"gave {brief(name)}; it should return text")
        return name

    def roll_out(self, state: Any, moves_left: int, random: Random) -> int:
        for _ in range(moves_left):
            state = self._ask("step", state, random.choice(self.legal(state)))
            if (outcome := self.outcome(state)) != ONGOING:
                return outcome
        return 0

    def _ask(self, method: str, *arguments: Any) -> Any:
        try:
            return getattr(self.user, method)(*arguments)
        except (BrokenRule, MemoryError):
            raise
        except (Exception, SystemExit) as error:
            raise self.broken(method, arguments, describe_failure(error)) from error

    def _state(self, method: str, *arguments: Any) -> Any:
        state = self._ask(method, *arguments)
        if state is None:
            raise self.broken(method, arguments, "gave None; it should return a state")
        try:
            hash(state)
        except Exception as error:
            problem = f"gave the state {brief(state)}, which is not hashable ({error}). Use tuples in place of lists."
            raise self.broken(method, arguments, problem) from None
        return state

    def _numbers(self, state: Any) -> np.ndarray:
        answer = self._ask("observe", state)
        try:
            given = np.asarray(answer)
        except (ValueError, TypeError, RuntimeError):
            given = np.asarray(None)
        if given.dtype.kind not in "biuf":
            raise self.broken("observe", [state], f"gave {brief(answer)}; it should give numbers of a fixed shape")
        if given.dtype.kind == "f" and not (np.abs(given) <= np.finfo(np.float32).max).all():
            raise self.broken("observe", [state], f"gave a number that is not finite: {brief(answer)}")
        return given.astype(np.float32)


def _is_one_of(value: Any, allowed: tuple[int, ...]) -> bool:
    return isinstance(value, int | float | np.number | np.bool_) and value in allowed
