"""Opponents that are not Nought's: a GTP engine, a Gomocup brain and a Python function. Each is a `Follower`."""

import math
import re
from collections.abc import Callable
from typing import Any

import numpy as np

from envs.adapters.code import users_code
from envs.errors import UserError
from envs.game import Array, Board, Game
from envs.notation.labels import possible_moves
from envs.notation.positions import format_moves
from envs.notation.vertices import COLOURS, gomocup_board, gomocup_cell, gomocup_word, gtp_action, gtp_word, require_gtp
from envs.versus import Turn
from envs.views import view_of
from rl.judge.players import Resigned
from rl.judge.program import Program


class GtpEngine:
    """It is told the moves that it has not seen, and then asked for its own."""

    def __init__(self, game: Game, command: str, seconds: float | None, timeout: float) -> None:
        require_gtp(game)
        self.game, self._seconds = game, seconds
        self._program = Program(command, timeout, "quit", rb"\r?\n")
        self._moves: list[int] | None = None
        """Those on its board, or None where it needs a new one."""
        self._state, self._last_mover = game.initial(1), -1

    def start(self) -> None:
        if isinstance(game := self.game, Board):
            self._ask(f"boardsize {game.columns}" + f" {game.rows}" * (game.rows != game.columns))
        self._ask("clear_board")

    def close(self) -> None:
        self._program.close()

    def reply(self, state: Array, moves: list[int], random: np.random.Generator) -> int:
        if self._moves is None or moves[: len(self._moves)] != self._moves:
            self._ask("clear_board")
            if self._seconds is not None:
                self._ask(f"time_settings 0 {math.ceil(self._seconds)} 1", optional=True)
            self._moves, self._state, self._last_mover = [], self.game.initial(1), -1
        for action in moves[len(self._moves) :]:
            self._ask(f"play {self._next_colour()} {gtp_word(self.game, self._state, action)}")
            self._state = self.game.step(self._state, np.array([action], np.int64))
        word = self._ask(f"genmove {self._next_colour()}")
        if (chosen := gtp_action(self.game, state, word)) is None:
            if word.lower() == "resign":
                self._moves = None
                raise Resigned
            raise self._program.fault(_illegal(self.game, word, moves))
        self._moves, self._state = [*moves, chosen], self.game.step(state, np.array([chosen], np.int64))
        return chosen

    def _next_colour(self) -> str:
        """The mover's. If it has just moved, the other passes first: some engines need that, and some refuse it."""
        mover = int(self.game.to_play(self._state)[0])
        if mover == self._last_mover:
            self._ask(f"play {COLOURS[1 - mover]} pass", optional=True)
        self._last_mover = mover
        return COLOURS[mover]

    def _ask(self, command: str, optional: bool = False) -> str:
        """The first line of the answer."""
        self._program.send(command)
        while not (first := self._program.receive().strip()).startswith(("=", "?")):
            pass  # some engines greet on standard output
        while self._program.receive().strip():
            pass
        if first[0] == "?" and not optional:
            raise self._program.fault("refused a command")
        return first[1:].strip()


class GomocupBrain:
    """It is told the last move where it has seen the others, and otherwise the whole board."""

    def __init__(self, game: Game, command: str, seconds: float | None, timeout: float) -> None:
        self.game, self._board, self._seconds = game, gomocup_board(game), seconds
        self._launch = lambda: Program(command, timeout, "END", rb"[\r\n]")
        self._program = self._launch()
        self._moves: list[int] = []

    def start(self) -> None:
        columns, rows = self._board.columns, self._board.rows
        if not self._ask(f"START {rows}" if rows == columns else f"RECTSTART {columns},{rows}").startswith("OK"):
            raise self._program.fault("refused the board")
        if self._seconds is not None:
            self._program.send(f"INFO timeout_turn {round(1000 * self._seconds)}", "INFO timeout_match 0")

    def close(self) -> None:
        self._program.close()

    def reply(self, state: Array, moves: list[int], random: np.random.Generator) -> int:
        words = [gomocup_word(self._board, cell) for cell in moves]
        if moves and moves[:-1] == self._moves:
            answer = self._ask(f"TURN {words[-1]}")
        else:
            self._restart()
            stones = [f"{word},{1 + (len(moves) - ply) % 2}" for ply, word in enumerate(words)]
            answer = self._ask("BOARD", *stones, "DONE") if moves else self._ask("BEGIN")
        if answer.startswith("SUGGEST"):
            answer = self._ask(answer.replace("SUGGEST", "PLAY"))
        if answer.startswith(("ERROR", "UNKNOWN")):
            raise self._program.fault("refused a command")
        cell = gomocup_cell(self._board, answer)
        if cell is None or not self.game.legal(state)[0, cell]:
            raise self._program.fault(_illegal(self.game, answer, moves))
        self._moves = [*moves, cell]
        return cell

    def _restart(self) -> None:
        """`RESTART` is optional, and a brain without it is started anew."""
        if self._moves and not self._ask("RESTART").startswith("OK"):
            self._program.close()
            self._program = self._launch()
            self.start()

    def _ask(self, *lines: str) -> str:
        self._program.send(*lines)
        while re.match(r"$|MESSAGE|DEBUG", answer := self._program.receive().strip().upper()):
            pass
        return answer


class FunctionPlayer:
    """A function from a `Turn` to an action, as for `envs:Versus-v0`."""

    def __init__(self, game: Game, function: Callable[[Turn], Any], name: str) -> None:
        self.game, self._function, self._name = game, function, name

    def reply(self, state: Array, moves: list[int], random: np.random.Generator) -> int:
        game, player = self.game, int(self.game.to_play(state)[0])
        turn = Turn(
            view_of(game, state, player), game.legal(state)[0].copy(), player, tuple(moves), random, game, state
        )
        with users_code(f"the opponent {self._name}"):
            action = self._function(turn)
            chosen = np.asarray(action).item() if np.size(action) == 1 else None
        if chosen not in possible_moves(game, state):
            raise UserError(
                f"the opponent {self._name} chose {action!r:.80}, which is illegal after the actions {moves}"
            )
        return int(chosen)


def _illegal(game: Game, word: str, moves: list[int]) -> str:
    return f"played {word[:80]!r}, which is not a legal move in the position {format_moves(game, moves)}"
