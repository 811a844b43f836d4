"""OpenSpiel's games as a `Game`."""

import math
import os
import sys
import threading
from array import array
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from random import Random
from typing import Any

import numpy as np

from envs.adapters.checks import identity_symmetry, random_games
from envs.adapters.remembered import Node, RememberedGame
from envs.adapters.rules import MAX_ACTIONS, MAX_MOVES, MAX_OBSERVATION
from envs.adapters.survey import looks_large, survey
from envs.errors import UserError
from envs.extras import require
from envs.game import ONGOING, Array, Game
from envs.spelling import nearest

HISTORY_FREE = (
    *("amazons", "breakthrough", "clobber", "connect_four", "dots_and_boxes", "gomoku", "havannah", "hex", "mancala"),
    *("mnk", "nim", "othello", "pentago", "tic_tac_toe", "twixt", "ultimate_tic_tac_toe", "y"),
)
"""Games in which no position repeats and the past does not matter, so that transpositions are one position.

OpenSpiel has no way to ask this. In any other game a state is its whole history, which is slower and always right.
"""

_LARGE_GAME_MEMORY = 16 * 2**20
"""Old positions of a large game seldom come back, and C++ answers sooner than a table that outgrows the CPU's cache."""


class OpenSpielRules:
    """Player 0 is whoever moves first, which in OpenSpiel's chess is its player 1."""

    def __init__(self, game: Any) -> None:
        self.game = game
        self.num_actions, self.history_free = game.num_distinct_actions(), game.get_type().short_name in HISTORY_FREE
        self.max_moves = min(_longest_game(game), MAX_MOVES)
        self.first = max(0, game.new_initial_state().current_player())
        shape = game.observation_tensor_shape()
        self.observation_shape = (shape[0] + 1, *shape[1:]) if len(shape) == 3 else (math.prod(shape) + 1,)
        added = math.prod(self.observation_shape) - math.prod(shape)
        self._marks = [np.full(added, player, np.float32).tobytes() for player in (0, 1)]
        # Ten times as fast as `observation_tensor`, but it fills one buffer, which threads must take turns with.
        self._observer = require("open_spiel.python.observation", "games").make_observation(game)
        self._turns = threading.Lock()
        # Dots and boxes shows who drew each line. That is no part of the position, so all count as player 0's.
        dots = game.get_type().short_name == "dots_and_boxes"
        self._lines = self._observer.tensor.reshape(shape)[..., :2] if dots else None
        self._size = 400 + 2 * math.prod(shape)

    def initial(self) -> Any:
        return self.game.new_initial_state()

    def step(self, state: Any, action: int) -> Any:
        try:
            return state.child(action)
        except RuntimeError as error:
            raise self._refused(state, error) from None

    def identity(self, state: Any) -> bytes:
        if self.history_free:  # the text may leave out a choice that only the legal actions show
            return f"{state.current_player()}{state}".encode() + array("h", state.legal_actions()).tobytes()
        return array("h", state.history()).tobytes()

    def size(self, state: Any, identity: bytes) -> int:
        return self._size + len(identity) * (2 if self.history_free else 32)

    def describe(self, state: Any) -> tuple[int, int, Sequence[int]]:
        if (player := state.current_player()) < 0:
            return 0, self._sign(state.returns()), ()
        if not (legal := state.legal_actions()) or state.move_number() >= self.max_moves:
            raise self._no_result(state)
        return player ^ self.first, ONGOING, legal

    def observe(self, state: Any) -> bytes:
        return self.observe_as(state, player if (player := state.current_player()) >= 0 else self.first)

    def observe_as(self, state: Any, player: int) -> bytes:
        """`player` is in OpenSpiel's numbering."""
        with self._turns:
            self._observer.set_from(state, player)
            if self._lines is not None:
                self._lines[1] += self._lines[2]
                self._lines[2] = 0
            return self._observer.tensor.tobytes() + self._marks[player ^ self.first]

    def render(self, state: Any) -> str:
        return str(state).rstrip("\n")

    def move_name(self, state: Any, action: int) -> str:
        return state.action_to_string(action)

    def roll_out(self, state: Any, moves_left: int, random: Random) -> int:
        state = state.clone()
        legal_actions, apply_action, chance = state.legal_actions, state.apply_action, random.random
        try:
            for _ in range(moves_left):
                if not (legal := legal_actions()):
                    break
                apply_action(legal[int(chance() * len(legal))])
        except RuntimeError as error:
            raise self._refused(state, error) from None
        if not state.is_terminal():
            raise self._no_result(state)
        return self._sign(state.returns())

    def _no_result(self, state: Any) -> UserError:
        """The error for a game that cannot go on although OpenSpiel has not ended it. A draw would be a guess."""
        fault = f"the limit for it is {self.max_moves:,}" if state.legal_actions() else "there is no legal move"
        return UserError(
            f"OpenSpiel's {self.game} has not ended after {state.move_number():,} moves, but {fault}, so the game "
            "has no result. Try other parameters."
        )

    def _refused(self, state: Any, error: RuntimeError) -> UserError:
        """The error for a legal move that OpenSpiel fails to play, as its oware does at its stated length."""
        cause = " ".join(str(error).split())[:400]
        return UserError(f"OpenSpiel's {self.game} failed after {state.move_number():,} moves: {cause}")

    def _sign(self, returns: Sequence[float]) -> int:
        own, other = returns[self.first], returns[1 - self.first]
        return (own > other) - (own < other)


