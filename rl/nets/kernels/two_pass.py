"""The gradient of dense layers for a loss that is not compiled, which has to come between two kernel calls."""

import numpy as np
from torch import Tensor

from envs.arrays import Array
from rl.nets.kernels.backprop import Backprop
from rl.nets.kernels.dense import outputs_of
from rl.nets.kernels.loss import Targets
from rl.nets.network import Front, Inputs, Network


class TwoPassBackprop(Backprop):
    """It has the `forwards` and `backwards` of `Autograd`. It keeps no activations, and works them out again."""

    def __init__(self, network: Network, shards: int) -> None:
        super().__init__(network.layers(), network.residual, shards)
        self.num_values = network.num_values

    def forwards(self, shard: int, inputs: Inputs, front: Front) -> tuple[Array, Array]:
        return outputs_of(self.ahead, front, inputs.to_play, self.num_values)

    def backwards(
        self, shard: int, inputs: Inputs, front: Front, logit_slopes: Array, raw_slopes: Array
    ) -> dict[Tensor, Tensor]:
        slopes = np.column_stack([logit_slopes, raw_slopes])
        # Given the slopes, the kernel reads nothing else of its targets but their shape.
        targets = Targets(logit_slopes, raw_slopes.reshape(len(slopes), -1), 0.0, 0.0, np.zeros(2), slopes)
        return self.gradients(shard, inputs, front, targets)
