"""A game's board as the JSON that board.js draws: once how it looks, and then what stands on it in each position."""

from collections.abc import Iterable
from typing import Any, Protocol

import numpy as np

from envs.arrays import Array
from envs.board import Board, Grid, InARow, Look
from envs.facts import Facts
from envs.game import Game
from envs.layout import layout_of, tints_of
from rl.web.drawn_board import DrawnBoard


class PageBoard(Protocol):
    def about(self) -> dict[str, Any] | None:
        """None for a game that is shown as text."""

    def marks(self, state: Array, before: Array, seat: int, actions: Iterable[int]) -> dict[str, Any]:
        """What `seat` sees on it in `state`, what has changed since `before`, and where to click for `actions`."""


def board_for(game: Game, facts: Facts) -> PageBoard:
    if game.drawing(game.initial(1)[0], 0):
        return DrawnBoard(game, facts.hidden)
    if facts.grid is None:
        return _Text(game)
    if facts.board is None:
        return _UsersGrid(game, facts.grid)
    return _Stones(facts.board, facts.grid, facts.in_a_row)


class _Text:
    def __init__(self, game: Game) -> None:
        self._game = game

    def about(self) -> None:
        return None

    def marks(self, state: Array, before: Array, seat: int, actions: Iterable[int]) -> dict[str, Any]:
        return {"text": self._game.render_as(state[0], seat)}


class _UsersGrid:
    """Any marks, and moves of any number of clicks. The game's text is shown too, since it may say more."""

    def __init__(self, game: Game, grid: Grid) -> None:
        self._game = game
        self._grid = grid

    def about(self) -> dict[str, Any]:
        shown = {"k": None, "gravity": False, "layout": None, "own_clicks": True}
        return _grid_json(self._grid) | shown | Look()._asdict()

    def marks(self, state: Array, before: Array, seat: int, actions: Iterable[int]) -> dict[str, Any]:
        cells = self._grid.cells(state).ravel()
        return {
            "cells": cells.tolist(),
            "last": np.flatnonzero(cells != self._grid.cells(before).ravel()).tolist(),
            "won": [],
            "text": self._game.render_as(state[0], seat),
            "clicks": {action + 1: self._grid.move_cells[action] for action in actions},
        }


class _Stones:
    """Two players' stones. A move is one click, on the cell or column that has its number."""

    def __init__(self, board: Board, grid: Grid, in_a_row: InARow | None) -> None:
        self._board = board
        self._grid = grid
        self._in_a_row = in_a_row

    def about(self) -> dict[str, Any]:
        board = self._board
        shown = {
            "k": self._in_a_row.k if self._in_a_row else None,
            "gravity": board.gravity,
            "layout": layout_of(board)._asdict() if board.look.marks == "discs" else None,
            "own_clicks": False,
        }
        return _grid_json(self._grid) | shown | board.look._asdict()

    def marks(self, state: Array, before: Array, seat: int, actions: Iterable[int]) -> dict[str, Any]:
        cells = self._grid.cells(state).ravel()
        was_empty = self._grid.cells(before).ravel() == 0  # a disc that was turned over is not the move
        return {
            "cells": cells.tolist(),
            "last": np.flatnonzero((cells > 0) & was_empty).tolist(),
            "won": self._winning_stones(state).tolist(),
        }

    def _winning_stones(self, state: Array) -> Array:
        if self._in_a_row is None:
            return self._board.winning_stones(state[0])
        lines = self._in_a_row.lines
        owners = self._grid.cells(state).ravel()[lines]
        is_filled = (owners > 0).all(axis=1) & (owners == owners[:, :1]).all(axis=1)
        return np.unique(lines[is_filled])


def _grid_json(grid: Grid) -> dict[str, Any]:
    return {"columns": grid.columns, "rows": grid.rows, "characters": list(grid.marks), "tints": tints_of(grid.marks)}
