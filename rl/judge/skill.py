"""How much of a game is skill: how a strong player does among weak ones, beside what a weak one does there."""

from typing import Any

import numpy as np

from envs.arrays import Array
from rl.judge.intervals import mean_interval
from rl.judge.match import Match


def losses_avoided(strong: Match, weak: Match, round_length: int) -> dict[str, Any] | None:
    """The share of a weak player's losses that a strong one avoids: 0 if luck decides, and 1 if it never loses.

    In `strong` it takes every seat in turn among weak players, and in `weak` those have all the seats. None if they
    never lose. Each end of the interval takes the worse end for both matches, so it errs on the wide side.
    """
    own, own_low, own_high = mean_interval(_losses(strong)[:, 0], round_length)
    usual, usual_low, usual_high = mean_interval(_losses(weak).mean(axis=1))
    if not usual:
        return None
    if not np.ptp(_losses(weak).mean(axis=1)):  # as many seats lose in every game, so that is no sample
        usual_low = usual
        usual_high = usual
    return {"share": 1 - own / usual, "interval": [1 - own_high / usual_low, 1 - own_low / usual_high]}


def _losses(match: Match) -> Array:
    """`[N, players]`, 1 or 0. A solitaire that is not solved is lost."""
    players = match.results.shape[1]
    verdicts = np.column_stack([match.verdicts(player) for player in range(players)])
    return (verdicts < 0 if players > 1 else verdicts <= 0).astype(np.float64)
