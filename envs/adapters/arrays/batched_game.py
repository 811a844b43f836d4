"""A user's class whose states are arrays, batched or compiled, as a `Game`."""

import math
import threading
from collections.abc import Callable, Sequence
from copy import deepcopy
from functools import cached_property, wraps
from typing import Any, TypeVar

import numpy as np

from envs.adapters.adapted import AdaptedGame
from envs.adapters.arrays.recent_moves import RecentMoves
from envs.adapters.arrays.single_states import ask_batch, unfinished
from envs.adapters.plain.class_rules import UserRules
from envs.adapters.plain.read_chances import TOLERANCE
from envs.adapters.rules import MAX_ACTIONS, BrokenRule, scaled
from envs.arrays import ONGOING, Array
from envs.chance import at_chance
from envs.errors import UserError
from envs.facts import Symmetry
from envs.game import Chances
from envs.random_moves import random_moves
from envs.random_play import plies
from envs.shapes import Shape

Answer = TypeVar("Answer")

_MIX = np.uint64(0xBF58476D1CE4E5B9), np.uint64(0x94D049BB133111EB)


def _asked_once(method: Callable[[Any, Array], Answer]) -> Callable[[Any, Array], Answer]:
    """Keep each thread's last answer. Each question about a batch needs to know where its games go on."""
    last = threading.local()

    @wraps(method)
    def answer(game: Any, states: Array) -> Answer:
        question = game, states.tobytes()
        if getattr(last, "question", None) != question:
            last.answer = method(game, states)
            last.question = question
        return deepcopy(last.answer)  # the caller may change it

    return answer


