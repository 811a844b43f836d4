"""The page's source of chance."""

from collections.abc import Sequence

import numpy as np

SEEDS = 10**15
"""How many there are. JavaScript holds larger numbers only roughly."""


class Luck:
    """For the dice, and for a level's moves. Its own seed holds for a question that has none."""

    def __init__(self, seed: int | None) -> None:
        self.seed = None if seed is None else seed % SEEDS

    def after(self, moves: Sequence[int], seed: int | None) -> np.random.Generator:
        """With a seed it depends on the moves alone, so that asking again gives the same answer."""
        seed = self.seed if seed is None else seed % SEEDS
        return np.random.default_rng(None if seed is None else [seed, len(moves), *moves])
