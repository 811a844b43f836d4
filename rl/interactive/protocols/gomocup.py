"""The brain's side of the Gomocup protocol, for m,n,k games."""

import re
import time
from collections.abc import Callable, Iterable, Iterator
from itertools import takewhile

import numpy as np

from envs.game import ONGOING
from envs.notation.vertices import gomocup_board, gomocup_cell, gomocup_word
from rl.interactive.protocols.engine import NAME, Engine, Refusal, version

NO_LIMIT = 2**31 - 1
"""The `time_left` of a match with no limit."""

TREE_SHARE = 1 / 8
"""Of `max_memory`. Python and the network need the rest."""


class Gomocup:
    """A session. Each command is a method, which takes the rest of the command's line and gives its answer."""

    def __init__(self, engine: Engine) -> None:
        self.engine, self.game, self.board = engine, engine.game, gomocup_board(engine.game)
        self._moves: list[int] | None = None
        """None until the manager has asked for a board that it can play on."""
        self._info: dict[str, float] = {}
        self._lines: Iterator[str] = iter(())
        self._commands: dict[str, Callable[[str], str | None]] = {
            "START": lambda size: self.rectstart(f"{size},{size}"),
            "RECTSTART": self.rectstart,
            "RESTART": self.restart,
            "BEGIN": self.begin,
            "TURN": lambda word: self._answer([*self._played(), self._cell(word)]),
            "BOARD": self.set_board,
            "TAKEBACK": self.takeback,
            "INFO": self.info,
            "ABOUT": lambda _: f'name="{NAME}", version="{version()}"',
        }

    def answers(self, lines: Iterable[str]) -> Iterator[str]:
        """The answer to each command that has one, until `END`."""
        tidied = filter(None, (" ".join(line.replace("\ufeff", "").upper().split()) for line in lines))
        self._lines = takewhile(lambda line: line != "END", tidied)
        for line in self._lines:
            name, _, rest = line.partition(" ")
            try:
                answer = self._commands[name](rest) if name in self._commands else "UNKNOWN command"
            except Refusal as refusal:
                answer = f"ERROR {refusal}"
            if answer:
                yield f"{answer}\n"

    def rectstart(self, size: str) -> str:
        if size.replace(" ", "") != f"{self.board.columns},{self.board.rows}":
            raise Refusal(f"this network plays only on a board of {self.board.columns} by {self.board.rows}")
        self._moves = []
        return self.restart("")

    def restart(self, _: str) -> str:
        self._played().clear()
        self._info.pop("TIME_LEFT", None)
        return "OK"

    def begin(self, _: str) -> str:
        if self._played():
            raise Refusal("the game has already begun")
        return self._answer([])

    def set_board(self, _: str) -> str | None:
        """The stones may come in any order. Every line is read before any is refused, to stay in step."""
        lines = []
        while (line := next(self._lines, None)) != "DONE":
            if line is None:
                return None
            lines.append(line.replace(" ", "").rpartition(","))
        self._played()
        if any(owner not in ("1", "2") for _, _, owner in lines):
            raise Refusal("a stone is X,Y,1 for the brain's or X,Y,2 for the opponent's")
        own, other = ([self._cell(word) for word, _, owner in lines if owner == wanted] for wanted in "12")
        if len(other) - len(own) not in (0, 1):
            raise Refusal(f"it cannot be the turn of a player with {len(own)} stones against {len(other)}")
        moves = own + other
        moves[::2], moves[1::2] = (own, other) if len(own) == len(other) else (other, own)
        return self._answer(moves)

    def takeback(self, word: str) -> str:
        if self._played()[-1:] != [self._cell(word)]:
            raise Refusal("only the last move can be taken back")
        self._played().pop()
        return "OK"

    def info(self, text: str) -> None:
        """The manager reads no answer to this, so what is not understood is passed over."""
        if known := re.fullmatch(r"(TIMEOUT_TURN|TIMEOUT_MATCH|TIME_LEFT|MAX_MEMORY|RULE) (-?[0-9]{1,18})", text):
            self._info[known[1]] = int(known[2])

    def _answer(self, moves: list[int]) -> str:
        """Play after `moves`, which become the game only if all is well."""
        start = time.perf_counter()
        if self._info.get("RULE"):
            raise Refusal(f"this network knows only rule 0, in which {self.board.k} or more in a row win")
        if len(set(moves)) < len(moves):
            raise Refusal("that cell is taken")
        state = self.game.initial(1)
        for cell in moves:
            state = self.game.step(state, np.array([cell], np.int64))
            if self.game.outcome(state)[0] != ONGOING:
                raise Refusal("the game is over")
        self.engine.limit_memory(self._info.get("MAX_MEMORY", 0) * TREE_SHARE)
        left = self._milliseconds_left()
        limits = [self._info.get("TIMEOUT_TURN"), None if left is None else self.engine.share_of(left, len(moves))]
        limit = min((each / 1000 for each in limits if each is not None), default=None)
        self._moves = [*moves, self.engine.move(state, moves, limit)]
        if left is not None:  # for a manager that does not say
            self._info["TIME_LEFT"] = left - 1000 * (time.perf_counter() - start)
        return gomocup_word(self.board, self._moves[-1])

    def _milliseconds_left(self) -> float | None:
        """In the match, or None if it has no limit."""
        whole = self._info.get("TIMEOUT_MATCH")
        left = self._info.get("TIME_LEFT", whole)
        return None if whole == 0 or left is None or left >= NO_LIMIT else left

    def _played(self) -> list[int]:
        if self._moves is None:
            raise Refusal("there is no board yet: send START")
        return self._moves

    def _cell(self, word: str) -> int:
        if (cell := gomocup_cell(self.board, word)) is None:
            raise Refusal(f"a cell is X,Y, from 0,0 to {self.board.columns - 1},{self.board.rows - 1}")
        return cell
