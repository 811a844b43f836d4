"""What a shard of self-play is made from, and how it gets weights of its own."""

import copy
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import torch

from envs.arrays import Array
from envs.game import Game
from rl.learn.selfplay import SelfPlay
from rl.nets.evaluator import make_evaluator
from rl.nets.hardware import Hardware
from rl.nets.kernels.vectors import aligned_zeros
from rl.nets.network import Network, ScaledRows
from rl.settings.games import Config


class Plan(NamedTuple):
    """It can be sent to another process."""

    game: Game
    network: Network
    table: ScaledRows | None
    """What stands in for the network's table, if anything."""
    hardware: Hardware
    config: Config
    games: int
    random: np.random.Generator
    self_play: Callable[..., SelfPlay]
    """It takes what a `SelfPlay` does."""

    def start(self) -> SelfPlay:
        config = self.config
        evaluate = make_evaluator(self.game, self.network, self.hardware, self.table, config.selfplay.integers)
        return self.self_play(self.game, evaluate, config.search, config.selfplay, self.games, self.random)

    def weights(self) -> list[Array]:
        """The arrays that learning changes and that the evaluator reads, on the CPU."""
        dense = [tensor.numpy() for tensor in self.network.dense.state_dict().values()]
        if self.table is not None:
            return [*dense, *self.table]
        table = self.network.sparse_table()
        return dense if table is None else [*dense, table]

    def take_weights(self, weights: list[Array]) -> None:
        """Overwrite its own with another plan's."""
        for own, new in zip(self.weights(), weights, strict=True):
            own[...] = new
        torch.autograd.graph.increment_version(list(self.network.dense.parameters()))

    def with_own_weights(self) -> "Plan":
        """The same, with a copy of the `weights`, which learning then leaves alone."""
        if self.table is None:
            return self._replace(network=copy.deepcopy(self.network))
        unread = self.network.get_parameter("table")  # large, and not copied, since the stand-in is read in its place
        network = copy.deepcopy(self.network, {id(unread): unread})
        rows = aligned_zeros(*self.table.rows.shape, dtype=np.int8)
        rows[:] = self.table.rows
        return self._replace(network=network, table=ScaledRows(rows, self.table.units.copy()))
