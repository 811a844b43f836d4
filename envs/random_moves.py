"""One random move in each of many games."""

import numpy as np

from envs.arrays import Array
from envs.batches import random_actions
from envs.game import Game


def random_moves(game: Game, states: Array, random: np.random.Generator) -> Array:
    """`[B]` int64 for unfinished states: an event by its probability, or any legal action."""
    actions = random_actions(game.legal(states), random)
    if not game.facts.chance:  # drawing luck that nothing uses would change what a seed gives
        return actions
    from envs.chance_events import NO_EVENT, draw_events

    events = draw_events(game, states, random.random(len(states)))
    return np.where(events == NO_EVENT, actions, events)
