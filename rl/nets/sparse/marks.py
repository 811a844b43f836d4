"""Reading a board off a game's observations: its marks, the cells of each move, and which cells change together.

All of it comes from seeded random play, so it serves any game whose observation is planes of zeros and ones.
A class with `board_rows` says itself what its marks and the cells of its moves are.
"""

import math
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from envs.arrays import Array
from envs.board import DEFAULT_MARKS, Board, Grid
from envs.game import Game
from rl.nets.positions import sample_plies

MOST_PLANES = 12
MOST_MARKS = 16
MOST_CELLS = 1024


class Marks(NamedTuple):
    """What random play shows of a board. A cell's *bits* are its values in the planes, the first plane lowest."""

    plain: Array
    """`[2, 2 ** planes]`: for each player to move, the mark that a cell's bits stand for, counted from 0."""
    playable: Array
    """`[2, 2 ** (planes + 1)]`: the same with one more bit, which says that a legal move ends on the cell."""
    move_cells: Array
    """`[num_actions, 2]`: the cell that a move leaves and the cell that it ends on, or -1. A third is one between."""
    changes: Array
    """`[moves, rows, columns]` bool: the cells that each of the sampled moves changed."""
    mean_length: float
    """Of a random game."""
    ends: Array
    """`[moves, rows, columns]` bool: the cells on which a legal move ended, before each of the sampled moves."""
    mean_legal: float
    mean_turned: float
    """How many pieces a move turns into others."""
    scales: Array
    """The largest size, and at least 1, of each number that follows the planes in the observation."""


class _Moves(NamedTuple):
    """Some moves of random games, a row each."""

    before: Array
    """`[n, cells]` bits."""
    after: Array
    player: Array
    same_player: Array
    action: Array
    legal: Array
    """`[2, m]`: a row, and an action that was legal in it."""
    scales: Array
    games: int


_known: WeakKeyDictionary[Game, Marks | None] = WeakKeyDictionary()


def read_marks(game: Game) -> Marks | None:
    """None unless the observation is `(planes, rows, columns)` of zeros and ones that make a few marks.

    It is also None with three or more players, since the tables are for two.
    """
    if game not in _known:  # the preset, the network and its untrained control all ask
        _known[game] = _read(game)
    return _known[game]


def _read(game: Game) -> Marks | None:
    facts = game.facts
    shape = facts.planes_shape
    grid = facts.shown_grid
    if facts.players > 2 or not _may_be_a_board(shape, is_declared=grid is not None):
        return None
    moves = _play(game, shape)
    if moves is None:
        return None
    planes, rows, columns = shape
    kept = moves.before if grid else _as_the_next_player_sees(moves, 2**planes)
    if grid and any(grid.move_cells):
        move_cells = _clicked_cells(grid)
    elif facts.board:
        move_cells = _stone_cells(facts.board, game.num_actions)
    else:
        move_cells = _changed_cells(game.num_actions, moves, kept)
    ends = _legal_ends(moves, move_cells)
    named = _named_bits(grid)
    if len(named) > MOST_MARKS:
        return None
    plain, playable = _mark_tables(moves, ends, planes, named)
    if not 0 < plain.max() < MOST_MARKS:
        return None
    return Marks(
        plain=plain,
        playable=playable,
        move_cells=move_cells,
        changes=(kept != moves.after).reshape(-1, rows, columns),
        mean_length=len(kept) / moves.games,
        ends=ends.reshape(-1, rows, columns),
        mean_legal=moves.legal.shape[1] / len(kept),
        mean_turned=_pieces_turned(moves, kept, ends) / len(kept),
        scales=moves.scales,
    )


def _may_be_a_board(shape: tuple[int, ...], is_declared: bool) -> bool:
    if len(shape) != 3:
        return False
    planes, rows, columns = shape
    return (
        planes <= (MOST_MARKS if is_declared else MOST_PLANES)
        and min(rows, columns) >= 2
        and rows * columns <= MOST_CELLS
    )


def _play(game: Game, shape: tuple[int, ...]) -> _Moves | None:
    """None if the planes hold anything but zeros and ones."""
    size = math.prod(shape)
    powers = 1 << np.arange(shape[0])[:, None]
    scales = np.ones(math.prod(game.observation_shape) - size)
    plies: list[list[Array]] = []
    legal: list[Array] = []
    count = 0
    for _, states, actions, following in sample_plies(game):
        seen = np.stack([game.observe(each).reshape(len(states), -1) for each in (states, following)])
        scales = np.maximum(scales, np.abs(seen[0, :, size:]).max(axis=0))
        planes = seen[..., :size].reshape(2, len(states), len(powers), -1)
        if ((planes != 0) & (planes != 1)).any():
            return None
        before, after = (planes.astype(np.int64) * powers).sum(axis=2)
        players = game.to_play(states)
        plies.append([before, after, players, players == game.to_play(following), actions])
        legal_rows, legal_actions = np.divmod(np.flatnonzero(game.legal(states)), game.num_actions)
        legal.append(np.stack([count + legal_rows, legal_actions]))
        count += len(states)
    before, after, players, same_player, actions = map(np.concatenate, zip(*plies, strict=True))
    return _Moves(before, after, players, same_player, actions, np.hstack(legal), scales, games=len(plies[0][0]))


