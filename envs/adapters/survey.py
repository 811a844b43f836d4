"""How many positions a game has, and whether every game ends by itself."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from envs.game import Game

MOST_POSITIONS = 30_000
_MOST_STEPS = 1_000_000
_CHUNK = 2048


class Survey(NamedTuple):
    positions: int | None
    """None for more than `MOST_POSITIONS`."""
    always_ends: bool
    """Whether it is proven that no position repeats and no game outlasts `max_moves`."""


LARGE = Survey(None, False)


def looks_large(histories: Sequence[Sequence[bytes]]) -> bool:
    """A birthday test on random games, which spares a large game the survey: no two meet in their middles."""
    middles = [state for history in histories for state in set(history[len(history) // 3 : len(history) * 3 // 4])]
    return len(middles) > 500 and len(set(middles)) == len(middles)


def survey(game: Game) -> Survey:
    """Walk every position of a `game` that does not count its moves."""
    level = game.initial(1)
    children: dict[int, list[int]] = {int(game.keys(level)[0]): []}
    steps = 0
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
        level = np.concatenate(found)
        if not len(level):
            break
    return Survey(len(children), not game.legal(level).any() and _ends_within(children, game.max_moves))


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
