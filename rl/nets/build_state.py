"""From settings to a sparse network whose features are the numbers of the observation, whatever they stand for."""

import math
from collections.abc import Mapping
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from envs.arrays import CHANCE, Array
from envs.errors import UserError
from envs.game import Game
from rl.nets.build_sparse import sparse_network
from rl.nets.positions import sample_plies, some_states
from rl.nets.sparse.network import STORED, SparseNet
from rl.nets.sparse.slot_layout import slot_features
from rl.nets.sparse.slots import Slots, stored_slots
from rl.nets.stored_weights import as_array
from rl.settings.games import NetSettings

MOST_SLOTS = 16_384
_MOST_NUMBERS = 2**22
"""Of the observations that the features are chosen by."""

_seen: WeakKeyDictionary[Game, Array] = WeakKeyDictionary()


def state_network(game: Game, settings: NetSettings, like: Mapping[str, Any] | None) -> SparseNet:
    network = sparse_network(game, settings, _features(game, settings, like), np.ones(0), None)
    network.head.start_at(_even_value(game, network.num_values))
    return network


def usually_selected(game: Game, settings: NetSettings) -> float:
    """How many rows a position sums, in a new network."""
    return _features(game, settings, None).usually_selected


def _even_value(game: Game, seats: int) -> float:
    """What a seat may expect before anything is known: with one winner, a fair share of the wins.

    Were being to move to look good by accident, nobody would end their turn. Were all seats too hopeful, nobody would
    end the game.
    """
    if seats == 1 or game.scale.score_range is not None:
        return 0.0
    return 2 / seats - 1


def _features(game: Game, settings: NetSettings, like: Mapping[str, Any] | None) -> Slots:
    size = math.prod(game.observation_shape)
    if size > MOST_SLOTS:
        raise UserError(f'net.kind = "state" reads up to {MOST_SLOTS:,} numbers, and {game.name} shows {size:,}')
    if like is None:
        return slot_features(_observations(game, size), settings)
    arrays = {name.removeprefix(STORED): as_array(like[name]) for name in like if name.startswith(STORED)}
    try:
        return stored_slots(arrays, size)
    except (KeyError, ValueError, IndexError, TypeError) as error:
        raise UserError(f"the stored network's features do not fit {game.name}: {error}") from None


def _observations(game: Game, size: int) -> Array:
    """`[positions, size]`, spread evenly over some random games."""
    if game not in _seen:
        plies = list(sample_plies(game))
        found = [some_states(game, 1), *(ply.states for ply in plies)]
        if game.encoding():  # the search may ask for a value before the dice are rolled
            after = [game.step(ply.states, ply.moves) for ply in plies[::2]]
            found += [states[game.movers(states) == CHANCE] for states in after]
        states = np.concatenate(found)
        every = math.ceil(len(states) * size / _MOST_NUMBERS)
        _seen[game] = game.observe(states[::every].copy()).reshape(-1, size).astype(np.float32)
    return _seen[game]