def _legal_ends(moves: _Moves, move_cells: Array) -> Array:
    """`[n, cells]` bool: where the legal moves end."""
    count, cells = moves.before.shape
    rows, actions = moves.legal
    ends = np.zeros((count, cells + 1), np.bool_)  # the last column takes the moves that end on no cell
    ends[rows, move_cells[actions, 1]] = True
    return ends[:, :-1]


def _pieces_turned(moves: _Moves, kept: Array, ends: Array) -> int:
    """In all the moves. A piece is any mark but the commonest, and those on which moves end."""
    free = np.append(kept[ends], np.bincount(kept.ravel()).argmax())
    return int(((kept != moves.after) & ~np.isin(kept, free) & ~np.isin(moves.after, free)).sum())


def _named_bits(grid: Grid | None) -> Array:
    """The bits of every mark that a class names, whether random play shows it or not."""
    if grid is None or DEFAULT_MARKS in (grid.marks, *grid.layers):
        return np.empty(0, np.int64)
    named = np.zeros(1, np.int64)
    first_plane = 0
    for marks in grid.layers or [grid.marks]:  # any mark of one layer may lie on any of another
        planes = np.arange(first_plane, first_plane + len(marks) - 1)
        named = (named[:, None] | np.append(0, 1 << planes)).ravel()
        first_plane += len(planes)
    return named if grid.missing is None else np.append(named, 1 << first_plane)


def _mark_tables(moves: _Moves, ends: Array, planes: int, named: Array) -> tuple[Array, Array]:
    """`Marks.plain` and `Marks.playable`."""
    plain = _number_marks(moves.before, moves.player, planes, named)
    with_ends = moves.before | (ends.astype(np.int64) << planes)
    playable = _number_marks(with_ends, moves.player, planes + 1, named)
    says_nothing_new = playable.max() <= plain.max()
    if says_nothing_new or playable.max() >= MOST_MARKS:
        playable = np.tile(plain, 2)
    return plain, playable


def _clicked_cells(grid: Grid) -> Array:
    """A move of several cells goes from the first to the last, by way of the second."""
    found = np.full((len(grid.move_cells), 3), -1, np.int64)
    for action, cells in enumerate(grid.move_cells):
        if len(cells) > 0:
            found[action, 1] = cells[-1]
        if len(cells) > 1:
            found[action, 0] = cells[0]
        if len(cells) > 2:
            found[action, 2] = cells[1]
    has_middles = (found[:, 2] >= 0).any()
    return found if has_middles else found[:, :2].copy()


def _stone_cells(board: Board, num_actions: int) -> Array:
    """A stone comes from nowhere, and ends on its action's cell unless it drops."""
    found = np.full((num_actions, 2), -1, np.int64)
    if not board.gravity:
        found[:, 1] = np.arange(num_actions)
    return found


def _as_the_next_player_sees(moves: _Moves, kinds: int) -> Array:
    """`before`, as `after` would be if no cell had changed. Most cells stay, which shows how the view swaps marks."""
    kept = moves.before.copy()
    for player in (0, 1):
        rows = np.flatnonzero((moves.player == player) & ~moves.same_player)
        pairs, times = np.unique(moves.before[rows] * kinds + moves.after[rows], return_counts=True)
        usual = np.arange(kinds)
        for pair in pairs[times.argsort(kind="stable")]:
            usual[pair // kinds] = pair % kinds
        kept[rows] = usual[moves.before[rows]]
    return kept


def _changed_cells(num_actions: int, moves: _Moves, kept: Array) -> Array:
    """A move's cells are those that it changed every time. Of two, it ends on the one that takes the other's mark."""
    found = np.full((num_actions, 2), -1, np.int64)
    empty = np.bincount(moves.after.ravel()).argmax()  # a step swaps a piece with it, so it shows no direction
    for action in np.unique(moves.action):
        before = kept[moves.action == action]
        after = moves.after[moves.action == action]
        cells = np.flatnonzero((before != after).all(axis=0))
        if len(cells) == 1:
            found[action, 1] = cells[0]
        elif len(cells) == 2:
            arrivals = ((after[:, cells] == before[:, cells[::-1]]) & (after[:, cells] != empty)).sum(axis=0)
            found[action] = cells if arrivals[1] >= arrivals[0] else cells[::-1]
    return found


def _number_marks(bits: Array, players: Array, planes: int, named: Array) -> Array:
    """`[2, 2 ** planes]`. Bits that are neither `named` nor seen in random play count as the nearest mark."""
    table = np.zeros((2, 2**planes), np.int64)
    for player in (0, 1):
        seen = np.union1d(bits[players == player], named)
        if len(seen):
            table[player] = np.bitwise_count(np.arange(2**planes)[:, None] ^ seen).argmin(axis=1)
    return table
