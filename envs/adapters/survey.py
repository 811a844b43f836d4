"""What a walk over every position shows: how many there are, what they look like, and whether every game ends."""

import math
from collections.abc import Sequence

import numpy as np

from envs.game import ONGOING, Array, Game, Survey
from envs.walk import walk

MOST_POSITIONS = 30_000
MOST_LEVELS = 4096
"""With more than this, `Survey.levels` is left empty."""
_MOST_STEPS = 1_000_000
_CHUNK = 2048


def looks_large(histories: Sequence[Sequence[bytes]]) -> bool:
    """A birthday test on random games, which spares a large game the survey: no two meet in their middles."""
    middles = [state for history in histories for state in set(history[len(history) // 3 : len(history) * 3 // 4])]
    return len(middles) > 500 and len(set(middles)) == len(middles)


def survey(game: Game) -> Survey:
    """Walk every position of a `game` that does not count its moves."""
    graph = walk(game, lambda positions, moves: positions > MOST_POSITIONS or moves > _MOST_STEPS)
    if graph is None:
        return Survey()
    states, layers = graph.states, graph.layers()
    counts = set().union(*(_counts(game, part) for part in np.array_split(states, len(states) // _CHUNK + 1)))
    levels = sorted(counts | {(place, value) for place, _ in counts for value in (0, 1)})
    always_ends = graph.complete and layers is not None and len(layers) <= game.max_moves + 1
    kept = np.array(levels if len(levels) <= MOST_LEVELS else []).reshape(-1, 2)
    game.to_play(states)  # a batched class's answers are checked only when they are asked for
    return Survey(len(states), always_ends, kept, frozenset(game.outcome(states).tolist()) - {ONGOING})


def _counts(game: Game, states: Array) -> set[tuple[int, float]]:
    """The places and values, other than 0 and 1, in the observations of `states`."""
    size = math.prod(game.observation_shape)
    if size > MOST_LEVELS:
        return set()
    seen = game.observe(states).reshape(len(states), size)
    rows, places = np.nonzero((seen != 0) & (seen != 1))
    return set(zip(places.tolist(), seen[rows, places].tolist(), strict=True))
