"""The opening policy, drawn on a game's own board or as a list of its moves. Each picture is `[height, width, 3]`."""

from collections import defaultdict
from collections.abc import Callable
from functools import partial
from itertools import pairwise

import numpy as np
from PIL import Image, ImageDraw

from envs.arrays import Array
from envs.board import Board, Grid
from envs.facts import Facts
from envs.game import Game
from envs.notation import Notation, notation_for
from envs.picture import CELL, draw_disc_board, draw_grid
from rl.judge.policy_on_drawing import drawing_with_policy
from rl.judge.policy_picture import draw_squares, note_of

MOST_IN_A_ROW = 16
MOST_SQUARES = 256
LEAST_WITH_LINE = 0.02
GAP = 8


def drawer_for(game: Game, facts: Facts) -> Callable[[Array, Array], Array]:
    if facts.board:
        return partial(draw_among_discs, game, facts.board)
    if not facts.hidden and game.drawing(game.initial(1)[0], 0):
        return partial(draw_on_drawing, notation_for(game))
    if facts.grid and not facts.hidden:  # the grid would show one deal of many
        return partial(draw_on_grid, notation_for(game), facts.grid)
    return partial(draw_listed, notation_for(game))


def draw_among_discs(game: Game, board: Board, state: Array, policy: Array) -> Array:
    notes = {int(cell): note_of(policy[cell]) for cell in np.flatnonzero(game.legal(state))}
    return draw_disc_board(game, board, state, notes)


def draw_listed(notation: Notation, state: Array, policy: Array) -> Array:
    """The likeliest moves, by name."""
    count = min(int(np.count_nonzero(policy)), MOST_SQUARES)
    actions = np.sort(np.argsort(-policy, kind="stable")[:count])
    names = notation.names_or_numbers(state, actions.tolist())
    return np.asarray(draw_squares(policy[actions], names, min(count, MOST_IN_A_ROW)))


def draw_on_grid(notation: Notation, grid: Grid, state: Array, policy: Array) -> Array:
    """Moves that have no cell are listed below it."""
    has_no_cell = [not cells for cells in grid.move_cells]
    unplaced = np.where(has_no_cell, policy, 0)
    board = _grid_with_moves(grid, state, policy - unplaced)
    return _with_list_below(board, notation, state, unplaced)


def draw_on_drawing(notation: Notation, state: Array, policy: Array) -> Array:
    board, unplaced = drawing_with_policy(notation.game, state, policy)
    return _with_list_below(board, notation, state, unplaced)


def _with_list_below(board: Image.Image, notation: Notation, state: Array, unplaced: Array) -> Array:
    if not unplaced.any():
        return np.asarray(board)
    listed = Image.fromarray(draw_listed(notation, state, unplaced))
    both = Image.new("RGB", (max(board.width, listed.width), board.height + GAP + listed.height), "white")
    both.paste(board, (0, 0))
    both.paste(listed, (0, board.height + GAP))
    return np.asarray(both)


def _grid_with_moves(grid: Grid, state: Array, policy: Array) -> Image.Image:
    """A cell has the probability of all the moves that end on it. A line shows where a likely one comes from."""
    ending: dict[int, float] = defaultdict(float)
    for action in np.flatnonzero(policy):
        ending[grid.move_cells[action][-1]] += policy[action]
    image = draw_grid(grid, state, {cell: note_of(probability) for cell, probability in ending.items()})
    pen = ImageDraw.Draw(image, "RGBA")
    for action in np.flatnonzero(policy >= LEAST_WITH_LINE):
        rows, columns = np.divmod(grid.move_cells[action], grid.columns)
        centres = (np.column_stack([columns, rows]) + 0.5) * CELL
        for start, end in pairwise(centres):
            _draw_line(pen, start, end, width=1 + round(8 * policy[action]))
    return image


def _draw_line(pen: ImageDraw.ImageDraw, start: Array, end: Array, width: int) -> None:
    length = np.hypot(*(end - start))
    if length:
        gap = (end - start) / length * CELL * 0.3  # to keep clear of the mark and the figure
        pen.line([*(start + gap), *(end - gap)], (0, 0, 0, 150), width)
