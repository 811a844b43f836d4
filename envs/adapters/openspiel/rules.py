"""An OpenSpiel game as `Rules`."""

import math
import threading
from array import array
from collections.abc import Sequence
from functools import lru_cache
from random import Random
from typing import Any

import numpy as np

from envs.adapters.board_layout import BoardLayout
from envs.adapters.line_names import named_line
from envs.adapters.plain.read_chances import read_odds
from envs.adapters.rules import (
    MAX_MOVES,
    Odds,
    Outcome,
    draw_event,
    first_result,
    make_scale,
    scaled,
)
from envs.arrays import ONGOING
from envs.errors import UserError
from envs.extras import require
from envs.facts import Scale

HISTORY_FREE = (
    *("amazons", "breakthrough", "clobber", "connect_four", "dots_and_boxes", "gomoku", "havannah", "hex", "mancala"),
    *("mnk", "nim", "othello", "pentago", "tic_tac_toe", "twixt", "ultimate_tic_tac_toe", "y"),
)
"""Games in which no position repeats and the past does not matter, so that transpositions are one position.

OpenSpiel has no way to ask this. In any other game a state is its whole history, which is slower and always right.
"""

SHOWING_LEGAL = (
    *("backgammon", "banqi", "breakthrough", "catch", "cliff_walking", "clobber", "connect_four", "dots_and_boxes"),
    *("gomoku", "havannah", "hex", "lines_of_action", "maedn", "mancala", "mnk", "nim", "othello", "oware", "pentago"),
    *("pig", "shogi", "tic_tac_toe", "twixt", "ultimate_tic_tac_toe", "xiangqi", "y", "yacht"),
)
"""Games whose tensor, with the player to move, tells which moves are legal. Any other is given those as well.

Einstein's leaves out the die, go's the ko, and amazons' which queen has to shoot.
"""

_PIG_DECISIONS_A_POINT = 10
"""OpenSpiel ends pig at a `horizon` of decisions. One this far away, as by default, decides no game of good players."""

_CHANCE = -1
"""OpenSpiel's `current_player` where chance moves."""


