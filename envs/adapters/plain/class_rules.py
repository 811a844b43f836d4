"""A user's plain class as `Rules`. Every answer is checked, during training as well as before it."""

import copy
import math
from collections.abc import Sequence
from functools import cached_property
from random import Random
from typing import Any

import numpy as np

from envs.adapters.board_layout import BoardLayout
from envs.adapters.checks.mutation import is_hashable
from envs.adapters.identity.constants import Constants
from envs.adapters.identity.fingerprint import fingerprint
from envs.adapters.line_names import named_line
from envs.adapters.plain.board_shapes import Stack
from envs.adapters.plain.drawer import Drawer
from envs.adapters.plain.members import Members, brief, read_members
from envs.adapters.plain.move_names import default_names
from envs.adapters.plain.read_board import NotABoard, as_array, board_numbers, read_board
from envs.adapters.plain.read_chances import OddsReader
from envs.adapters.plain.read_layout import read_layout
from envs.adapters.plain.read_legal import LegalReader, NotLegalMoves
from envs.adapters.plain.read_outcome import NotAnOutcome, OutcomeReader
from envs.adapters.plain.user_calls import UserCalls
from envs.adapters.plain.view_text import view_parts
from envs.adapters.rules import MAX_OBSERVATION, BrokenRule, Odds, Outcome, draw_event, first_result
from envs.arrays import ONGOING, Array
from envs.facts import Scale
from envs.shapes import Shape
from envs.text import printable

_NUMBER = (int, float, np.number, np.bool_)
_LARGEST = np.finfo(np.float32).max
_READABLE = "Build it from tuples, frozensets, lists, dicts, arrays, dataclasses, numbers and text."


