"""Learning where something is hidden: Monte Carlo counterfactual regret minimisation (Lanctot and others, 2009).

A search would read the other hands. So a player tries each of its moves in a sampled game, and adds up for each view
how much better each move did than its policy: the move's *regret*. It then plays the moves that it most regrets. That
policy goes round in circles, but between two opposed players its average over time approaches an equilibrium.

The formulas take arrays whose last axis is the moves of one view.
"""

from collections.abc import Callable

import numpy as np

from envs.arrays import CHANCE, Array
from envs.chance import roll
from envs.game import Game

PRIOR_VISITS = 300
"""After this many visits to a view, the network's policy is half of its prior, and the uniform one is the rest."""


def sampled_value(
    game: Game,
    state: Array,
    seat: int,
    policy_of: Callable[[Array], Array],
    add_regrets: Callable[[Array, Array], None],
    random: np.random.Generator,
) -> float:
    """External sampling: `seat` tries every move, while chance and the others each draw one. `state` is a batch of one.

    `policy_of` gives a probability for each legal move, and `add_regrets` is given a regret for each.
    """

    def value_of(after: Array) -> float:
        return sampled_value(game, after, seat, policy_of, add_regrets, random)

    if game.is_over(state)[0]:
        return float(game.results(state)[0, seat])
    mover = game.movers(state)[0]
    if mover == CHANCE:
        return value_of(roll(game, state, random)[0])
    moves = np.flatnonzero(game.legal(state)[0])
    policy = policy_of(state)
    if mover != seat:
        return value_of(game.step(state, random.choice(moves, 1, p=policy)))
    q = np.array([value_of(game.step(state, np.array([move]))) for move in moves])
    value = policy @ q
    add_regrets(state, q - value)
    return float(value)


def regret_matching(regrets: Array, prior: Array, caution: float) -> Array:
    """The policy that follows from a view's summed `regrets`: prior x max(0, caution + regret), scaled to add up to 1.

    With no regrets yet it is the prior, and after one visit a small step from it towards the better moves. After many
    the regrets dwarf `caution` and the prior is uniform, which is Hart and Mas-Colell's regret matching.
    """
    weights = prior * np.maximum(caution + regrets, 0)
    regrets_nothing = weights.sum(axis=-1, keepdims=True) == 0
    return shares(np.where(regrets_nothing, prior, weights))


def faded_prior(network_policy: Array, legal: Array, visits: Array) -> Array:
    """The network speaks for a view until its own regrets can. A move that it has ruled out can then come back."""
    trust = PRIOR_VISITS / (PRIOR_VISITS + visits[..., None])
    return trust * network_policy + (1 - trust) * shares(legal.astype(network_policy.dtype))


def discount(iteration: int) -> float:
    """What is left of the regrets after an iteration, counted from 1. Each then weighs as much as its number.

    That is Brown and Sandholm's linear CFR, which soon forgets the poor play at the start.
    """
    return iteration / (iteration + 1)


def shares(weights: Array) -> Array:
    return weights / weights.sum(axis=-1, keepdims=True)
