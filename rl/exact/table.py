"""Every position of a small game, solved backwards from the end."""

import math
from dataclasses import dataclass

import numpy as np

from envs.batches import random_actions
from envs.game import ONGOING, Array, Game
from rl.exact.scoring import a_move_earlier, final_worth, to_scores

DEFAULT_LIMIT = 200_000
MAX_ENTRIES = 2**25
"""The limit on positions times actions, whatever limit on positions is asked for."""

_CHUNK = 4096
_SAMPLE_FROM = 6000


@dataclass(frozen=True)
class Table:
    """`N` positions in breadth-first order, so row 0 is the start. Values and scores are for the player to move."""

    game: Game
    states: Array
    children: Array
    """`[N, A]` int32: the row that each action leads to, or -1 where it is illegal."""
    ongoing: Array
    """`[N]` bool."""
    values: Array
    """`[N]` int8: 1, 0 or -1."""
    scores: Array
    """`[N]` float: the value's sign, and larger for a sooner end."""
    worth: Array
    """`[N]` int32, as `rl.exact.scoring` defines it."""
    _sorted_keys: Array
    _sorted_rows: Array

    def index(self, states: Array) -> Array:
        """`[B]`: the rows of `states`, or -1 for a state that no game reaches."""
        return _find(self._sorted_keys, self._sorted_rows, self.game.keys(states))


def enumerate_positions(game: Game, limit: int = DEFAULT_LIMIT) -> Table | None:
    """The solved table, or None if the game has more than `limit` positions, finished ones included."""
    limit = min(limit, MAX_ENTRIES // game.num_actions)
    chunks = [game.initial(1)]
    links: list[Array] = []
    keys, rows = game.keys(chunks[0]), np.zeros(1, np.int32)
    sampled = False
    while len(links) < len(chunks):
        parents = chunks[len(links)]
        parent, action = np.nonzero(game.legal(parents))
        reached = game.step(parents[parent], np.ascontiguousarray(action))
        distinct, first, which = np.unique(game.keys(reached), return_index=True, return_inverse=True)
        found = _find(keys, rows, distinct)
        new = found < 0
        found[new] = len(keys) + np.arange(new.sum())
        places = np.searchsorted(keys, distinct[new])
        keys, rows = np.insert(keys, places, distinct[new]), np.insert(rows, places, found[new])
        if len(keys) > limit:
            return None
        if len(keys) > _SAMPLE_FROM and not sampled:
            if _surely_exceeds(game, limit):
                return None
            sampled = True
        links.append(np.full((len(parents), game.num_actions), -1, np.int32))
        links[-1][parent, action] = found[which]
        fresh, size = reached[first[new]], max(_CHUNK, len(keys) // 16) // game.max_legal + 1
        chunks += [fresh[start : start + size] for start in range(0, len(fresh), size)]
    states, children = np.concatenate(chunks), np.concatenate(links)
    worth = _solve_backwards(game, states, children)
    if worth is None:
        return None
    ongoing, values = game.outcome(states) == ONGOING, np.sign(worth).astype(np.int8)
    return Table(game, states, children, ongoing, values, to_scores(game, states, worth), worth, keys, rows)


def _find(sorted_keys: Array, rows: Array, keys: Array) -> Array:
    places = np.searchsorted(sorted_keys, keys).clip(max=len(sorted_keys) - 1)
    return np.where(sorted_keys[places] == keys, rows[places], -1)


def _surely_exceeds(game: Game, limit: int) -> bool:
    """A birthday test, which spares a slow game the wait of counting up to `limit`.

    Among `n` draws from at most `limit` positions, however unevenly, `n * n / (2 * limit)` pairs are expected to be
    equal. So this draws enough for 30 such pairs, from the middles of random games, and looks for a lack of them.
    """
    rng = np.random.default_rng(0)
    wanted, games = math.isqrt(60 * limit), 32
    drawn: list[int] = []
    while len(drawn) < wanted:
        states, alive = game.initial(games), np.arange(games)
        histories: list[list[int]] = [[] for _ in range(games)]
        while len(states):
            states = game.step(states, random_actions(game.legal(states), rng))
            for row, key in zip(alive.tolist(), game.keys(states).tolist(), strict=True):
                histories[row].append(key)
            ongoing = game.outcome(states) == ONGOING
            states, alive = states[ongoing], alive[ongoing]
        usual = sorted(map(len, histories))[games // 2]
        for history in histories:
            drawn += history[usual // 2 : usual * 4 // 5 + 1]
        if len(drawn) - len(set(drawn)) > 6:
            return False
    return True


def _solve_backwards(game: Game, states: Array, children: Array) -> Array | None:
    """`[N]` worth, or None if the game's keys repeat within one game, which leaves no end to work back from."""
    # Breadth-first order will not do: in Nim a position is reached both directly and through its siblings.
    parents_left = np.bincount(children[children >= 0], minlength=len(states))
    levels, ready = [], np.flatnonzero(parents_left == 0)
    while len(ready):
        levels.append(ready)
        below = children[ready]
        reached, times = np.unique(below[below >= 0], return_counts=True)
        parents_left[reached] -= times
        ready = reached[parents_left[reached] == 0]
    if parents_left.any():
        return None
    players, ongoing = game.to_play(states), game.outcome(states) == ONGOING
    worth = final_worth(game, states)
    for level in reversed(levels):
        rows = level[ongoing[level]]
        below = children[rows]
        moves = a_move_earlier(worth[below], players[below] == players[rows, None])
        worth[rows] = moves.max(axis=1, where=below >= 0, initial=-game.max_moves - 1)
    return worth
