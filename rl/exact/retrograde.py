"""Retrograde analysis: minimax from the finished positions backwards, which also works where positions repeat."""

import numpy as np

from envs.game import Array


def solve_backwards(parents: Array, children: Array, players: Array, outcomes: Array) -> tuple[Array, Array]:
    """Each position's result for player 0, and how many moves a win or loss takes when the loser holds out longest.

    Move `m` leads from position `parents[m]` to `children[m]`. Round `d` decides the positions that end in `d` moves:
    those with a move to one that their mover has won, and those whose every move has now turned out to lose. Whatever
    is never decided is a draw, by the rules or because neither player need ever leave a cycle.
    """
    count = len(players)
    results, distances = np.where(np.abs(outcomes) == 1, outcomes, 0), np.zeros(count, np.int64)
    wanted, hopes = 1 - 2 * players, np.bincount(parents, minlength=count)
    by_child = parents[np.argsort(children, kind="stable")]
    ways_in = np.bincount(children, minlength=count)
    ends = np.cumsum(ways_in)
    decided, distance = np.flatnonzero(results), 0
    while len(decided):
        ways = ways_in[decided]
        above = by_child[np.arange(ways.sum()) + np.repeat(ends[decided] - np.cumsum(ways), ways)]
        wins, undecided = np.repeat(results[decided], ways) == wanted[above], results[above] == 0
        won = np.unique(above[undecided & wins])
        worse, times = np.unique(above[undecided & ~wins], return_counts=True)
        hopes[worse] -= times
        lost = worse[hopes[worse] == 0]
        results[won], results[lost] = wanted[won], -wanted[lost]
        decided, distance = np.concatenate([won, lost]), distance + 1
        distances[decided] = distance
    return results, distances
