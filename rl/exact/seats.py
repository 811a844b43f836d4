"""A listed game with a result for each seat, and what each seat could gain in it."""

from collections.abc import Callable, Iterator
from typing import NamedTuple, TypeAlias

import numpy as np

from envs.arrays import ONGOING, Array
from envs.facts import Scale
from envs.game import Game
from envs.progress import report
from rl.exact.listing import Listing

BATCH = 4096
"""The most states that the rules or a player are asked about at once."""

Probabilities: TypeAlias = Callable[[Array], Array]
"""From a batch of states to `[B, actions]`: how often a player makes each move."""


class Gains(NamedTuple):
    """With one player in every seat: what each seat gets, and what it would add by its best reply to the others.

    Both are `[players]`, in the game's units.
    """

    values: Array
    gains: Array

    @property
    def exploitability(self) -> float:
        return float(self.gains.mean())


def gains_in_units(scale: Scale, values: Array, gains: Array) -> Gains:
    """From results that run from -1 to 1."""
    seats = np.arange(len(values))
    return Gains(scale.in_units(values, seats), gains.clip(min=0) * unit(scale))


def unit(scale: Scale) -> float:
    """What a difference of 1 between two results is, in the game's units."""
    low, high = scale.score_range or (-1, 1)
    return (high - low) / 2


def seat_results(game: Game, listing: Listing) -> Array:
    """`[players, N]`: each seat's result in each finished position, and `ONGOING` in the others."""
    outcomes = listing.graph.outcomes
    if not game.scale.several:
        opposite = np.where(outcomes == ONGOING, ONGOING, -outcomes)
        return np.stack([outcomes, opposite][: game.num_players])
    results = np.full((game.num_players, len(outcomes)), float(ONGOING))
    for rows in batches(np.flatnonzero(outcomes != ONGOING)):
        results[:, rows] = game.results(listing.states_at(rows)).T
    return results


def batches(rows: Array) -> Iterator[Array]:
    """`rows`, a few at a time, with a report of progress before each."""
    for start in range(0, len(rows), BATCH):
        report(start / len(rows))
        yield rows[start : start + BATCH]


def legal_probabilities(game: Game, probabilities: Probabilities, states: Array) -> Array:
    """A player's answer, checked. Its rows add up to 1 even if it computes in single precision."""
    answer = np.asarray(probabilities(states), np.float64)
    on_legal_moves = np.where(game.legal(states), answer, 0)
    totals = on_legal_moves.sum(axis=1, keepdims=True)
    if not np.allclose(totals, 1, atol=1e-4):
        raise ValueError(f"the player's probabilities of the legal moves do not add up to 1 in {game.name}")
    return on_legal_moves / totals
