"""What a walk over every position shows: how many there are, what they look like, and whether every game ends."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from envs.game import Array, Game

MOST_POSITIONS = 30_000
MOST_LEVELS = 4096
_MOST_STEPS = 1_000_000
_CHUNK = 2048


class Survey(NamedTuple):
    positions: int | None
    """None for more than `MOST_POSITIONS`."""
    always_ends: bool
    """Whether it is proven that no position repeats and no game outlasts `max_moves`."""
    levels: Array
    """`[K, 2]`: for each place in the flat observation that is not always 0 or 1, that place with each of its values.

    Empty where there would be more than `MOST_LEVELS`.
    """


LARGE = Survey(None, False, np.empty((0, 2)))


def survey_of(game: Game) -> Survey:
    """What an adapter found when it made `game`. Built-in games are not surveyed."""
    return getattr(game, "survey", LARGE)


def looks_large(histories: Sequence[Sequence[bytes]]) -> bool:
    """A birthday test on random games, which spares a large game the survey: no two meet in their middles."""
    middles = [state for history in histories for state in set(history[len(history) // 3 : len(history) * 3 // 4])]
    return len(middles) > 500 and len(set(middles)) == len(middles)


def survey(game: Game) -> Survey:
    """Walk every position of a `game` that does not count its moves."""
    level = game.initial(1)
    children: dict[int, list[int]] = {int(game.keys(level)[0]): []}
    steps, counts = 0, _counts(game, level)
    for _ in range(game.max_moves):
        found = [level[:0]]
        parents, actions = np.nonzero(game.legal(level))
        if (steps := steps + len(parents)) > _MOST_STEPS:
            return LARGE
        for start in range(0, len(parents), _CHUNK):
            before = level[parents[start : start + _CHUNK]]
            after, new = game.step(before, actions[start : start + _CHUNK].copy()), []
            pairs = zip(game.keys(before).tolist(), game.keys(after).tolist(), strict=True)
            for row, (parent, child) in enumerate(pairs):
                children[parent].append(child)
                if child not in children:
                    children[child] = []
                    new.append(row)
            if len(children) > MOST_POSITIONS:
                return LARGE
            found.append(after[new])
            counts |= _counts(game, found[-1])
        level = np.concatenate(found)
        if not len(level):
            break
    levels = sorted(counts | {(place, value) for place, _ in counts for value in (0, 1)})
    always_ends = not game.legal(level).any() and _ends_within(children, game.max_moves)
    return Survey(len(children), always_ends, np.array(levels if len(levels) <= MOST_LEVELS else []).reshape(-1, 2))


def _counts(game: Game, states: Array) -> set[tuple[int, float]]:
    """The places and values, other than 0 and 1, in the observations of `states`."""
    size = math.prod(game.observation_shape)
    if size > MOST_LEVELS:
        return set()
    seen = game.observe(states).reshape(len(states), size)
    rows, places = np.nonzero((seen != 0) & (seen != 1))
    return set(zip(places.tolist(), seen[rows, places].tolist(), strict=True))


def _ends_within(children: dict[int, list[int]], moves: int) -> bool:
    """Peel off the positions that have no parent left. A cycle is never peeled."""
    parents = Counter(child for below in children.values() for child in below)
    ready, peeled = [key for key in children if not parents[key]], 0
    for _ in range(moves + 1):
        peeled, level, ready = peeled + len(ready), ready, []
        for key in level:
            for child in children[key]:
                parents[child] -= 1
                if not parents[child]:
                    ready.append(child)
    return peeled == len(children)
