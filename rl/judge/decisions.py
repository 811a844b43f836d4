"""Going through the games of a match again, to look at each point where a player moved."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from envs.arrays import CHANCE, Array
from envs.game import Game
from envs.progress import report


class Decisions(NamedTuple):
    """Those of one ply."""

    games: Array
    """`[B]`: the game that each is from."""
    states: Array
    movers: Array
    actions: Array


def decisions_in(game: Game, moves: Array) -> Iterator[Decisions]:
    """`moves` is `[N, longest]`, padded with -1."""
    games = np.arange(len(moves))
    states = game.initial(len(moves))
    for ply in range(moves.shape[1]):
        report()
        going = moves[games, ply] >= 0
        games = games[going]
        states = states[going]
        actions = moves[games, ply].astype(np.int64)
        movers = game.movers(states)
        decided = movers != CHANCE
        if decided.any():
            yield Decisions(games[decided], states[decided], movers[decided], actions[decided])
        states = game.step(states, actions)
