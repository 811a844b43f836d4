"""A PettingZoo environment as `Rules`."""

import math
from collections.abc import Sequence
from random import Random

import numpy as np

from envs.adapters.aec.names import layers
from envs.adapters.aec.positions import Copies, Position, Replays
from envs.adapters.aec.stones import Stones
from envs.adapters.aec.turns import environments_code
from envs.adapters.board_layout import BoardLayout
from envs.adapters.line_names import named_line
from envs.adapters.measure.safety_limit import LEAST_LIMIT
from envs.adapters.rules import BrokenRule, Odds, make_scale, scaled
from envs.arrays import ONGOING
from envs.text import printable

_TIE = 1e-9
"""Rewards that are fractions may not add up to exactly 0."""
_COPY_BYTES = 4000


class AecRules:
    """Whoever has the greater total of rewards at the end wins. With a `score_range` the total is the score.

    The observation is the mover's, with its planes first, and then the player to move. The legal actions follow
    if `shows_legal`, and last the mover's rewards so far if `shows_total`. After planes, these fill planes too.
    """

    has_chance = False
    observes = True
    unlimited = True
    max_moves = LEAST_LIMIT

    def __init__(
        self, positions: Copies | Replays, score_range: tuple[float, float] | None, shows_total: bool, shows_legal: bool
    ) -> None:
        self.positions = positions
        self.agents = positions.agents
        self.name = self.agents.name
        self.num_players = len(self.agents.names)
        self.num_actions = self.agents.num_actions
        self.hidden = False
        self.scale = make_scale(self.num_players, score_range)
        self.instance = tuple(map(type, layers(positions.spare(positions.start))))
        """By these classes another process knows that it has the same code."""
        self.layout: BoardLayout | None = None
        self.stones: Stones | None = None
        self._names = [""] * self.num_actions

        self.shows_total = shows_total
        self.shows_legal = shows_legal
        shape = self.agents.shape
        self.board_shape = (shape[0] + 1, *shape[1:]) if len(shape) == 3 else (math.prod(shape) + 1,)
        """Of the observation and the player to move."""
        layer = math.prod(self.board_shape[1:])  # a plane, or one number
        more_layers = math.ceil((int(shows_total) + (self.num_actions if shows_legal else 0)) / layer)
        self.observation_shape = (self.board_shape[0] + more_layers, *self.board_shape[1:])
        self._more_numbers = more_layers * layer
        self._marks = [np.full(layer, player, np.float32).tobytes() for player in (0, 1)]

    def show_board(self, stones: Stones, layout: BoardLayout, names: list[str]) -> None:
        self.stones = stones
        self.layout = layout
        self._names = names

    def initial(self) -> Position:
        return self.positions.start

    def step(self, state: Position, action: int, by_chance: bool | None = None) -> Position:
        with environments_code(f"step({action}) of {self.name}"):
            return self.positions.after(state, action)

    def own_copy(self, state: Position) -> Position:
        return state

    def identity(self, state: Position) -> bytes:
        with environments_code(self.name):
            return self.positions.identity(state)

    def size(self, state: Position, identity: bytes) -> int:
        return _COPY_BYTES + 2 * len(identity) + len(state.turn.seen)

    def describe(self, state: Position) -> tuple[int, float, Sequence[int]]:
        return state.turn.player, self.outcome(state), state.turn.legal

    def to_play(self, state: Position) -> int:
        return state.turn.player

    def legal(self, state: Position) -> Sequence[int]:
        return state.turn.legal

    def outcome(self, state: Position) -> float:
        if state.turn.legal:
            return ONGOING
        total = state.turn.totals[0]
        if self.scale.score_range is None:
            return (total > _TIE) - (total < -_TIE)
        low, high = self.scale.score_range
        if not low - _TIE <= total <= high + _TIE:
            raise BrokenRule(f"the rewards of {self.name} added up to {total:g}, which is outside its score_range")
        return min(max(scaled(total, self.scale.score_range), -1.0), 1.0)

    def chances(self, state: Position) -> Odds:
        return ()

    def observe(self, state: Position) -> bytes:
        return self._observation(state, state.turn.player, state.turn.seen)

    def observe_as(self, state: Position, player: int) -> bytes:
        if player == state.turn.player:
            return self.observe(state)
        with environments_code(self.name):
            return self._observation(state, player, self.agents.view(self.positions.spare(state), player))

    def board_rows(self, state: Position) -> bytes:
        assert self.stones is not None
        return self.stones.cells(self.agents.array(state.turn.seen), state.turn.player).tobytes()

    def render(self, state: Position) -> str:
        """The environment's own text, or else its board, or else the numbers that the mover sees."""
        with environments_code(self.name):
            env = self.positions.spare(state)
            if "ansi" in getattr(env, "metadata", {}).get("render_modes", ()):
                env.unwrapped.render_mode = "ansi"
                if isinstance(text := env.render(), str):
                    return printable(text.rstrip("\n"))
        if self.layout:
            return self.layout.draw(np.frombuffer(self.board_rows(state), np.uint8).reshape(self.layout[:2]))
        return np.array2string(self.agents.array(state.turn.seen), formatter={"float_kind": "{:g}".format})

    def move_name(self, state: Position, action: int) -> str:
        return self._names[action]

    def line_name(self, moves: Sequence[int]) -> str:
        return named_line(self, moves)

    def roll_out(self, state: Position, moves_left: int, random: Random) -> float:
        """One copy serves the whole game."""
        turn = state.turn
        with environments_code(self.name):
            env = self.positions.spare(state)
            for _ in range(moves_left):
                turn = self.agents.play(env, turn, random.choice(turn.legal))
                if not turn.legal:
                    return self.outcome(Position((), turn))
        return self.scale.endless

    def _observation(self, state: Position, player: int, seen: bytes) -> bytes:
        more = np.zeros(self._more_numbers, np.float32)
        if self.shows_legal and player == state.turn.player:
            more[list(state.turn.legal)] = 1
        if self.shows_total:
            more[-1] = state.turn.totals[player]
        return seen + self._marks[player] + more.tobytes()
