"""A user's class with `batched = True`, whose methods work on arrays of states and so can be compiled."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, NoReturn

import numpy as np

from envs.adapters.code import describe_failure
from envs.adapters.rules import BrokenRule
from envs.adapters.trail import Trail
from envs.adapters.user_class import UserRules, check_members
from envs.errors import UserError
from envs.game import ONGOING, Array, Game, Kind, Survey, Symmetry
from envs.text import printable

_MIX = np.uint64(0xBF58476D1CE4E5B9), np.uint64(0x94D049BB133111EB)


def _ask(user: Any, method: str, shape: tuple[int, ...] | None, *arguments: Any) -> Array:
    """The method's answer, which has to be an array of numbers with this `shape`."""
    label = f"{type(user).__name__}.{method}"
    try:
        answer = np.asarray(getattr(user, method)(*arguments))
    except MemoryError:
        raise
    except Exception as error:
        raise BrokenRule(f"{label} {describe_failure(error)}") from error
    if answer.dtype.kind not in "biuf" or not answer.ndim or shape not in (None, answer.shape):
        wanted = "with a row for each state" if shape is None else f"of shape {shape}"
        raise BrokenRule(f"{label} gave {answer.dtype} of shape {answer.shape}; it should give numbers {wanted}")
    return answer


class OneAtATime:
    """The batched class as a plain one, so that the same checks apply. A state is a tuple of numbers."""

    def __init__(self, user: Any) -> None:
        self.user = user
        self.num_actions, self.max_moves = check_members(user)
        self.like = _ask(user, "initial", None, 1)

    def initial(self) -> tuple[Any, ...]:
        return tuple(_ask(self.user, "initial", (1, *self.like.shape[1:]), 1).ravel().tolist())

    def step(self, state: tuple[Any, ...], action: int) -> tuple[Any, ...]:
        after = self._one("step", self.like.shape, state, np.array([action], np.int64))
        if after.dtype != self.like.dtype:
            raise BrokenRule(f"{type(self.user).__name__}.step gave {after.dtype}, but initial {self.like.dtype}")
        return tuple(after.ravel().tolist())

    def to_play(self, state: tuple[Any, ...]) -> Any:
        return self._one("to_play", (1,), state)[0]

    def legal(self, state: tuple[Any, ...]) -> Array:
        if np.isnan(mask := self._one("legal", (1, self.num_actions), state)).any():
            raise BrokenRule(f"{type(self.user).__name__}.legal gave NaN; it should give a mask of true and false")
        return np.flatnonzero(mask)

    def outcome(self, state: tuple[Any, ...]) -> Any:
        outcome = self._one("outcome", (1,), state).item()
        if outcome not in (1, 0, -1, ONGOING):
            rule = f"it should be {ONGOING} until the end, and then 1, 0 or -1 for player 0"
            raise BrokenRule(f"{type(self.user).__name__}.outcome gave {outcome}, which is out of range; {rule}")
        return None if outcome == ONGOING else outcome

    def observe(self, state: tuple[Any, ...]) -> Array:
        return self._one("observe", None, state)[0]

    def _one(self, method: str, shape: tuple[int, ...] | None, state: tuple[Any, ...], *more: Array) -> Array:
        states = np.array(state, self.like.dtype).reshape(self.like.shape)
        answer = _ask(self.user, method, shape, states, *more)
        if tuple(states.ravel().tolist()) != state:
            raise BrokenRule(f"{type(self.user).__name__}.{method} changed (mutated) its states. Work on a copy.")
        return answer


