"""A board typed as text, such as `XX./.O./...`, and an order of moves that reaches it."""

import re

import numpy as np

from envs.errors import UserError
from envs.game import Array, InARow

_CELL_VALUES = {".": 0, "_": 0, "-": 0, "X": 1, "O": 2}
_MAX_ORDERS_TRIED = 100_000


def looks_like_board(text: str) -> bool:
    return "/" in text or bool(re.fullmatch(r"[XOxo._-]{2,}", text))


def moves_to_board(game: InARow, text: str) -> list[int]:
    """Moves, counted from 0, that lead to the unfinished board in `text`: its rows from the top, X moving first."""
    cells = _parse_cells(game, text)
    crosses, noughts = (np.flatnonzero(cells == player).tolist() for player in (1, 2))
    if len(crosses) - len(noughts) not in (0, 1):
        raise UserError(
            f"impossible board: it has {len(crosses)} X and {len(noughts)} O, but X moves first and turns alternate"
        )
    if game.gravity and ((cells[:-1] > 0) & (cells[1:] == 0)).any():
        raise UserError("impossible board: a stone floats above an empty cell (the top row comes first)")
    lines = cells.ravel()[game.lines]
    winners = [name for name, player in (("X", 1), ("O", 2)) if (lines == player).all(axis=1).any()]
    if len(winners) == 2:
        raise UserError("impossible board: both X and O have a line")
    if winners or cells.all():
        raise UserError(f"the game is already over: {f'{winners[0]} has won' if winners else 'it is a draw'}")
    if game.gravity:
        return _drop_order([bytes(column[column > 0].tolist()) for column in cells[::-1].T])
    moves = crosses + noughts
    moves[::2], moves[1::2] = crosses, noughts
    return moves


def _parse_cells(game: InARow, text: str) -> Array:
    if strange := re.search(r"[^XOxo._/-]", text):
        raise UserError(f"a board is written with X, O, . for an empty cell and / between rows, not {strange[0]!r}")
    rows = text.upper().removesuffix("/").split("/")
    if [len(row) for row in rows] not in ([game.columns] * game.rows, [game.columns * game.rows]):
        raise UserError(f"the board must have {game.rows} rows of {game.columns} cells, with / between rows")
    return np.array([_CELL_VALUES[cell] for cell in "".join(rows)], np.int8).reshape(game.rows, game.columns)


def _drop_order(columns: list[bytes]) -> list[int]:
    """An order in which the players, taking turns, could have dropped these columns' stones (listed bottom first)."""
    moves: list[int] = []
    dead_ends: set[tuple[bytes, ...]] = set()

    def finish() -> bool:
        if not any(columns):
            return True
        remaining = tuple(sorted(columns))
        if remaining in dead_ends:
            return False
        if len(dead_ends) >= _MAX_ORDERS_TRIED:
            raise UserError("found no order of moves that reaches this board; give the moves instead")
        for column in sorted(range(len(columns)), key=lambda column: -len(columns[column])):
            stones = columns[column]
            if stones and stones[0] == 1 + len(moves) % 2:
                moves.append(column)
                columns[column] = stones[1:]
                if finish():
                    return True
                columns[moves.pop()] = stones
        dead_ends.add(remaining)
        return False

    if not finish():
        raise UserError("impossible board: no order of moves reaches it, with X first and turns alternating")
    return moves
