"""One game between a person at a terminal and the network."""

import re
import sys
from functools import cached_property

import numpy as np

from envs.errors import UserError
from envs.game import ONGOING, Array, Board, Game, replay
from envs.notation.labels import move_label, move_name
from envs.notation.positions import format_moves
from rl.console.messages import say
from rl.exact import Solver, exact_solver
from rl.interactive.text import describe, draw_board, mover, signed
from rl.interactive.thinker import Thinker
from rl.interactive.verdicts import EFFORTS, move_verdicts

_SPELLINGS = {"undo": "undo u", "hint": "hint h", "help": "help ?", "quit": "quit q exit"}
_COMMANDS = {spelling: command for command, spellings in _SPELLINGS.items() for spelling in spellings.split()}


class TerminalGame:
    def __init__(self, thinker: Thinker, person: int) -> None:
        self.game, self.thinker, self.person = thinker.game, thinker, person
        self.moves: list[int] = []
        self._own_turns: list[int] = []
        """How many moves had been played before each of the person's. With extra turns they need not alternate."""

    @cached_property
    def _solver(self) -> Solver:
        return exact_solver(self.game)

    def play(self) -> None:
        """Until the game ends, the person quits, or the input does."""
        game = self.game
        print(f"You are {'XO'[self.person]}. {instructions(game)}")
        while True:
            state = replay(game, self.moves)
            print(f"\n{draw_board(game, state)}\n")
            if (outcome := game.outcome(state)[0]) != ONGOING:
                break
            if game.to_play(state)[0] != self.person:
                self._reply(state)
            elif not self._take_turn(state):
                print(f"Left at position {format_moves(game, self.moves)}")
                return
        print(f"Moves: {' '.join(str(move + 1) for move in self.moves)}")
        if outcome == 0:
            print("Result: a draw")
        else:
            winner = int(outcome < 0)
            print(
                f"Result: {'XO'[winner]} wins. {'Well played!' if winner == self.person else 'The network beat you.'}"
            )

    def _reply(self, state: Array) -> None:
        thought = self.thinker.think(state, self.moves)
        self.moves.append(thought.action)
        has_value = thought.proven or thought.simulations or thought.network_value is not None
        opinion = f", and rates its chances {signed(thought.value)}" if has_value else ""
        print(
            f"Player {mover(self.game, state)} plays {_announced(self.game, state, thought.action)}{opinion}",
            flush=True,
        )

    def _take_turn(self, state: Array) -> bool:
        """Ask until the position changes. False if the person leaves instead."""
        game = self.game
        if not isinstance(game, Board):
            print(f"Legal moves: {_legal_moves(game, state)}")
        while (typed := _ask(f"Player {mover(game, state)}, your move: ")) != "quit":
            if typed == "undo" and self._own_turns:
                del self.moves[self._own_turns.pop() :]
                return True
            if typed == "undo":
                say("There is no move of yours to undo.")
            elif typed == "hint":
                thought = self.thinker.think(state, self.moves)
                print(f"Hint: {_announced(game, state, thought.action)}\n", flush=True)
                print(describe(game, state, thought, move_verdicts(self._solver, state, EFFORTS[-1])), end="\n\n")
            elif typed == "help":
                print(instructions(game))
            elif typed:
                try:
                    action = parse_move(game, state, typed)
                except UserError as error:
                    say(f"{error}. Legal moves: {_legal_moves(game, state)}. Or type undo, hint, help or quit.")
                    continue
                self._own_turns.append(len(self.moves))
                self.moves.append(action)
                return True
        return False


def instructions(game: Game) -> str:
    if not isinstance(game, Board):
        return "Type a move's number, or undo, hint or quit."
    if game.gravity:
        return f"Type a column from 1 to {game.columns}, or undo, hint or quit."
    numbers = np.arange(1, game.num_actions + 1).reshape(game.rows, game.columns)
    width = len(str(game.num_actions)) + 1
    guide = "\n".join("".join(f"{number:{width}}" for number in row) for row in numbers)
    return f"Type a cell's number or its row,column, or undo, hint or quit.\n\n{guide}"


def parse_move(game: Game, state: Array, typed: str) -> int:
    """The legal action that a person means. Raises `UserError` otherwise."""
    cell = re.fullmatch(r"([0-9]{1,9})\s*[,\s]\s*([0-9]{1,9})", typed)
    if cell and isinstance(game, Board) and not game.gravity:
        row, column = int(cell[1]), int(cell[2])
        if not (1 <= row <= game.rows and 1 <= column <= game.columns):
            raise UserError(f"The board has {game.rows} rows and {game.columns} columns")
        action = (row - 1) * game.columns + column - 1
    elif re.fullmatch(r"[0-9]{1,9}", typed):
        action = int(typed) - 1
    else:
        return _named_move(game, state, typed)
    if not 0 <= action < game.num_actions:
        raise UserError(f"There is no move {action + 1}")
    if game.legal(state)[0, action]:
        return action
    if not isinstance(game, Board):
        raise UserError(f"Move {action + 1} cannot be played here")
    raise UserError(f"Column {action + 1} is full" if game.gravity else f"Cell {action + 1} is taken")


def _named_move(game: Game, state: Array, typed: str) -> int:
    """Case matters only where it has to, as between chess's Bxc3 and bxc3."""
    names = {action: move_name(game, state, action) for action in np.flatnonzero(game.legal(state)[0]).tolist()}
    for fold in (str, str.lower):
        if len(meant := [action for action, name in names.items() if fold(name) == fold(typed)]) == 1:
            return meant[0]
    raise UserError(f"{typed[:40]!r} could be several moves" if meant else f"{typed[:40]!r} is not a move")


def _ask(prompt: str) -> str:
    try:
        typed = input(prompt) if sys.stdin else "quit"
    except EOFError:
        print()
        return "quit"
    if not (sys.stdin and sys.stdin.isatty()):
        print()  # nothing echoed the end of the line
    typed = typed.replace("\ufeff", "").strip()
    return _COMMANDS.get(typed.lower(), typed)


def _announced(game: Game, state: Array, action: int) -> str:
    if isinstance(game, Board) and not game.gravity and game.num_actions > 9:
        return f"{action + 1} (row {action // game.columns + 1}, column {action % game.columns + 1})"
    return move_label(game, state, action)


def _legal_moves(game: Game, state: Array) -> str:
    """Such as `1, 2, 5-9`, unless they have names."""
    legal = np.flatnonzero(game.legal(state)[0]) + 1
    if move_name(game, state, int(legal[0]) - 1):
        return ", ".join(move_label(game, state, move - 1) for move in legal.tolist())
    runs = np.split(legal, np.flatnonzero(np.diff(legal) > 1) + 1)
    return ", ".join(f"{run[0]}-{run[-1]}" if len(run) > 3 else ", ".join(map(str, run)) for run in runs)
