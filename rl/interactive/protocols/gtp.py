"""The engine's side of the Go Text Protocol, version 2, with Nought's names for moves."""

import inspect
import math
import re
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from envs.game import ONGOING, Array, Board, grid_of, kind_of, look_of
from envs.notation.vertices import COLOURS, gtp_action, gtp_word, require_gtp
from rl.interactive.boards import draw_board
from rl.interactive.protocols.engine import NAME, Engine, Refusal, version

_IGNORED = re.compile(r"#.*|[\x00-\x08\x0a-\x1f\x7f\ufeff]")
"""Comments, and control characters other than the tab."""


@dataclass
class Clock:
    """One player's time: the main time, and then periods of `period` seconds for `period_moves` moves each."""

    left: float
    period: float = 0
    period_moves: int = 0
    moves_left: int = 0
    """In this period, or 0 in the main time."""

    def spend(self, seconds: float) -> None:
        self.left -= seconds
        if not self.moves_left and self.left <= 0 and self.period_moves:
            self.left, self.moves_left = self.left + self.period, self.period_moves
        if self.moves_left == 1:
            self.left, self.moves_left = self.period, self.period_moves
        elif self.moves_left:
            self.moves_left -= 1


class _Step(NamedTuple):
    """What `undo` takes back."""

    action: int | None
    """None for a pass."""
    before: Array


