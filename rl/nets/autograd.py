"""The gradient of a network's dense part by torch. It does what `kernels.backprop` does, for any network and device."""

import numpy as np
import torch
from torch import Tensor

from envs.arrays import Array
from rl.nets.hardware import Hardware
from rl.nets.in_torch import add_direct
from rl.nets.kernels.loss import Targets, loss_slopes
from rl.nets.network import Front, Inputs, Network


class Autograd:
    def __init__(self, network: Network, parameters: list[Tensor], hardware: Hardware) -> None:
        self.network = network
        self.parameters = parameters
        self.hardware = hardware
        self.has_table = network.sparse_table() is not None
        self._graphs: dict[int, tuple[Tensor, Tensor, Tensor]] = {}

    def load(self) -> None:
        """torch reads the weights where they are."""

    def gradients(self, shard: int, inputs: Inputs, front: Front, targets: Targets) -> dict[Tensor, Tensor]:
        """Each parameter's gradient. A front that has weights gets its outputs overwritten with their gradients."""
        logits, raw = self.forwards(shard, inputs, front)
        loss_slopes(logits, raw.reshape(len(raw), -1), targets, 0)
        return self.backwards(shard, inputs, front, logits, raw)

    def forwards(self, shard: int, inputs: Inputs, front: Front) -> tuple[Array, Array]:
        """The logits and the raw values, in arrays that the caller may overwrite."""
        tensor = self.hardware.tensor
        picked = [] if inputs.outputs is None else [inputs.outputs]
        with torch.enable_grad(), self.hardware.autocast():
            x = tensor(front.inputs).requires_grad_(self.has_table)
            logits, raw = self.network.dense(x, tensor(inputs.to_play), *picked)
        self._graphs[shard] = x, logits, raw
        outputs = _own_copy(logits), _own_copy(raw)
        add_direct(front, *outputs)
        return outputs

    def backwards(
        self, shard: int, inputs: Inputs, front: Front, logit_slopes: Array, raw_slopes: Array
    ) -> dict[Tensor, Tensor]:
        """The `gradients`, from the loss's slopes for what the shard's `forwards` gave."""
        tensor = self.hardware.tensor
        x, logits, raw = self._graphs.pop(shard)
        # This has the loss's gradient. Handing autograd the slopes themselves would import sympy, which takes a second.
        with torch.enable_grad():
            linear_loss = (logits * tensor(logit_slopes)).sum() + (raw * tensor(raw_slopes)).sum()
        wanted = [*self.parameters, x] if self.has_table else self.parameters
        found = list(torch.autograd.grad(linear_loss, wanted, materialize_grads=True))

        if self.has_table:
            front.inputs[:] = found.pop().cpu().numpy()
        if len(front.direct):
            front.direct[:] = np.column_stack([logit_slopes, raw_slopes])[:, : front.direct.shape[1]]
        return dict(zip(self.parameters, found, strict=True))


def _own_copy(output: Tensor) -> Array:
    return np.require(output.detach().to("cpu", torch.float32).numpy(), None, ["C", "O"])
