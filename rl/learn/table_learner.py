"""Gradient steps for a sparse network, whose table has an optimiser of its own."""

from typing import Any

import numpy as np
from torch import Tensor

from envs.arrays import Array
from rl.learn.learner import Learner, Losses
from rl.learn.replay import Batch, Replay
from rl.learn.table_optimiser import TableOptimiser
from rl.nets.network import Front, Inputs
from rl.nets.swapping import swapped, turned


class TableLearner(Learner):
    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        network = self.network
        rows = network.sparse_table()
        assert rows is not None
        self.table = TableOptimiser(rows, network.views, network.most_selected, self.settings, self.parts, self.workers)
        self.stand_in = self.table.stand_in

    def learn(self, replay: Replay, rate: float, random: np.random.Generator) -> Losses:
        losses = super().learn(replay, rate, random)
        self.table.decay(rate * self.settings.steps)
        self.table.refresh()
        return losses

    def snapshot(self) -> tuple[dict[str, Any], dict[str, Any]]:
        weights, state = super().snapshot()
        return weights, state | {"table": self.table.moments.copy()}

    def restore(self, state: dict[str, Any]) -> None:
        super().restore(state)
        self.table.moments[:] = state["table"]

    def _step(self, replay: Replay, picks: Array, rate: float, totals: Array) -> None:
        """With the batch sorted, a thread stays in one player's half of the table, which it also updates."""
        halves = self.network.halves(replay.ring["to_play"].take(picks[:, 0]))
        super()._step(replay, picks.take(halves.argsort(kind="stable"), axis=0), rate, totals)
        self.table.step(rate)

    def _as_the_network_sees(self, batch: Batch) -> tuple[Inputs, Array]:
        inputs, policy = super()._as_the_network_sees(batch)
        swap = self.network.swap
        if swap is None:
            return inputs, policy
        return turned(inputs, swap), swapped(policy, batch.to_play, swap.actions)

    def _front(self, shard: int, inputs: Inputs) -> Front:
        return self.network.front(inputs, self.stand_in, self.table.slopes[self.table.parts[shard]])

    def _with_the_fronts(self, shard: int, inputs: Inputs, front: Front, dense: dict[Tensor, Tensor]) -> list[Tensor]:
        self.table.note(shard, front, self.network.halves(inputs.to_play))
        return super()._with_the_fronts(shard, inputs, front, dense)
