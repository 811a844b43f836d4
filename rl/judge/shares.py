"""Shares of the wins, for any number of seats. A game's winners split one win, and a game may have none."""

import numpy as np

from envs.arrays import Array
from rl.judge.match import Match


def win_shares(match: Match) -> Array:
    """`[N, players]`: what each player got of each game's win."""
    players = match.results.shape[1]
    winners = np.column_stack([match.verdicts(player) > 0 for player in range(players)])
    winners &= match.finished[:, None]
    return winners / np.maximum(winners.sum(axis=1, keepdims=True), 1)


def fair_share(match: Match) -> float:
    """What each player would get if all were equally good: an equal part of the games that anyone won."""
    return float(win_shares(match).mean())


def is_cooperative(match: Match) -> bool:
    """Whether all seats had one result in every game, and not just draws. Shares then say nothing of a player."""
    results = match.results[match.finished]
    return match.scale.several and bool(results.any() and (results == results[:, :1]).all())


def is_opposed(match: Match) -> bool:
    """Whether there were two players, and in every game what one gained the other lost."""
    return match.results.shape[1] == 2 and not match.results.sum(axis=1).any()
