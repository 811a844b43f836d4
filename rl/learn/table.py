"""Training the line-pattern table: RMSprop with one moment a row, touching only the rows that a batch used."""

import numpy as np
import torch

from envs.game import Array
from envs.jit import kernel
from rl.learn.cluster import Cluster
from rl.learn.workers import Workers, shares

DECAY = 0.99


class TableOptimiser:
    def __init__(self, table: Array, shards: int) -> None:
        self.table = table
        self.gradients = np.empty((shards, *table.shape), np.float32)
        self.used = np.zeros((shards, len(table)), bool)
        """Which rows of `gradients` each shard has written."""
        self.moments = np.zeros((len(table), 2), np.float32)
        """A row's mean squared gradient, and the total weight of the terms in that mean."""

    def step(self, rate: float, workers: Workers, cluster: Cluster) -> None:
        if cluster.size > 1:
            self._average(cluster)

        def update(rows: slice) -> None:
            _update(self.table, self.gradients, self.used, self.moments, rate, rows.start, rows.stop)

        workers.map(update, shares(len(self.table), len(self.used)))

    def _average(self, cluster: Cluster) -> None:
        """Ranks agree on the rows that any of them used, and send only those."""
        anywhere = torch.from_numpy(self.used.any(axis=0)).float()
        cluster.average([anywhere])
        rows = np.flatnonzero(anywhere.numpy())
        total = np.where(self.used[:, rows, None], self.gradients[:, rows], np.float32(0)).sum(axis=0)
        cluster.average([torch.from_numpy(total)])
        self.used[:] = False
        self.gradients[0, rows], self.used[0, rows] = total, True


@kernel(_nrt=False, fastmath=True)
def _update(table: Array, gradients: Array, used: Array, moments: Array, rate: float, start: int, stop: int) -> None:
    width = table.shape[1]
    for row in range(start, stop):
        first = -1
        for shard in range(len(used)):
            if used[shard, row] and first < 0:
                first = shard
            elif used[shard, row]:
                total, other = gradients[first, row], gradients[shard, row]
                for j in range(width):
                    total[j] += other[j]
            used[shard, row] = False
        if first >= 0:
            total, weights, square = gradients[first, row], table[row], np.float32(0)
            for j in range(width):
                square += total[j] * total[j]
            moments[row, 0] = DECAY * moments[row, 0] + (1 - DECAY) * square / width
            moments[row, 1] = DECAY * moments[row, 1] + (1 - DECAY)
            scale = np.float32(rate / (np.sqrt(moments[row, 0] / moments[row, 1]) + 1e-8))
            for j in range(width):
                weights[j] -= scale * total[j]
