"""Whether a game's views come back often enough for their own regrets to matter, or the network must do it all."""

from itertools import islice

import numpy as np

from envs.game import Game
from envs.random_play import random_decisions

_GAMES = 256
_MOST_MOVES = 40
_LEAST_SHARE = 0.4


def views_recur(game: Game) -> bool:
    """Whether many of the decisions in some seeded random games are at a view that another of them has too."""
    plies = islice(random_decisions(game, game.initial(_GAMES), np.random.default_rng(0)), _MOST_MOVES)
    keys = [game.view_keys(ply.states, game.to_play(ply.states)) for ply in plies]
    if not keys:
        return True
    _, counts = np.unique(np.concatenate(keys), return_counts=True)
    return bool(counts[counts > 1].sum() >= _LEAST_SHARE * counts.sum())
