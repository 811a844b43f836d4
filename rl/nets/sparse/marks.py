"""Reading a board off a game's observations: its marks, the cells of each move, and which cells change together.

All of it comes from seeded random play, so it serves any game whose observation is planes of zeros and ones.
"""

from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from envs.batches import random_actions
from envs.game import ONGOING, Array, Board, Game, in_python

MOST_PLANES, MOST_MARKS, MOST_CELLS = 12, 16, 1024
_GAMES, _PYTHON_GAMES, _MOST_MOVES = 512, 96, 200


class Marks(NamedTuple):
    """What random play shows of a board. A cell's *bits* are its values in the planes, the first plane lowest."""

    plain: Array
    """`[2, 2 ** planes]`: for each player to move, the mark that a cell's bits stand for, counted from 0."""
    playable: Array
    """`[2, 2 ** (planes + 1)]`: the same with one more bit, which says that a legal move ends on the cell."""
    move_cells: Array
    """`[num_actions, 2]`: the cell that a move leaves and the cell that it ends on, or -1."""
    changes: Array
    """`[moves, rows, columns]` bool: the cells that each of the sampled moves changed."""
    mean_length: float
    """Of a random game."""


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


_known: WeakKeyDictionary[Game, Marks | None] = WeakKeyDictionary()


def read_marks(game: Game) -> Marks | None:
    """None unless the observation is `(planes, rows, columns)` of zeros and ones that make a few marks."""
    if game not in _known:  # the preset, the network and its untrained control all ask
        _known[game] = _read(game)
    return _known[game]


def _read(game: Game) -> Marks | None:
    shape, games = game.observation_shape, _PYTHON_GAMES if in_python(game) else _GAMES
    if len(shape) != 3 or shape[0] > MOST_PLANES or min(shape[1:]) < 2 or shape[1] * shape[2] > MOST_CELLS:
        return None
    if (moves := _play(game, games)) is None:
        return None
    kept = _as_the_next_player_sees(moves, 2 ** shape[0])
    move_cells = _move_cells(game, moves, kept)
    ends = np.zeros((len(kept), kept.shape[1] + 1), np.int64)
    ends[moves.legal[0], move_cells[moves.legal[1], 1]] = 1 << shape[0]
    plain = _number_marks(moves.before, moves.player, shape[0])
    playable = _number_marks(moves.before | ends[:, :-1], moves.player, shape[0] + 1)
    if playable.max() <= plain.max() or playable.max() >= MOST_MARKS:  # the marks already show the legal moves
        playable = np.tile(plain, 2)
    changes = (kept != moves.after).reshape(-1, *shape[1:])
    return Marks(plain, playable, move_cells, changes, len(kept) / games) if 0 < plain.max() < MOST_MARKS else None


def _play(game: Game, games: int) -> _Moves | None:
    random, states, plies, legal = np.random.default_rng(0), game.initial(games), list[list[Array]](), list[Array]()
    powers, count = 1 << np.arange(game.observation_shape[0])[:, None], 0
    while len(states) and len(plies) < _MOST_MOVES:
        actions = random_actions(allowed := game.legal(states), random)
        following = game.step(states, actions)
        seen = np.stack([game.observe(each).reshape(len(states), len(powers), -1) for each in (states, following)])
        if ((seen != 0) & (seen != 1)).any():
            return None
        before, after = (seen.astype(np.int64) * powers).sum(axis=2)
        players = game.to_play(states)
        plies.append([before, after, players, players == game.to_play(following), actions])
        legal.append(np.array(np.nonzero(allowed)) + [[count], [0]])
        states, count = following[game.outcome(following) == ONGOING], count + len(states)
    return _Moves._make([*map(np.concatenate, zip(*plies, strict=True)), np.hstack(legal)])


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


def _move_cells(game: Game, moves: _Moves, kept: Array) -> Array:
    """A move's cells are those that it changed every time. Of two, it ends on the one that takes the other's mark."""
    found = np.full((game.num_actions, 2), -1, np.int64)
    if isinstance(game, Board):
        found[:, 1] = -1 if game.gravity else np.arange(game.num_actions)
        return found
    empty = np.bincount(moves.after.ravel()).argmax()  # a step swaps a piece with it, so it shows no direction
    for action in np.unique(moves.action):
        before, after = kept[moves.action == action], moves.after[moves.action == action]
        cells = np.flatnonzero((before != after).all(axis=0))
        if len(cells) == 1:
            found[action, 1] = cells[0]
        elif len(cells) == 2:
            arrivals = ((after[:, cells] == before[:, cells[::-1]]) & (after[:, cells] != empty)).sum(axis=0)
            found[action] = cells if arrivals[1] >= arrivals[0] else cells[::-1]
    return found


def _number_marks(bits: Array, players: Array, planes: int) -> Array:
    """`[2, 2 ** planes]`. Bits that random play never showed count as the mark whose bits differ least."""
    table = np.zeros((2, 2**planes), np.int64)
    for player in (0, 1):
        if len(seen := np.unique(bits[players == player])):
            table[player] = np.bitwise_count(np.arange(2**planes)[:, None] ^ seen).argmin(axis=1)
    return table