class UserRules(UserCalls):
    """`user` answers for one state. It is the user's object, or one of `single_states` that stands for it.

    A state's identity is its declared content, or with `whole` all of it, as `fingerprint` defines those.
    `has_gaps` says that the board may lack cells, even if it has them all at the start.
    """

    def __init__(
        self,
        user: Any,
        members: Members | None = None,
        constants: Constants | None = None,
        whole: bool = False,
        has_gaps: bool = False,
    ) -> None:
        members = members or read_members(user)
        super().__init__(user, members.name, constants or Constants(None))
        self.members = members
        self.whole = whole
        self.instance = user if members.form == "plain" else user.user
        self.num_players = members.num_players
        self.has_chance = members.has_chance
        self.hidden = "view" in members.optional
        self.num_actions = members.num_actions
        self.max_moves = members.max_moves
        self.unlimited = members.unlimited
        self.observes = "observe" in members.optional
        self.encoded = not self.observes and (self.hidden or "board_rows" not in members.optional)
        """Whether the class gives the network nothing, so that Nought encodes the state or the view."""
        self.legal_reader = LegalReader(members)
        self.outcome_reader = OutcomeReader(members)
        self._odds_reader = OddsReader()
        self._latest_odds: tuple[Any, Odds] = None, ()
        self.drawn_layout: BoardLayout | None = None
        """For text and the names of moves."""
        self.layout: BoardLayout | None = None
        """The same, unless the class has `view`. One board for all players could show what some must not see."""
        try:
            self._measure(self.first_decision(), has_gaps)
        except BrokenRule as error:
            raise error.after([]) from error.__cause__

    @property
    def scale(self) -> Scale:
        return self.outcome_reader.scale

    def _measure(self, state: Any, has_gaps: bool) -> None:
        if "board_rows" in self.members.optional:
            self.drawn_layout = self._first_layout(state, has_gaps)
            self.layout = None if self.hidden else self.drawn_layout
        if not self.observes:
            self.observation_shape: tuple[int, ...] = self.layout.planes_shape if self.layout else (1,)
            return
        self.observation_shape = self._numbers(state).shape or (1,)
        size = math.prod(self.observation_shape)
        if not 1 <= size <= MAX_OBSERVATION:
            raise self.broken("observe", [state], f"gave {size:,} numbers; the range is 1 to {MAX_OBSERVATION:,}")

    def initial(self) -> Any:
        return self._state("initial")

    def first_decision(self) -> Any:
        """A state in which a player moves, if a game of seeded luck has one."""
        state = self.initial()
        random = Random(0)
        for _ in range(self.max_moves if self.has_chance else 0):
            if self.outcome(state) != ONGOING:
                state = self.initial()
            elif odds := self.chances(state):
                state = self.step(state, draw_event(odds, random))
            else:
                break
        return state

    def step(self, state: Any, action: int, by_chance: bool | None = None) -> Any:
        listed = self.members.moves and not (self.chances(state) if by_chance is None else by_chance)
        return self._state("step", state, self.members.moves[action] if listed else action)

    def own_copy(self, state: Any) -> Any:
        if is_hashable(state) and type(state).__hash__ is not object.__hash__:
            return state
        return copy.deepcopy(state, self.constants.sentinels(but=state))

    def identity(self, state: Any) -> bytes:
        return self.content(state, self.whole)

    def view(self, state: Any, player: int) -> Any:
        """All that the player knows, which in a class with no `view` is the state."""
        return self._ask("view", state, player) if self.hidden else state

    def view_identity(self, state: Any, player: int) -> bytes:
        view = self.view(state, player)
        try:
            return fingerprint(view, self.constants)
        except Exception as error:
            problem = f"gave {brief(view)}, whose content cannot be read ({type(error).__name__}). {_READABLE}"
            raise self.broken("view", [state, player], problem) from error

    def view_parts(self, state: Any, player: int) -> list[tuple[str, str]]:
        return view_parts(self.view(state, player))

    def content(self, state: Any, whole: bool) -> bytes:
        try:
            return fingerprint(state, self.constants, whole)
        except Exception as error:
            raise BrokenRule(
                f"{self.name} made the state {brief(state)}, whose content cannot be read ({type(error).__name__}). "
                + _READABLE,
                self,
            ) from error

    def size(self, state: Any, identity: bytes) -> int:
        return 200 + 4 * len(identity)

    def describe(self, state: Any) -> tuple[int, Outcome, Sequence[int]]:
        if self._watches and state is not self._watched:  # once for all four, since it can take longer than they do
            return self._watching("outcome, chances, to_play or legal", [state], lambda: self.describe(state))
        outcome = self.outcome(state)
        if outcome == ONGOING and not self.chances(state):
            return self.to_play(state), outcome, self.legal(state)
        try:
            return self.to_play(state), outcome, ()
        except BrokenRule:  # no player is to move, so any answer will do
            return 0, outcome, ()

    def to_play(self, state: Any) -> int:
        player = self._ask("to_play", state) if "to_play" in self.members.optional else 0
        if isinstance(player, _NUMBER) and player in range(self.num_players):
            return int(player)
        last = self.num_players - 1
        rule = f"it should be {', '.join(map(str, range(last)))} or {last}, since num_players is {self.num_players}"
        if self.num_players == 1:
            rule = "in a solitaire (num_players = 1) it should be 0, or be left out"
        raise self.broken("to_play", [state], f"gave {brief(player)}; {rule}")

    def outcome(self, state: Any) -> Outcome:
        answer = self._ask("outcome", state)
        if answer is None:
            return ONGOING
        try:
            return self.outcome_reader.read(answer)
        except NotAnOutcome as problem:
            raise self.broken("outcome", [state], str(problem)) from None

    def chances(self, state: Any) -> Odds:
        if not self.has_chance:
            return ()
        latest_state, odds = self._latest_odds
        if latest_state is not state:
            answer = self._listed("chances", state)
            try:
                odds = self._odds_reader.read(answer)
            except ValueError as error:
                raise self.broken("chances", [state], f"gave {brief(answer)}; {error}") from None
            self._latest_odds = state, odds
        return odds

    def legal(self, state: Any) -> list[int]:
        answer = self._listed("legal", state)
        try:
            return self.legal_reader.read(answer)
        except NotLegalMoves as problem:
            raise self.broken("legal", [state], str(problem)) from None

    def observe(self, state: Any) -> bytes:
        if self.encoded:
            return bytes(4 * math.prod(self.observation_shape))
        if self.layout and not self.observes:
            return self.layout.planes(self._cells(state)[None]).astype(np.float32).tobytes()
        values = self._numbers(state)
        if (values.shape or (1,)) != self.observation_shape:
            problem = f"changed shape: it gave {values.shape}, and {self.observation_shape} at the start"
            raise self.broken("observe", [state], problem)
        return values.tobytes()

    def observe_as(self, state: Any, player: int) -> bytes:
        """The class's `observe` is for the mover. It would give the mover's secrets away, so others get zeros."""
        mover, _, legal = self.describe(state)
        return self.observe(state) if legal and mover == player else bytes(4 * math.prod(self.observation_shape))

    def board_rows(self, state: Any) -> bytes:
        assert self.drawn_layout is not None
        try:
            return read_board(self._ask("board_rows", state), self.drawn_layout, self.name)
        except NotABoard as problem:
            raise self.broken("board_rows", [state], str(problem)) from None

    def render(self, state: Any) -> str:
        if "render" in self.members.optional:
            return printable(self._text("render", state))
        return self.drawn_layout.draw(self._cells(state)) if self.drawn_layout else brief(state)

    @cached_property
    def drawer(self) -> Drawer:
        return Drawer(self, self if self.layout else None)

    def drawing(self, state: Any, player: int, legal: Sequence[int]) -> list[Shape]:
        return self.drawer.draw(state, player, legal)

    def stacks(self, state: Any) -> list[Stack]:
        """Of a board with layers or gaps."""
        assert self.layout is not None
        layers = len(self.layout.layers)
        cells = self._cells(state).reshape(self.layout.rows * self.layout.columns, -1).tolist()
        return [None if any(cell[layers:]) else tuple(cell[:layers]) for cell in cells]

    def move_name(self, state: Any, action: int) -> str:
        if self.has_chance and self.outcome(state) == ONGOING and self.chances(state):
            return self._text("chance_name", state, action) if "chance_name" in self.members.optional else ""
        if "move_name" not in self.members.optional:
            return self._default_names[action]
        name = self._text("move_name", state, self.members.move(action))
        return self._default_names[action] if self.members.moves and not name.strip() else name

    @cached_property
    def _default_names(self) -> list[str]:
        return default_names(self.members, self.drawn_layout)

    def line_name(self, moves: Sequence[int]) -> str:
        return named_line(self, moves)

    def roll_out(self, state: Any, moves_left: int, random: Random) -> float:
        for _ in range(moves_left):
            odds = self.chances(state)
            move = draw_event(odds, random) if odds else self.members.move(random.choice(self.legal(state)))
            state = self._ask("step", state, move)
            outcome = self.outcome(state)
            if outcome != ONGOING:
                return first_result(outcome)
        return self.scale.endless

    def _numbers(self, state: Any) -> Array:
        answer = self._ask("observe", state)
        given = as_array(answer)
        if given.dtype.kind not in "biuf":
            raise self.broken("observe", [state], f"gave {brief(answer)}; it should give numbers of a fixed shape")
        if given.dtype.kind == "f" and not (np.abs(given) <= _LARGEST).all():
            raise self.broken("observe", [state], f"gave a number that is not finite: {brief(answer)}")
        return given.astype(np.float32)

    def _first_layout(self, state: Any, has_gaps: bool) -> BoardLayout:
        try:
            numbers, missing = board_numbers(self._ask("board_rows", state))
        except NotABoard as problem:
            raise self.broken("board_rows", [state], str(problem)) from None
        return read_layout(self.user, self.members, numbers.shape, has_gaps or missing is not None)

    def _cells(self, state: Any) -> Array:
        assert self.drawn_layout is not None
        return np.frombuffer(self.board_rows(state), np.uint8).reshape(self.drawn_layout.shape)