class BatchedGame(AdaptedGame):
    """A state is `[words]` uint64: the number of moves (0 unless `counted`), then the bytes of the user's row.

    Every batch of answers is checked for its range. `rules` is the same class one state at a time, and words any fault.
    """

    rules: UserRules
    in_python = False

    def __init__(self, name: str, rules: UserRules, symmetries: Sequence[Symmetry], counted: bool) -> None:
        super().__init__(name, rules, symmetries, counted)
        self.batch = rules.user.batch
        self._like = rules.user.like
        self._outcome_shape = rules.user.outcome_shape
        self._seen = np.asarray(rules.user.observe(rules.first_decision()) if rules.observes else ())
        self._start = self._pack(self._like, 0)
        self._recent = RecentMoves()

    def initial(self, count: int) -> Array:
        return self._start.repeat(count, axis=0)

    def step(self, states: Array, actions: Array) -> Array:
        counting = (states[:, 0] > 0) | self.counted  # a state from `state_of` counts in any game
        moves = states[:, 0] + counting
        after = self._ask("step", self._like.shape[1:], states, actions)
        if after.dtype != self._like.dtype:
            self._refuse_any("step", states, after.astype(self._like.dtype) != after, actions)
        reached = self._pack(after, moves)
        self._recent.add(states, actions, reached)
        return reached

    def legal(self, states: Array) -> Array:
        ongoing = self._deciding(states)
        mask = np.zeros((len(states), self.num_actions), np.bool_)
        given = self._ask("legal", mask.shape[1:], states[ongoing])
        if given.dtype.kind == "f":
            self._refuse_any("legal", states[ongoing], np.isnan(given))
        mask[ongoing] = given
        self._refuse_any("legal", states, mask.any(axis=1) != ongoing)
        return mask

    def chances(self, states: Array) -> Chances:
        return self._chances(states) if self.rules.has_chance else super().chances(states)

    @_asked_once
    def _chances(self, states: Array) -> Chances:
        going = np.flatnonzero(self.outcome(states) == ONGOING)
        shares = self._ask("chances", None, states[going]).astype(np.float64)
        totals = shares.sum(axis=1)
        negative = ~(shares >= 0).all(axis=1)
        wrong_total = (totals != 0) & (np.abs(totals - 1) > TOLERANCE)
        too_high_event = shares[:, MAX_ACTIONS:].any(axis=1)
        self._refuse_any("chances", states[going], negative | wrong_total | too_high_event)
        rows, events = np.nonzero(shares)
        return Chances(going[rows], np.ascontiguousarray(events), shares[rows, events] / totals[rows])

    def to_play(self, states: Array) -> Array:
        if "to_play" not in self.rules.members.optional:
            return np.zeros(len(states), np.int8)
        players = self._ask("to_play", (), states)
        known = np.zeros(len(states), np.int8)
        for player in range(1, self.num_players):
            known[players == player] = player
        odd = states[players != known]
        if len(odd):  # where no player is to move, any answer will do
            self._refuse_any("to_play", odd, self._deciding(odd))
        return known

    def outcome(self, states: Array) -> Array:
        outcomes = self._outcomes(states)
        return np.ascontiguousarray(outcomes[:, 0]) if self._outcome_shape else outcomes

    def results(self, states: Array) -> Array:
        if not self.scale.several:
            return super().results(states)
        outcomes = self._outcomes(states)
        outcomes[outcomes == ONGOING] = 0
        return outcomes

    @_asked_once
    def _outcomes(self, states: Array) -> Array:
        """`[B]`, or `[B, num_players]` for a class that gives lists."""
        given = self._ask("outcome", self._outcome_shape, states)
        going = unfinished(given, self.rules.members)
        low, high = self.scale.score_range or (-1, 1)
        valid = (given >= low) & (given <= high) & (given.dtype.kind != "b")
        if self.scale.score_range:
            given = np.clip(scaled(given.astype(np.float64), self.scale.score_range), -1, 1)
        elif given.dtype.kind == "f":
            valid &= given == np.floor(given)
        self._refuse_any("outcome", states, ~(valid | going))
        out_of_moves = (states[:, 0] >= self.max_moves) & (not self.unlimited)
        if self._outcome_shape:
            self._refuse_any("outcome", states, going != going[:, :1])
            out_of_moves = out_of_moves[:, None]
        otherwise = np.where(out_of_moves, self.scale.endless, ONGOING)
        return np.where(going, otherwise, given).astype(self._outcome_type)

    def board_cells(self, states: Array) -> Array:
        layout = self.rules.layout
        assert layout is not None
        given = self._ask("board_rows", layout.shape, states)
        with np.errstate(all="ignore"):
            cells = given.astype(np.uint8)
        counts = np.array([len(marks) for marks in layout.layers or [layout.marks]], np.uint8)
        self._refuse_any("board_rows", states, (cells != given) | (cells >= counts))
        return cells

    def own_numbers(self, states: Array) -> Array:
        if self.state_encoding:
            rows = self._unpack(states).reshape(len(states), self._like.size).tolist()
            encoded = map(self.state_encoding.observe, map(tuple, rows), self.to_play(states).tolist())
            return np.frombuffer(bytearray().join(encoded), np.float32).reshape(len(states), *self.observation_shape)
        if self.rules.encoded:  # the checks come before the encoding
            return np.zeros((len(states), *self.rules.observation_shape), np.float32)
        dtype = np.uint8 if self._seen.dtype in (np.bool_, np.uint8) else np.float32
        given = self._ask("observe", self._seen.shape, states)
        with np.errstate(all="ignore"):
            seen = np.array(given, dtype, order="C")
        if given.dtype.kind == "f" or not np.can_cast(given.dtype, dtype):
            valid = seen == given if dtype == np.uint8 else np.isfinite(seen)
            self._refuse_any("observe", states, ~valid)
        return seen.reshape(len(states), *self.rules.observation_shape)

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
        if self.rules.members.optional.isdisjoint({"render", "board_rows"}):
            return str(self._unpack(state[None])[0])
        return self.rules.render(self._plain(state))

    def drawing(self, state: Array, player: int) -> list[Shape]:
        try:
            return self.rules.drawer.draw(self._plain(state), int(player))
        except BrokenRule as error:
            raise self._located(error, state) from error.__cause__

    def own_view(self, state: Array, player: int) -> Array:
        return self._unpack(state[None])[0]

    def move_name(self, state: Array, action: int) -> str:
        return self.rules.move_name(self._plain(state), int(action))

    def rollouts(self, states: Array, random: np.random.Generator) -> Array:
        outcomes = self.outcome(states)
        rows = np.flatnonzero(outcomes == ONGOING)
        ends = states[rows]
        if self.rules.members.form == "compiled":
            own = self._unpack(ends)
            played = self.batch.play_on(own, self.max_moves - self.moves_played(ends), random)
            ends = self._pack(own, ends[:, 0] + played.astype(np.uint64))
        for ply in plies(self, ends, lambda now: random_moves(self, now, random), stop=self._is_over_or_at_limit):
            ends[ply.games] = ply.after
        outcomes[rows] = np.where(self.is_over(ends), self.outcome(ends), self.scale.endless)
        return outcomes

    def state_of(self, state: Any) -> Array:
        """The batch of one for a row of the user's own kind. No survey vouches for it, so moves count from here."""
        if np.size(state) != self._like.size:
            raise UserError(f"a state of {self.name} has {self._like.size} numbers, not {np.size(state)}")
        return self._pack(np.reshape(state, self._like.shape), 1)

    @cached_property
    def uncounted(self) -> "BatchedGame":
        if not self.counted:
            return self
        game = BatchedGame(self.name, self.rules, self.listed_symmetries, counted=False)
        game.take_measures(self)
        game._recent = self._recent
        return game

    def moves_played(self, states: Array) -> Array:
        return states[:, 0].astype(np.int64)

    def at_limit(self, states: Array) -> Array:
        reached = states[:, 0] >= self.max_moves
        if reached.any():
            given = self._ask("outcome", self._outcome_shape, states[reached])
            reached[reached] = unfinished(given, self.rules.members).reshape(len(given), -1)[:, 0]
        return reached

    def with_moves_played(self, states: Array, counts: Array) -> Array:
        return np.column_stack([counts.astype(np.uint64), states[:, 1:]])

    def _is_over_or_at_limit(self, states: Array) -> Array:
        return self.is_over(states) | self.at_limit(states)

    def _deciding(self, states: Array) -> Array:
        """`[B]` bool: where a player is to move."""
        return (self.outcome(states) == ONGOING) & ~at_chance(self, states)

    def _ask(self, method: str, shape: tuple[int, ...] | None, states: Array, *more: Array) -> Array:
        """`shape` is that of one state's answer, or None for a row of any length."""
        if not len(states):
            return np.zeros((0, *((0,) if shape is None else shape)))
        try:
            whole = None if shape is None else (len(states), *shape)
            return ask_batch(self.batch, self.rules.name, method, whole, self._unpack(states), *more)
        except BrokenRule:
            self._blame_one(method, states, np.arange(len(states)), *more)
            raise

    def _refuse_any(self, method: str, states: Array, wrong: Array, *more: Array) -> None:
        """Raise an error if any answer is `wrong`, which has a row for each state."""
        if not wrong.any():
            return
        rows = np.flatnonzero(wrong.reshape(len(wrong), -1).any(axis=1))
        self._blame_one(method, states, rows, *more)
        problem = f"{self.rules.name}.{method} gave an answer that is out of range, or does not fit its usual dtype"
        raise self._located(BrokenRule(problem, self.rules), states[rows[0]])

    def _blame_one(self, method: str, states: Array, rows: Array, *more: Array) -> None:
        """Put the question about each row alone, and raise the first fault that the checks of a plain class find."""
        for row in rows.tolist():
            try:
                getattr(self.rules, method)(self._plain(states[row]), *(int(actions[row]) for actions in more))
            except BrokenRule as error:
                raise self._located(error, states[row]) from error.__cause__

    def _located(self, error: BrokenRule, state: Array) -> UserError:
        line = self._recent.line(self._start[0], state)
        if line is None:
            return UserError(f"{error}\nThis was in the state {self._unpack(state[None])[0].tolist()}.")
        return error.after(line)

    def _pack(self, rows: Array, moves: Array | int) -> Array:
        size = self._like.nbytes
        states = np.zeros((len(rows), 1 + math.ceil(size / 8)), np.uint64)
        states[:, 0] = moves
        flat = np.ascontiguousarray(rows, self._like.dtype).reshape(len(rows), self._like.size)
        states.view(np.uint8)[:, 8 : 8 + size] = flat.view(np.uint8)
        return states

    def _plain(self, state: Array) -> tuple[Any, ...]:
        """One state, as `rules` takes it."""
        return tuple(self._unpack(state[None]).ravel().tolist())

    def _unpack(self, states: Array) -> Array:
        own = np.ascontiguousarray(states).view(np.uint8)[:, 8 : 8 + self._like.nbytes].copy()
        return own.view(self._like.dtype).reshape(len(states), *self._like.shape[1:])
