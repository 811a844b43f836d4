"""Classes whose state is an array of numbers, seen as plain ones, so that the same checks apply.

A state is then a tuple of those numbers. `batch` is the object that answers for many states at once.
"""

from collections.abc import Callable
from functools import cached_property, partial
from typing import Any

import numpy as np

from envs.adapters.arrays.overflow import watched
from envs.adapters.plain.members import Members, brief
from envs.adapters.rules import BrokenRule
from envs.arrays import ONGOING, Array
from envs.errors import UserError
from envs.user_code import describe_failure, users_code

State = tuple[Any, ...]


def ask_batch(batch: Any, label: str, method: str, shape: tuple[int, ...] | None, *arguments: Any) -> Array:
    """The method's answer, which has to be an array of numbers with this `shape`. `label` names the class."""
    try:
        answer = np.asarray(getattr(batch, method)(*arguments))
    except (MemoryError, UserError):
        raise
    except Exception as error:
        raise BrokenRule(f"{label}.{method} {describe_failure(error)}") from error
    if answer.dtype.kind not in "biuf" or not answer.ndim or shape not in (None, answer.shape):
        wanted = "with a row for each state" if shape is None else f"of shape {shape}"
        raise BrokenRule(
            f"{label}.{method} gave {answer.dtype} of shape {answer.shape}; it should give numbers {wanted}"
        )
    return answer


def unfinished(outcomes: Array, members: Members) -> Array:
    """Where a batched `outcome` says that the game goes on. That is 2 or, since 2 may be a score, NaN."""
    if members.scale.score_range is None:
        return outcomes == ONGOING
    low, high = members.scale.score_range
    if low <= ONGOING <= high:
        return np.isnan(outcomes)
    return np.isnan(outcomes) | (outcomes == ONGOING)


class _Rows:
    like: Array
    """A batch of one state."""
    batch: Any
    outcome_shape: tuple[int, ...]
    """Of one state's: `()` for a number, and `(num_players,)` for a list."""

    def __init__(self, user: Any, members: Members) -> None:
        self.user = user
        self.members = members

    def __getattr__(self, name: str) -> Any:
        """What is not about a state, such as `marks`."""
        return getattr(vars(self).get("user"), name)

    def row(self, state: State) -> Array:
        return np.array(state, self.like.dtype).reshape(self.like.shape[1:])

    def render(self, state: State) -> str:
        return str(self.user.render(self.row(state)))

    def drawing(self, state: State, player: int) -> Any:
        return self.user.drawing(self.row(state), player)

    def move_name(self, state: State, move: Any) -> str:
        return str(self.user.move_name(self.row(state), move))

    def chance_name(self, state: State, event: int) -> str:
        return str(self.user.chance_name(self.row(state), event))

    def _unchanged(self, method: str, state: State, ask: Callable[[Array], Any]) -> Any:
        row = self.row(state)
        answer = ask(row)
        if _as_state(row) != state:
            raise BrokenRule(f"{self.members.name}.{method} changed (mutated) what it was given. Work on a copy.")
        return answer

    def _stepped(self, after: Array) -> State:
        if after.dtype != self.like.dtype:
            raise BrokenRule(f"{self.members.name}.step gave {after.dtype}, but initial {self.like.dtype}")
        return _as_state(after)