class Gtp:
    """A session. Each command is a method, which takes the command's arguments and gives its answer."""

    def __init__(self, engine: Engine) -> None:
        require_gtp(engine.game)
        self.engine, self.game = engine, engine.game
        self._state, self._steps = self.game.initial(1), list[_Step]()
        self._full_clock: Clock | None = None
        self._clocks: dict[int, Clock] = {}
        self._commands: dict[str, Callable[..., str | None]] = {
            "protocol_version": lambda: "2",
            "name": lambda: NAME,
            "version": version,
            "known_command": lambda name: str(name in self._commands).lower(),
            "list_commands": lambda: "\n".join(self._commands),
            "quit": lambda: None,
            "boardsize": self.boardsize,
            "clear_board": self.clear_board,
            "komi": self.komi,
            "play": self.play,
            "genmove": self.genmove,
            "reg_genmove": self.reg_genmove,
            "undo": self.undo,
            "time_settings": self.time_settings,
            "time_left": self.time_left,
            "showboard": self.showboard,
            "final_score": self.final_score,
            "list_games": lambda: self._title,  # this and the next are Quarry's
            "set_game": self.set_game,
            "hexgui-analyze_commands": lambda: None,  # HexGui asks for it as it connects
        }

    def answers(self, lines: Iterable[str]) -> Iterator[str]:
        """The whole answer to each command, until `quit`."""
        for line in lines:
            if not (words := _IGNORED.sub("", line).split()):
                continue
            number = words.pop(0) if re.fullmatch(r"[0-9]+", words[0]) else ""
            try:
                answer = f"={number} {self._run(*words) or ''}\n\n"
            except Refusal as refusal:
                answer = f"?{number} {refusal}\n\n"
            yield answer
            if words == ["quit"]:
                return

    def _run(self, name: str = "", *arguments: str) -> str | None:
        if name not in self._commands:
            raise Refusal("unknown command")
        try:
            inspect.signature(self._commands[name]).bind(*arguments)
        except TypeError:
            raise Refusal("syntax error") from None
        return self._commands[name](*arguments)

    def boardsize(self, columns: str, rows: str = "") -> None:
        """HexGui gives both numbers. A network plays only on the board that it was trained on."""
        size, grid = (_whole(columns), _whole(rows or columns)), grid_of(self.game)
        if grid is not None and size != (grid.columns, grid.rows):
            raise Refusal("unacceptable size")
        self.clear_board()

    def clear_board(self) -> None:
        self._state, self._steps = self.game.initial(1), []
        self._wind_clocks()

    def komi(self, points: str) -> None:
        _number(points)

    def set_game(self, *title: str) -> None:
        if " ".join(title).lower().replace("reversi", "othello") != self._title.lower():
            raise Refusal("unsupported game")

    def play(self, colour: str, word: str, *more: str) -> None:
        """A game's own name for a move may have several words."""
        player, word = _player(colour), " ".join([word, *more])
        if self._may_pass(player) and word.lower() == "pass":
            self._advance(None)
            return
        action = gtp_action(self.game, self._state, word) if self._is_to_move(player) else None
        if action is None:
            is_vertex = re.fullmatch(r"[a-z]?[0-9]{1,9}|pass", word, re.IGNORECASE)
            raise Refusal("illegal move" if is_vertex or not isinstance(self.game, Board) else "syntax error")
        self._advance(action)

    def genmove(self, colour: str) -> str:
        start, player = time.perf_counter(), _player(colour)
        action, word = self._choose(player)
        if action is not None or word == "pass":
            self._advance(action)
        if player in self._clocks:
            self._clocks[player].spend(time.perf_counter() - start)
        return word

    def reg_genmove(self, colour: str) -> str:
        """The move, which is not played."""
        return self._choose(_player(colour))[1]

    def undo(self) -> None:
        if not self._steps:
            raise Refusal("cannot undo")
        self._state = self._steps.pop().before

    def time_settings(self, main: str, period: str, moves: str) -> None:
        clock = Clock(_number(main), _number(period), _whole(moves))
        if min(clock.left, clock.period) < 0:
            raise Refusal("syntax error")
        unlimited = not clock.period_moves if clock.period else not clock.left
        self._full_clock = None if unlimited else replace(clock, period_moves=clock.period_moves * (clock.period > 0))
        self._wind_clocks()

    def time_left(self, colour: str, seconds: str, moves: str) -> None:
        self._clocks[_player(colour)] = replace(
            self._full_clock or Clock(0), left=_number(seconds), moves_left=_whole(moves)
        )

    def showboard(self) -> str:
        """An empty line would end the answer."""
        return "".join(f"\n{line}" for line in draw_board(self.game, self._state).split("\n") if line.strip())

    def final_score(self) -> str:
        if (outcome := self.game.outcome(self._state)[0]) == ONGOING:
            raise Refusal("cannot score")
        lead = round(kind_of(self.game).in_units(float(outcome)), 9)
        if isinstance(self.game, Board) and look_of(self.game).counted:
            lead = int(np.array([0, 1, -1])[self.game.cells(self._state)].sum())
        return f"{'BW'[lead < 0]}+{abs(lead):g}" if lead else "0"

    def _choose(self, player: int) -> tuple[int | None, str]:
        """An action, if there is one, and the word for it."""
        if not self._is_to_move(player):
            if not self._may_pass(player):
                raise Refusal(f"it is {COLOURS[1 - player]}'s turn")
            outcome, passes = (
                self.game.outcome(self._state)[0],
                isinstance(self.game, Board) and look_of(self.game).passes,
            )
            has_lost = outcome != ONGOING and outcome * (1 - 2 * player) < 0
            return None, "resign" if has_lost and not passes else "pass"
        moves = [step.action for step in self._steps if step.action is not None]
        action = self.engine.move(self._state, moves, self._limit(player, len(moves)))
        return action, gtp_word(self.game, self._state, action)

    def _limit(self, player: int, moves_played: int) -> float | None:
        """The seconds that this move may take."""
        if (clock := self._clocks.get(player)) is None:
            return None
        if clock.moves_left:
            return clock.left / clock.moves_left
        return self.engine.share_of(clock.left, moves_played) + clock.period / (clock.period_moves or math.inf)

    def _wind_clocks(self) -> None:
        self._clocks = {player: replace(self._full_clock) for player in (0, 1)} if self._full_clock else {}

    def _advance(self, action: int | None) -> None:
        self._steps.append(_Step(action, self._state))
        if action is not None:
            self._state = self.game.step(self._state, np.array([action], np.int64))

    def _is_to_move(self, player: int) -> bool:
        return bool(self.game.outcome(self._state)[0] == ONGOING and self.game.to_play(self._state)[0] == player)

    def _may_pass(self, player: int) -> bool:
        """Whether the game is over, or the other player moves again. A controller may leave such a pass out."""
        if self.game.outcome(self._state)[0] != ONGOING:
            return True
        last = next((step for step in reversed(self._steps) if step.action is not None), None)
        return last is not None and self.game.to_play(last.before)[0] == self.game.to_play(self._state)[0] != player

    @property
    def _title(self) -> str:
        return (look_of(self.game).title if isinstance(self.game, Board) else "") or self.game.name


def _player(colour: str) -> int:
    if colour.lower() not in (*COLOURS, "b", "w"):
        raise Refusal("syntax error")
    return "bw".index(colour[0].lower())


def _whole(text: str) -> int:
    if not re.fullmatch(r"[0-9]{1,10}", text):
        raise Refusal("syntax error")
    return int(text)


def _number(text: str) -> float:
    if not re.fullmatch(r"[-+]?([0-9]{1,10}\.?[0-9]*|\.[0-9]+)", text):
        raise Refusal("syntax error")
    return float(text)
