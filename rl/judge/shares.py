"""Shares of the wins, for any number of seats. A game's winners split one win, and a game may have none."""

from statistics import NormalDist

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


def standing(match: Match, seat: int, samples: float) -> str:
    """Whether a seat does `better` or `worse` than the mean of all seats, beyond chance, or `unclear`.

    The players have kept their seats. Any seat might stand out, so they share the usual 5% risk of a false alarm.
    """
    seats = match.results.shape[1]
    results = match.results.astype(np.float64)
    leads = results[:, seat] - results.mean(axis=1)
    tests = seats if seats > 2 else 1  # of two seats, each is the other's mirror
    critical = NormalDist().inv_cdf(1 - 0.025 / tests)
    # The spread is taken about 0, as it is if the seat has no lead. So a few games that all agree prove nothing.
    if abs(leads.mean()) <= critical * np.sqrt(np.mean(leads**2) / samples) + 1e-12:
        return "unclear"
    return "better" if leads.mean() > 0 else "worse"


def is_cooperative(match: Match) -> bool:
    """Whether all seats had one result in every game, and not just draws. Shares then say nothing of a player."""
    results = match.results[match.finished]
    return match.scale.several and bool(results.any() and (results == results[:, :1]).all())


def is_opposed(match: Match) -> bool:
    """Whether there were two players, and in every game what one gained the other lost."""
    return match.results.shape[1] == 2 and not match.results.sum(axis=1).any()