class OneAtATime(_Rows):
    """A class with `batched = True`. Its `legal` and `step` number the moves, even if it has `all_moves`."""

    def __init__(self, user: Any, members: Members) -> None:
        super().__init__(user, members)
        self.like = ask_batch(user, members.name, "initial", None, 1)
        self.batch = watched(user, members.name, self.like.dtype)
        self._actions = {move: action for action, move in enumerate(members.moves)}
        gives_lists = members.scale.several or ask_batch(user, members.name, "outcome", None, self.like.copy()).ndim > 1
        self.outcome_shape = (members.num_players,) if gives_lists else ()
        self.members = members._replace(scale=members.scale._replace(several=gives_lists and members.num_players > 1))

    def initial(self) -> State:
        return _as_state(ask_batch(self.user, self.members.name, "initial", (1, *self.like.shape[1:]), 1))

    def step(self, state: State, move: Any) -> State:
        listed = self._actions and not (self.members.has_chance and self.chances(state))
        actions = np.array([self._actions[move] if listed else move], np.int64)
        return self._stepped(self._one("step", self.like.shape, state, actions))

    def to_play(self, state: State) -> Any:
        return self._one("to_play", (1,), state)

    def legal(self, state: State) -> list[Any]:
        mask = self._one("legal", (1, self.members.num_actions), state)
        if np.isnan(mask).any():
            raise BrokenRule(f"{self.members.name}.legal gave NaN; it should give a mask of true and false")
        return [self.members.move(action) for action in np.flatnonzero(mask).tolist()]

    def chances(self, state: State) -> list[tuple[int, float]]:
        shares = self._one("chances", None, state)
        if shares.ndim != 1:
            raise BrokenRule(f"{self.members.name}.chances should give probabilities of shape (count, events)")
        return [(event, shares[event].item()) for event in np.flatnonzero(shares).tolist()]

    def outcome(self, state: State) -> Any:
        outcome = self._one("outcome", (1, *self.outcome_shape), state)
        going = unfinished(outcome, self.members)
        if going.all():
            return None
        if going.any():
            problem = f"gave {outcome.tolist()}; the game should be over for every player, or for none"
            raise BrokenRule(f"{self.members.name}.outcome {problem}")
        if self.outcome_shape:
            return outcome.tolist()
        if self.members.scale.score_range is None and outcome not in (1, 0, -1):
            rule = f"it should be {ONGOING} until the end, and then 1, 0 or -1 for player 0"
            raise BrokenRule(f"{self.members.name}.outcome gave {outcome}, which is out of range; {rule}")
        return outcome.item()

    def observe(self, state: State) -> Array:
        return self._one("observe", None, state)

    def board_rows(self, state: State) -> Array:
        return self._one("board_rows", None, state)

    def _one(self, method: str, shape: tuple[int, ...] | None, state: State, *more: Array) -> Any:
        ask = partial(ask_batch, self.user, self.members.name, method, shape)
        return self._unchanged(method, state, lambda row: ask(row[None], *more))[0]


class Uncompiled(_Rows):
    """A class with `compiled = True`, run by Python. The compiled rules have to agree with this."""

    def __init__(self, user: Any, members: Members) -> None:
        super().__init__(user, members)
        with users_code(f"{members.name}.initial()"):
            start = user.initial()
        if not (isinstance(start, np.ndarray) and start.dtype.kind in "biu" and start.size and start.ndim):
            raise UserError(
                f"{members.name}.initial() gave {brief(start)}, but with compiled = True a state is a NumPy array "
                "of whole numbers, such as np.zeros(10, np.int8)"
            )
        self.like = start[None].copy()
        self.outcome_shape = (members.num_players,) if members.scale.several else ()
        for method in ("to_play", "legal", "chances", "observe", "board_rows"):
            setattr(self, method, partial(self._one, method))

    @cached_property
    def batch(self) -> Any:
        from envs.adapters.compile.compiled_rules import CompiledRules

        return CompiledRules(self.user, self.members, self.like, self.outcome_shape)

    def initial(self) -> State:
        return _as_state(self.user.initial())

    def outcome(self, state: State) -> Any:
        """The checks ask this before anything is compiled, and so find out whether a class for two gives lists."""
        outcome = self._one("outcome", state)
        if isinstance(outcome, tuple | list | np.ndarray):
            self.outcome_shape = (self.members.num_players,)
        return outcome

    def step(self, state: State, move: Any) -> State | None:
        after = self._one("step", state, move)
        if after is None:
            return None
        if not (isinstance(after, np.ndarray) and after.shape == self.like.shape[1:]):
            raise BrokenRule(
                f"{self.members.name}.step gave {brief(after)}, not an array of shape {self.like.shape[1:]}"
            )
        return self._stepped(after)

    def _one(self, method: str, state: State, *more: Any) -> Any:
        return self._unchanged(method, state, lambda row: getattr(self.user, method)(row, *more))


def _as_state(row: Array) -> State:
    return tuple(row.ravel().tolist())