class OpenSpielGame(RememberedGame):
    """Unlike a user's class, OpenSpiel can show a position to either player."""

    rules: OpenSpielRules

    def observe_as(self, state: Node, player: int) -> Array:
        seen = self.rules.observe_as(state.state, player ^ self.rules.first)
        return np.frombuffer(bytearray(seen), np.float32).reshape(self.observation_shape)


def _longest_game(game: Any) -> int:
    """OpenSpiel's stated length, corrected where it is known to be too small. Scores count down from this."""
    stated = game.max_game_length() + 1  # it can leave out a swap move
    if game.get_type().short_name == "dots_and_boxes":  # every line is drawn; too few are stated for a tall board
        return max(stated, game.num_distinct_actions())
    return stated


def openspiel_game(spec: str) -> Game:
    """`spec` is OpenSpiel's own, such as `breakthrough(rows=6,columns=6)`."""
    name, game = _load(spec)
    rules = OpenSpielRules(game)
    for what, size, most in (
        ("actions", rules.num_actions, MAX_ACTIONS),
        ("numbers in an observation", math.prod(rules.observation_shape), MAX_OBSERVATION),
    ):
        if size > most:
            raise UserError(f"{name} has {size:,} {what}; the limit is {most:,}")
    adapted = OpenSpielGame(name, rules, [identity_symmetry(rules)], counted=not rules.history_free)
    if not adapted.legal(adapted.initial(1)).any():
        raise UserError(f"{name} is over before the first move")
    if rules.history_free and not looks_large([history for _, history in random_games(rules)]):
        adapted.survey = survey(adapted)
    if adapted.survey.positions is None:
        adapted.memory = _LARGE_GAME_MEMORY
    return adapted


def _load(spec: str) -> tuple[str, Any]:
    """The game's canonical name and OpenSpiel's object."""
    pyspiel = require("pyspiel", "games")
    short, bracket, rest = spec.strip().partition("(")
    short, types = short.strip().lower(), {kind.short_name: kind for kind in pyspiel.registered_games()}
    if short not in types:
        fitting = [name for name, kind in types.items() if kind.default_loadable and not _lacks(pyspiel, kind)]
        close = nearest(short, types)
        hint = f" Did you mean openspiel:{close}?" if close else ""
        raise UserError(f"OpenSpiel has no game {short[:80]!r}.{hint} These fit: {', '.join(sorted(fitting))}")
    try:
        with _quietly():
            parameters = pyspiel.game_parameters_from_string(short + bracket + "".join(rest.split()))
            game = pyspiel.load_game(short, {key: value for key, value in parameters.items() if key != "name"})
            game.new_initial_state()
    except (pyspiel.SpielError, ValueError, IndexError, TypeError) as error:
        if not (lacks := _lacks(pyspiel, types[short])):
            cause = " ".join(str(error).split())[:400]
            raise UserError(f"OpenSpiel cannot load {spec[:200]!r}: {cause}") from None
    else:
        lacks = _lacks(pyspiel, game.get_type(), game.num_players())
    if lacks:
        raise UserError(f"openspiel:{short} cannot be used, because {', and '.join(lacks)}")
    used = game.get_parameters()
    if short == "hex" and used.get("swap") and used["num_rows"] != used["num_cols"]:
        raise UserError("openspiel:hex with swap=True needs a square board: on any other, the swap crashes OpenSpiel")
    defaults = types[short].parameter_specification
    changed = {key: value for key, value in parameters.items() if value != defaults.get(key)}
    return f"openspiel:{pyspiel.game_parameters_to_string(changed).removesuffix('()')}", game


def _lacks(pyspiel: Any, kind: Any, players: int | None = None) -> list[str]:
    types = pyspiel.GameType
    two = kind.min_num_players <= 2 <= kind.max_num_players if players is None else players == 2
    needs = {
        "it is not for two players": two,
        "it is not zero-sum": kind.utility in (types.Utility.ZERO_SUM, types.Utility.CONSTANT_SUM),
        "it is not turn-based (moves are simultaneous)": kind.dynamics == types.Dynamics.SEQUENTIAL,
        "it lacks perfect information": kind.information == types.Information.PERFECT_INFORMATION,
        "it has chance": kind.chance_mode == types.ChanceMode.DETERMINISTIC,
        "it has no observation tensor": kind.provides_observation_tensor,
    }
    return [lack for lack, met in needs.items() if not met]


@contextmanager
def _quietly() -> Iterator[None]:
    """OpenSpiel writes each error to the process's standard error, as well as raising it."""
    sys.stderr.flush()
    saved = os.dup(2)
    try:
        with open(os.devnull, "wb") as nowhere:
            os.dup2(nowhere.fileno(), 2)
        yield
    finally:
        os.dup2(saved, 2)
        os.close(saved)
