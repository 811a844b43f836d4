"""Sampled games against a player that does not learn. The regrets then lead to the best reply to it."""

from collections.abc import Callable

import numpy as np

from envs.arrays import Array
from rl.learn.regret.known_states import KnownStates
from rl.learn.regret.views import Views
from rl.learn.regret.walk import Lines, Walk
from rl.settings.games import SelfPlaySettings

Frozen = Callable[[KnownStates, Array, np.random.Generator], Array]
"""Gives that player's action in each of some nodes."""


class WalkAgainst(Walk):
    def __init__(
        self,
        frozen: Frozen,
        views: Views,
        settings: SelfPlaySettings,
        seat: int,
        deals: int,
        random: np.random.Generator,
    ) -> None:
        super().__init__(views, settings, seat, deals, random)
        self.frozen = frozen

    def others_moves(self, lines: Lines) -> Array:
        """Nothing is added to any average, so the network learns the newest policy."""
        width = int(self.known.nodes["count"][lines.nodes].max())
        actions = self.frozen(self.known, lines.nodes, self.random)
        return (self.known.moves(lines.nodes, width) == actions[:, None]).argmax(axis=1)