class BatchedGame:
    """A state is `[words]` uint64: the number of moves (0 unless `counted`), then the bytes of the user's row.

    Every batch of answers is checked for its range. `rules` is the same class as `OneAtATime`, and words any fault.
    """

    def __init__(self, name: str, rules: UserRules, symmetries: Sequence[Symmetry], counted: bool) -> None:
        self.name, self.rules, self.symmetries, self.counted = name, rules, symmetries, counted
        self.user = user = rules.user.user
        self.kind, self.grid = Kind(), None
        self.survey, self.in_python = Survey(), False
        self.num_actions, self.max_moves = check_members(user)
        self.max_legal = self.num_actions
        self._like = _ask(user, "initial", None, 1)
        self._seen = _ask(user, "observe", None, self._like)
        self.observation_shape = self._seen.shape[1:] or (1,)
        self._start, self._trail = self._pack(self._like, 0), Trail()

    def initial(self, count: int) -> Array:
        return self._start.repeat(count, axis=0)

    def step(self, states: Array, actions: Array) -> Array:
        moves = states[:, 0] + ((states[:, 0] > 0) | self.counted)
        after = self._ask("step", self._like.shape[1:], states, actions)
        if after.dtype != self._like.dtype and (changed := after.astype(self._like.dtype) != after).any():
            self._refuse("step", states, _rows(changed), actions)
        reached = self._pack(after, moves)
        self._trail.add(states, actions, reached)
        return reached

    def legal(self, states: Array) -> Array:
        ongoing = self.outcome(states) == ONGOING
        mask = np.zeros((len(states), self.num_actions), np.bool_)
        mask[ongoing] = given = self._ask("legal", mask.shape[1:], states[ongoing])
        if given.dtype.kind == "f" and np.isnan(given).any():
            self._refuse("legal", states[ongoing], _rows(np.isnan(given)))
        if (stuck := mask.any(axis=1) != ongoing).any():
            self._refuse("legal", states, _rows(stuck))
        return mask

    def to_play(self, states: Array) -> Array:
        players = self._ask("to_play", (), states)
        second = players == 1
        odd = np.flatnonzero(players != second)  # once the game is over, any answer will do
        if len(odd) and len(wrong := odd[self.outcome(states[odd]) == ONGOING]):
            self._refuse("to_play", states, wrong)
        return second.astype(np.int8)

    def outcome(self, states: Array) -> Array:
        given = self._ask("outcome", (), states)
        valid = (given >= -1) & (given <= ONGOING)
        if given.dtype.kind not in "iu":
            valid &= (given == np.floor(given)) & (given.dtype.kind == "f")
        if not valid.all():
            self._refuse("outcome", states, _rows(~valid))
        outcomes = given.astype(np.int8)
        return np.where((outcomes == ONGOING) & (states[:, 0] >= self.max_moves), np.int8(0), outcomes)

    def observe(self, states: Array) -> Array:
        dtype = np.uint8 if self._seen.dtype in (np.bool_, np.uint8) else np.float32
        given = self._ask("observe", self._seen.shape[1:], states)
        with np.errstate(all="ignore"):
            seen = np.array(given, dtype, order="C")
        if given.dtype.kind == "f" or not np.can_cast(given.dtype, dtype):
            valid = seen == given if dtype == np.uint8 else np.isfinite(seen)
            if not valid.all():
                self._refuse("observe", states, _rows(~valid))
        return seen.reshape(len(states), *self.observation_shape)

    def keys(self, states: Array) -> Array:
        """SplitMix64's finaliser, after each word."""
        keys = np.ones(len(states), np.uint64)
        for word in states.T:
            keys ^= word
            keys = (keys ^ (keys >> np.uint64(30))) * _MIX[0]
            keys = (keys ^ (keys >> np.uint64(27))) * _MIX[1]
            keys ^= keys >> np.uint64(31)
        return keys

    def render(self, state: Array) -> str:
        return self._text("render", state) if hasattr(self.user, "render") else str(self._unpack(state[None])[0])

    def move_name(self, state: Array, action: int) -> str:
        return self._text("move_name", state, int(action)) if hasattr(self.user, "move_name") else ""

    def state_of(self, state: Any) -> Array:
        """The batch of one for a row of the user's own kind. No survey vouches for it, so moves count from here."""
        if np.size(state) != self._like.size:
            raise UserError(f"a state of {self.name} has {self._like.size} numbers, not {np.size(state)}")
        return self._pack(np.reshape(state, self._like.shape), 1)

    @cached_property
    def uncounted(self) -> "BatchedGame":
        if not self.counted:
            return self
        game = BatchedGame(self.name, self.rules, self.symmetries, counted=False)
        game._trail = self._trail
        return game

    def moves_played(self, states: Array) -> Array:
        return states[:, 0].astype(np.int64)

    def with_moves_played(self, states: Array, counts: Array) -> Array:
        return np.column_stack([counts.astype(np.uint64), states[:, 1:]])

    def _text(self, method: str, state: Array, *more: int) -> str:
        try:
            return printable(str(getattr(self.user, method)(self._unpack(state[None])[0], *more)))
        except Exception as error:
            raise UserError(f"{type(self.user).__name__}.{method} {describe_failure(error)}") from error

    def _ask(self, method: str, shape: tuple[int, ...], states: Array, *more: Array) -> Array:
        if not len(states):
            return np.zeros((0, *shape))
        try:
            return _ask(self.user, method, (len(states), *shape), self._unpack(states), *more)
        except BrokenRule:
            self._blame_one(method, states, np.arange(len(states)), *more)
            raise

    def _refuse(self, method: str, states: Array, rows: Array, *more: Array) -> NoReturn:
        """The answers for these `rows` are out of range."""
        self._blame_one(method, states, rows, *more)
        problem = f"{self.rules.name}.{method} gave an answer that is out of range, or does not fit its usual dtype"
        raise self._located(BrokenRule(problem), states[rows[0]])

    def _blame_one(self, method: str, states: Array, rows: Array, *more: Array) -> None:
        """Put the question about each row alone, and raise the first fault that the checks of a plain class find."""
        for row in rows.tolist():
            state = tuple(self._unpack(states[row : row + 1]).ravel().tolist())
            try:
                getattr(self.rules, method)(state, *(int(actions[row]) for actions in more))
            except BrokenRule as error:
                raise self._located(error, states[row]) from error.__cause__

    def _located(self, error: BrokenRule, state: Array) -> UserError:
        line = self._trail.line(self._start[0], state)
        if line is None:
            return UserError(f"{error}\nThis was in the state {self._unpack(state[None])[0].tolist()}.")
        return error.after(line)

    def _pack(self, rows: Array, moves: Array | int) -> Array:
        size = self._like.nbytes
        states = np.zeros((len(rows), 1 + -(-size // 8)), np.uint64)
        states[:, 0] = moves
        flat = np.ascontiguousarray(rows, self._like.dtype).reshape(len(rows), self._like.size)
        states.view(np.uint8)[:, 8 : 8 + size] = flat.view(np.uint8)
        return states

    def _unpack(self, states: Array) -> Array:
        own = np.ascontiguousarray(states).view(np.uint8)[:, 8 : 8 + self._like.nbytes].copy()
        return own.view(self._like.dtype).reshape(len(states), *self._like.shape[1:])


def _rows(wrong: Array) -> Array:
    """The rows in which anything is `wrong`."""
    return np.flatnonzero(wrong.reshape(len(wrong), -1).any(axis=1))


def check_batches(game: Game, alone: Game, lines: Sequence[Sequence[int]]) -> None:
    """The `lines` played as one batch have to give the answers that they give in `alone`, one state at a time."""
    together, apart = game.initial(len(lines)), alone.initial(len(lines))
    for ply in range(max(map(len, lines))):
        going = [row for row, line in enumerate(lines) if len(line) > ply]
        lines, actions = [lines[row] for row in going], np.array([lines[row][ply] for row in going], np.int64)
        together, apart = game.step(together[going], actions), alone.step(apart[going], actions)
        for method in ("outcome", "to_play", "legal", "observe"):
            differs = getattr(game, method)(together) != getattr(alone, method)(apart)
            for row in np.argwhere(differs)[:1, 0]:
                problem = f"step or {method} of {game.name} gives one answer for a state alone and another in a batch"
                raise BrokenRule(problem).after(lines[row][: ply + 1])
