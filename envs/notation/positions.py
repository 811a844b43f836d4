"""One position as people write it: moves (`152`, `1,5,2`, `f5d6`, `-` for the start), or a board."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from envs.chance import chances_of
from envs.errors import UserError
from envs.game import ONGOING, Array, Board, Game, HasMoveNames, InARow, SetsUp, kind_of
from envs.notation.boards import board_text, looks_like_board, moves_to_board, parse_board
from envs.notation.labels import cell_name, written_in_cells
from envs.notation.moves import cell_moves, illegal_move, named_moves, not_moves, numbered_moves, quoted, result_text

MAX_LINE_LENGTH = 100_000

AS_TYPED = str.maketrans({"\u2212": "-", "\u2013": "-", "\u2014": "-", "\u2026": "...", "\u201c": '"', "\u201d": '"'})
"""Word processors and spreadsheets change dashes, dots and quotes as one types. This changes them back."""


@dataclass(frozen=True, eq=False)
class Position:
    """An unfinished position, in which chance may be the one to move. The last three fields come from a file."""

    text: str
    """As the user typed it. A board that a file gives cell by cell is written as rows."""
    state: Array
    """A batch of one."""
    moves: tuple[int, ...] | None
    """Counted from 0, or None if it was given as a board."""
    line: int | None = None
    score: float | None = None
    """For the player to move. Where a line has a score per action, the best of them."""
    move_scores: Array | None = None
    """`[num_actions]` float for the player to move, NaN for an illegal move and for one that the file leaves out."""


def format_moves(game: Game, moves: Sequence[int]) -> str:
    """Moves counted from 0, as text that `parse_position` reads: cells in Othello and Hex, and else numbers."""
    if isinstance(game, Board) and written_in_cells(game):
        return "".join(cell_name(game, move) for move in moves) or "-"
    return ("" if game.num_actions <= 9 and not kind_of(game).chance else ",").join(
        str(move + 1) for move in moves
    ) or "-"


def parse_position(game: Game, text: str) -> Position:
    """The position that `text` gives. No text means the start. An illegal or finished one is a `UserError`."""
    text = text.strip() or "-"
    try:
        written = Notation(game).read(text)
        state, faults = play(game, [written])
        if faults:
            raise UserError(faults[0])
    except UserError as error:
        raise UserError(f"position {quoted(text)}: {error}") from None
    return Position(text, state, written.typed_moves)


def parse_moves(game: Game, text: str) -> list[int]:
    """The legal moves that `text` lists, counted from 0. Unlike a position, they may finish the game."""
    written = Notation(game).read(text.strip() or "-")
    if written.is_board:
        raise UserError("expected a list of moves, not a board")
    if faults := _replay(game, [written.moves])[1] or _false_passes(game, [written], 1):
        raise UserError(faults[0])
    return list(written.moves)


def board_position(game: Board, cells: Array, to_play: int) -> str:
    """`[rows, columns]` marks and the player to move, as text that `parse_position` reads."""
    return f"{board_text(game, ''.join('.XO'[cell] for cell in cells.flat))} {'XO'[to_play]}"


@dataclass(frozen=True)
class Written:
    """What a position's text says. `play` checks it against the rules."""

    moves: Sequence[int] = ()
    state: Array | None = None
    """A batch of one, where reading the text gave that already. Otherwise `moves` lead to it."""
    passes: Sequence[int] = ()
    """How many moves come before each typed pass."""
    is_board: bool = False
    side: int | None = None
    """The player that the text names as the mover."""

    @property
    def typed_moves(self) -> tuple[int, ...] | None:
        return None if self.is_board else tuple(self.moves)


