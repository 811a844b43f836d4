"""One game between a person at a terminal and the network."""

import sys
from collections.abc import Sequence
from typing import Protocol

import numpy as np

from envs.arrays import Array
from envs.chance import at_chance
from envs.errors import UserError
from envs.game import Game, replay
from envs.limits import Limit, describe_limit, limit_reached
from envs.notation import notation_for
from envs.notation.moves import possible_moves
from envs.random_moves import random_moves
from rl.console.messages import say

_SPELLINGS = {"undo": ("undo", "u"), "hint": ("hint", "h"), "help": ("help", "?"), "quit": ("quit", "q", "exit")}
_COMMAND_MARK = "/"
"""A move's name wins over a command that is spelled like it. After this mark, the word is the command."""


class Table(Protocol):
    """Makes the network's moves, and tells the person as much of the game as they may know."""

    game: Game
    person: int
    """Their seat. In a solitaire, a person in seat 1 watches the network play it."""
    allows_undo: bool

    def show(self, state: Array) -> None: ...

    def tell_event(self, state: Array, event: int) -> None: ...

    def tell_passes(self, state: Array, moves: Sequence[int]) -> None:
        """Name each player whose turn was skipped on the way to `state`."""

    def reply(self, state: Array, random: np.random.Generator) -> int: ...

    def hint(self, state: Array) -> None: ...

    def tell_mistakes(self, moves: Sequence[int]) -> None: ...

    def tell_record(self, moves: Sequence[int]) -> None: ...

    def tell_leaving(self, moves: Sequence[int]) -> None: ...


class TerminalGame:
    def __init__(self, table: Table, seed: int | None = None) -> None:
        self.table = table
        self.game = table.game
        self.person = table.person
        self.moves: list[int] = []
        self._notation = notation_for(self.game)
        self._random = np.random.default_rng(seed)
        self._undo_word = "undo, " if table.allows_undo else ""
        self._own_turns: list[int] = []
        """How many moves had been played before each of the person's. With extra turns they need not alternate."""

    def play(self) -> None:
        """Until the game ends, the person quits, or the input does."""
        game = self.game
        print(self._greeting())
        while True:
            state = self._roll(replay(game, self.moves))
            self.table.show(state)
            limit = limit_reached(game, state, len(self.moves))
            if limit or game.is_over(state)[0]:
                try:
                    self.table.tell_mistakes(self.moves)
                finally:  # Ctrl-C stops the review, and must not cost the record of the game
                    self._tell_result(state, limit)
                return
            self.table.tell_passes(state, self.moves)
            if game.to_play(state)[0] != self.person:
                self.moves.append(self.table.reply(state, self._random))
            elif not self._take_turn(state):
                self.table.tell_leaving(self.moves)
                return

    def _greeting(self) -> str:
        seats = range(self.game.num_players)
        if self.person not in seats:
            return "The network plays."
        if all(seat == self.person for seat in seats):
            return self._instructions()
        return f"You are {self._notation.seats.names[self.person]}. {self._instructions()}"

    def _instructions(self) -> str:
        return self._notation.instructions(f"{self._undo_word}hint or quit")

    def _roll(self, state: Array) -> Array:
        """Let chance move until it is a player's turn or the end."""
        game = self.game
        while at_chance(game, state)[0] and not limit_reached(game, state, len(self.moves)):
            event = random_moves(game, state, self._random)
            self.table.tell_event(state, int(event[0]))
            self.moves += event.tolist()
            state = game.step(state, event)
        return state

    def _tell_result(self, state: Array, limit: Limit | None) -> None:
        self.table.tell_record(self.moves)
        if limit:
            print(describe_limit(limit, self.game.max_moves))
        if limit == "safety":
            print("Result: unfinished")
        else:
            print(f"Result: {self._notation.results.for_person(self.game.results(state)[0], self.person)}")

    def _take_turn(self, state: Array) -> bool:
        """Ask until the position changes. False if the person leaves instead."""
        if not self._notation.shows_legal_moves:
            print(f"Legal moves: {self._notation.legal_text(state)}")
        commands = self._commands(state)
        for word in _SPELLINGS:
            if word not in commands:
                print(f"Here {word} is a move. For the command, type {_COMMAND_MARK}{word}.")

        has_changed = False
        while not has_changed:
            typed = _ask(f"{self._mover(state)}, your move: ")
            command = "quit" if typed is None else commands.get(typed.lower())
            if command == "quit":
                return False
            if command == "undo":
                has_changed = self._undo()
            elif command == "hint":
                self.table.hint(state)
            elif command == "help":
                print(self._instructions())
            elif typed:
                has_changed = self._try_move(state, typed)
        return True

    def _commands(self, state: Array) -> dict[str, str]:
        """The command for each spelling that is not a legal move's name."""
        names = self._notation.names(state, possible_moves(self.game, state))
        taken = {name.lower() for name in names.values()}
        commands = {}
        for command, spellings in _SPELLINGS.items():
            for spelling in spellings:
                commands[spelling] = command
                commands[_COMMAND_MARK + spelling] = command
        return {spelling: command for spelling, command in commands.items() if spelling not in taken}

    def _undo(self) -> bool:
        """Whether there was a move to take back."""
        if not self.table.allows_undo:
            say("A move cannot be taken back in a game that hides something, since you have seen what followed it.")
            return False
        if not self._own_turns:
            say("There is no move of yours to undo.")
            return False
        del self.moves[self._own_turns.pop() :]
        return True

    def _try_move(self, state: Array, typed: str) -> bool:
        """Whether it was legal, and so has been played."""
        try:
            action = self._notation.read_move(state, typed)
        except UserError as error:
            legal = self._notation.legal_text(state)
            say(f"{error}. Legal moves: {legal}. Or type {self._undo_word}hint, help or quit.")
            return False
        self._own_turns.append(len(self.moves))
        self.moves.append(action)
        return True

    def _mover(self, state: Array) -> str:
        """For the start of a sentence."""
        return self._notation.seats.titles[self.game.to_play(state)[0]]


def _ask(prompt: str) -> str | None:
    """None at the end of the input."""
    if not sys.stdin:
        return None
    try:
        typed = input(prompt)
    except EOFError:
        print()
        return None
    if not sys.stdin.isatty():
        print()  # nothing echoed the end of the line
    return typed.replace("\ufeff", "").strip()