class OpenSpielRules:
    """Of two players, seat 0 is whoever moves first, which in OpenSpiel's chess is its player 1."""

    layout: BoardLayout | None = None
    observes = True
    hidden = False
    instance = None

    def __init__(self, game: Any, with_legal: bool = True) -> None:
        self.game = game
        self.num_players = game.num_players()
        self.has_chance = _has_chance(game)
        self.scale = self._choose_scale()
        self.num_actions = game.num_distinct_actions()
        swapped = self.num_players == 2 and game.new_initial_state().current_player() == 1
        self.seated: Sequence[int] = (1, 0) if swapped else range(self.num_players)
        """OpenSpiel's number for the player in each seat."""
        self._listed = tuple(self.seated)
        """Where each seat's return is in OpenSpiel's list of them."""
        short_name = game.get_type().short_name

        # Pig's past matters only to its horizon. Where that is far, Nought's own count of moves stands in for it.
        self.cycles = short_name == "pig" and not _has_near_horizon(game)
        self.counts_decisions = short_name == "pig" and not self.cycles
        self.history_free = self.cycles or short_name in HISTORY_FREE
        self.max_moves = min(_longest_game(game), MAX_MOVES)
        # OpenSpiel alone says when a game is over, and some outlast the length that it states. Those that fill a board
        # or empty it cannot.
        self.unlimited = not self.history_free
        self._outcome = lru_cache(maxsize=4096)(self._result)
        """Half of a card game's states are its ends, and they have few results."""
        self._prepare_observations(short_name, with_legal)

    def _choose_scale(self) -> Scale:
        """Between two players the result is who has more. Otherwise it is each one's return."""
        utilities = float(self.game.min_utility()), float(self.game.max_utility())
        opposed = self.num_players == 2 and self.game.get_type().utility.name in ("ZERO_SUM", "CONSTANT_SUM")
        if opposed:
            return make_scale(2, None)
        return make_scale(self.num_players, utilities)._replace(several=self.num_players > 1)

    def _make_observer(self) -> tuple[Any, list[int]]:
        """It is ten times as fast as `observation_tensor`. With it comes the shape of its tensor."""
        observer = require("open_spiel.python.observation", "games").make_observation(self.game)
        return observer, self.game.observation_tensor_shape()

    def _prepare_observations(self, short_name: str, with_legal: bool) -> None:
        self._observer, shape = self._make_observer()
        self._turns = threading.Lock()
        """The observer fills one buffer, which threads must take turns with."""
        marks = max(self.num_players - 1, 1)  # one for each seat but the first
        self.board_shape = (shape[0] + marks, *shape[1:]) if len(shape) == 3 else (math.prod(shape) + marks,)
        """Of the tensor and the player to move."""
        self.shows_legal = with_legal and short_name not in SHOWING_LEGAL
        layer = math.prod(self.board_shape[1:])  # a plane, or one number
        legal_layers = math.ceil(self.num_actions / layer) if self.shows_legal else 0
        self.observation_shape = (self.board_shape[0] + legal_layers, *self.board_shape[1:])
        self._legal_size = legal_layers * layer
        one_hot = np.eye(marks + 1, dtype=np.float32)[:, 1:]
        self._marks = [row.repeat(layer).tobytes() for row in one_hot]
        # Dots and boxes shows who drew each line. That is no part of the position, so all count as player 0's.
        dots = short_name == "dots_and_boxes"
        self._lines = self._observer.tensor.reshape(shape)[..., :2] if dots else None
        self._size = 400 + 2 * math.prod(shape)

    def __reduce__(self) -> tuple[type, tuple[Any, bool]]:
        return type(self), (self.game, self.shows_legal)

    def initial(self) -> Any:
        return self.game.new_initial_state()

    def step(self, state: Any, action: int, by_chance: bool | None = None) -> Any:
        try:
            return state.child(action)
        except RuntimeError as error:
            raise self._refused(state, error) from None

    def own_copy(self, state: Any) -> Any:
        return state.clone()

    def identity(self, state: Any) -> bytes:
        if self.history_free:  # the text may leave out a choice that only the legal actions show
            return f"{state.current_player()}{state}".encode() + array("h", state.legal_actions()).tobytes()
        if self.counts_decisions:
            decisions = sum(move.player != _CHANCE for move in state.full_history())
            return f"{decisions} {state.current_player()}{state}".encode()
        return array("h", state.history()).tobytes()

    def size(self, state: Any, identity: bytes) -> int:
        return self._size + len(identity) * (2 if self.history_free else 32)

    def describe(self, state: Any) -> tuple[int, Outcome, Sequence[int]]:
        player = state.current_player()
        if player == _CHANCE:
            return 0, ONGOING, ()
        if player < 0:
            return 0, self._outcome(tuple(state.returns())), ()
        legal = state.legal_actions()
        if not legal:
            raise self._no_result(state)
        return self.seated.index(player), ONGOING, legal

    def chances(self, state: Any) -> Odds:
        return read_odds(state.chance_outcomes()) if self.has_chance and state.is_chance_node() else ()

    def observe(self, state: Any) -> bytes:
        player = state.current_player()
        return self.observe_as(state, self.seated.index(player) if player >= 0 else 0)

    def observe_as(self, state: Any, player: int) -> bytes:
        with self._turns:
            self._fill_tensor(state, player)
            seen = self._observer.tensor.tobytes() + self._marks[player]
        if not self.shows_legal:
            return seen
        legal = np.zeros(self._legal_size, np.float32)
        if state.current_player() >= 0:
            legal[state.legal_actions()] = 1
        return seen + legal.tobytes()

    def _fill_tensor(self, state: Any, seat: int) -> None:
        try:
            self._observer.set_from(state, self.seated[seat])
        except RuntimeError as error:
            raise self._refused(state, error) from None
        if self._lines is not None:
            self._lines[1] += self._lines[2]
            self._lines[2] = 0

    def render(self, state: Any) -> str:
        return str(state).rstrip("\n")

    def move_name(self, state: Any, action: int) -> str:
        return state.action_to_string(action)

    def line_name(self, moves: Sequence[int]) -> str:
        return named_line(self, moves)

    def roll_out(self, state: Any, moves_left: int, random: Random) -> float:
        state = state.clone()
        # Looking these up takes about as long as calling them.
        legal_actions = state.legal_actions
        apply_action = state.apply_action
        luck = random.random
        try:
            for _ in range(moves_left):
                legal = legal_actions()
                if not legal:
                    break
                odds = self.has_chance and self.chances(state)
                apply_action(draw_event(odds, random) if odds else legal[int(luck() * len(legal))])
        except RuntimeError as error:
            raise self._refused(state, error) from None
        if state.is_terminal():
            return first_result(self._result(state.returns()))
        if not legal_actions():
            raise self._no_result(state)
        return self.scale.endless

    def _no_result(self, state: Any) -> UserError:
        """The error for a game that cannot go on although OpenSpiel has not ended it. A draw would be a guess."""
        return UserError(
            f"OpenSpiel's {self.game} has not ended after {state.move_number():,} moves, but there is no legal move, "
            "so the game has no result. Try other parameters."
        )

    def _refused(self, state: Any, error: RuntimeError) -> UserError:
        """The error for a legal move that OpenSpiel fails to play, as its oware does at its stated length."""
        cause = " ".join(str(error).split())[:400]
        return UserError(f"OpenSpiel's {self.game} failed after {state.move_number():,} moves: {cause}")

    def _result(self, returns: Sequence[float]) -> Outcome:
        score_range = self.scale.score_range
        if score_range is None:
            own = returns[self._listed[0]]
            other = returns[self._listed[1]]
            return (own > other) - (own < other)
        results = tuple(min(max(scaled(returns[place], score_range), -1.0), 1.0) for place in self._listed)
        return results if self.scale.several else results[0]


def _has_chance(game: Any) -> bool:
    return game.get_type().chance_mode.name != "DETERMINISTIC"


def _has_near_horizon(pig: Any) -> bool:
    used = pig.get_parameters()
    return used["horizon"] < _PIG_DECISIONS_A_POINT * used["winscore"]


def _longest_game(game: Any) -> int:
    """OpenSpiel's stated length, corrected where it is known to be too small. Scores count down from this."""
    if game.get_type().short_name == "pig":
        return max(1, game.max_game_length() - 1)
    if _has_chance(game):
        return game.max_move_number() + 1
    stated = game.max_game_length() + 1  # it can leave out a swap move
    if game.get_type().short_name == "dots_and_boxes":  # every line is drawn; too few are stated for a tall board
        return max(stated, game.num_distinct_actions())
    return stated