class Notation:
    """Reads the positions of one game. It asks once what the game can do, which is too slow to ask for each line."""

    def __init__(self, game: Game) -> None:
        self.game = game
        self.board = game if isinstance(game, Board) else None
        self._in_a_row = game if isinstance(game, InARow) else None
        self._sets_up = game if isinstance(game, SetsUp) else None
        self._has_names = isinstance(game, HasMoveNames)

    def read(self, text: str) -> Written:
        if len(text) > MAX_LINE_LENGTH:
            raise UserError(f"longer than the limit of {MAX_LINE_LENGTH:,} characters")
        game, text = self.game, " ".join(text.translate(AS_TYPED).split())
        if text == "-":
            return Written()
        if re.fullmatch(r"[0-9, ]*", text):
            return Written(numbered_moves(game, text))
        if self.board and looks_like_board(board := text.partition(";")[0].strip()):  # an .obf line's scores follow
            return self._board(*parse_board(self.board, board))
        if self.board and not self.board.gravity and not kind_of(game).chance:
            moves, passes = cell_moves(game, self.board, text)
            return Written(moves, passes=passes)
        try:
            if not self._has_names:
                raise not_moves(game)
            return Written(*named_moves(game, text))
        except UserError:
            if re.fullmatch(r"[XOxo._/ -]{2,}", text):
                raise self._no_boards() from None
            raise

    def _board(self, cells: Array, side: int | None) -> Written:
        if self._sets_up:
            return Written(state=self._sets_up.set_up(cells, side), is_board=True, side=side)
        if not self._in_a_row:
            raise self._no_boards()
        moves = moves_to_board(self._in_a_row, cells)
        if side not in (None, len(moves) % 2):
            raise UserError(f"impossible board: by the number of stones, {'XO'[len(moves) % 2]} is to move")
        return Written(moves, is_board=True)

    def _no_boards(self) -> UserError:
        return UserError(f"{self.game.name} has no notation for boards; give the moves, such as 1,2")


def play(game: Game, positions: Sequence[Written]) -> tuple[Array, dict[int, str]]:
    """The state of each position, all played as one batch, and what is wrong with the first faulty ones."""
    states, faults = _replay(game, [written.moves if written.state is None else () for written in positions])
    for row, written in enumerate(positions):
        if written.state is not None:
            states[row : row + 1] = written.state
    outcomes = game.outcome(states)
    for row in np.flatnonzero(outcomes != ONGOING)[:1].tolist():
        faults.setdefault(row, f"the game is already over: {result_text(game, outcomes[row])}")
    return states, _false_passes(game, positions, min(faults, default=len(positions))) | faults


def _replay(game: Game, games: Sequence[Sequence[int]]) -> tuple[Array, dict[int, str]]:
    """The state after each list of moves, and the first illegal ones."""
    states, faults = game.initial(len(games)), {}
    lengths = np.array([len(moves) for moves in games], np.int64)
    starts, flat = lengths.cumsum() - lengths, np.array([move for moves in games for move in moves], np.int64)
    rows, ply = np.flatnonzero(lengths), 0
    while len(rows):
        actions = flat[starts[rows] + ply]
        parts = np.array_split(np.arange(len(rows)), len(rows) // 4096 + 1)
        legal = np.concatenate([_possible(game, states[rows[part]], actions[part]) for part in parts])
        if not legal.all():
            row = int(rows[~legal][0])
            faults[row] = illegal_move(game, states[row : row + 1], ply, games[row][ply])
        rows, ply = rows[legal], ply + 1
        states[rows] = game.step(states[rows], actions[legal])
        rows = rows[lengths[rows] > ply]
    return states, faults


def _possible(game: Game, states: Array, moves: Array) -> Array:
    """`[B]` bool: whether each of `moves` is a legal action, or an event that chance may give."""
    is_action = moves < game.num_actions
    possible = game.legal(states)[np.arange(len(moves)), moves * is_action] & is_action
    rows, events, _ = chances_of(game, states)
    possible[rows[events == moves[rows]]] = True
    return possible


def _false_passes(game: Game, positions: Sequence[Written], count: int) -> dict[int, str]:
    """The first of `count` legal positions with a typed pass where the same player does not move again."""
    passes = [(row, ply) for row in range(count) for ply in positions[row].passes]
    if not passes:
        return {}
    before, _ = _replay(game, [positions[row].moves[: max(ply - 1, 0)] for row, ply in passes])
    after, _ = _replay(game, [positions[row].moves[:ply] for row, ply in passes])
    for (row, ply), again in zip(passes, game.to_play(before) == game.to_play(after), strict=True):
        if not (ply and again):
            return {row: f"there is no pass after {ply} moves: the player to move has a legal move"}
    return {}
