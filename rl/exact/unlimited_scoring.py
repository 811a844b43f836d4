"""Scores in a game whose rules set no limit on moves."""

import numpy as np

from envs.arrays import Array
from envs.game import Game
from rl.exact.scoring import Scoring


class UnlimitedScoring(Scoring):
    """With no limit on moves, a win scores `1001 - d`. One that is further away scores `1000 / d`, which is below 1."""

    def __init__(self, game: Game, may_circle: bool) -> None:
        super().__init__(game)
        self.horizon = 2**30
        if may_circle:
            self.slack = {1: 0}  # when won, any but the quickest way might never arrive

    def to_scores(self, states: Array, worth: Array) -> Array:
        distance = self.horizon + 1.0 - np.abs(worth)
        size = np.where(distance <= 1000, 1001 - distance, 1000 / np.maximum(distance, 1))
        return np.sign(worth) * size + 0.0
