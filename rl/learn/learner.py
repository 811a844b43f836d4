"""Gradient steps. A batch is split between threads, and their gradients are added in a fixed order."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.optim.adamw import adamw

from envs.arrays import Array
from envs.progress import report
from rl.learn.cluster import Cluster
from rl.learn.replay import Batch, Replay
from rl.nets.evaluator import is_compiled
from rl.nets.hardware import Hardware
from rl.nets.kernels.backprop import Backprop
from rl.nets.kernels.loss import Targets
from rl.nets.network import Front, Inputs, Network, ScaledRows
from rl.settings.games import LearnSettings
from rl.threads import Workers, shares

if TYPE_CHECKING:
    from rl.nets.autograd import Autograd

_ADAMW: Any = {"beta1": 0.9, "beta2": 0.99, "eps": 1e-8, "amsgrad": False, "maximize": False, "fused": True}


class Losses(NamedTuple):
    """The means of the terms of rl/algorithm/loss.py."""

    policy: float
    value: float
    total: float


class Learner:
    """Trains the dense part of `network` by AdamW. A network with a table needs a `TableLearner`."""

    stand_in: ScaledRows | None = None
    """What training reads in place of the network's table, if anything."""

    def __init__(
        self,
        network: Network,
        settings: LearnSettings,
        hardware: Hardware,
        shards: int,
        workers: Workers,
        cluster: Cluster,
    ) -> None:
        self.network = network
        self.settings = settings
        self.hardware = hardware
        self.workers = workers
        self.cluster = cluster
        self.draws_at_random = network.draws_at_random
        self.parts = shares(settings.batch, shards)
        self.parameters: list[Tensor] = [p for p in network.dense.to(hardware.device).parameters() if p.requires_grad]
        for parameter in self.parameters:  # the fused step pairs the tensors' memory, and ignores their strides
            parameter.data = parameter.data.contiguous()
        self.means = [torch.zeros_like(parameter) for parameter in self.parameters]
        self.squares = [torch.zeros_like(parameter) for parameter in self.parameters]
        self.steps = torch.zeros((), device=hardware.device)
        self.backprop = self._backprop()

    def learn(self, replay: Replay, rate: float, random: np.random.Generator) -> Losses:
        """Take `settings.steps` gradient steps on batches from `replay`."""
        settings = self.settings
        totals = np.zeros((len(self.parts), 2))  # each shard adds up its own losses

        def take_steps() -> None:
            for _ in range(settings.steps):
                report()
                self._step(replay, replay.draw(settings.batch, random), rate, totals)

        with self._training(random):
            self.cluster.learn_together(self.network, take_steps)
        policy, value = (totals.sum(axis=0) / (settings.steps * settings.batch)).tolist()
        return Losses(policy, value, policy + settings.value_loss_weight * value)

    def snapshot(self) -> tuple[dict[str, Any], dict[str, Any]]:
        """Copies of the network's weights, and of the optimisers' state."""
        weights = {name: tensor.clone() for name, tensor in self.network.state_dict().items()}
        state: dict[str, Any] = {
            "means": [tensor.clone() for tensor in self.means],
            "squares": [tensor.clone() for tensor in self.squares],
            "steps": self.steps.clone(),
        }
        return weights, state

    def restore(self, state: dict[str, Any]) -> None:
        saved = [*state["means"], *state["squares"], state["steps"]]
        for tensor, array in zip([*self.means, *self.squares, self.steps], saved, strict=True):
            tensor.copy_(torch.as_tensor(array))

    def gradients_by_shard(self, replay: Replay, picks: Array, totals: Array) -> list[list[Tensor]]:
        def gradients_of(shard: int) -> list[Tensor]:
            batch = replay.batch(picks[self.parts[shard]], self.network.picks_outputs)
            return self.gradients(shard, batch, totals[shard])

        return self.workers.map(gradients_of, range(len(self.parts)))

    def gradients(self, shard: int, batch: Batch, losses: Array) -> list[Tensor]:
        """A shard's part of the gradient of each of `parameters`."""
        inputs, policy = self._as_the_network_sees(batch)
        value = batch.value.reshape(len(policy), -1)
        targets = Targets(policy, value, float(self.settings.value_loss_weight), 1 / self.settings.batch, losses)
        front = self._front(shard, inputs)
        return self._with_the_fronts(shard, inputs, front, self.backprop.gradients(shard, inputs, front, targets))

    def _front(self, shard: int, inputs: Inputs) -> Front:
        return self.network.front(inputs)

    def _with_the_fronts(self, shard: int, inputs: Inputs, front: Front, dense: dict[Tensor, Tensor]) -> list[Tensor]:
        """The gradients of `parameters`, given the `dense` part's."""
        found = dense | self.network.front_gradients(inputs, front)
        return [found[parameter].contiguous() for parameter in self.parameters]

    def _step(self, replay: Replay, picks: Array, rate: float, totals: Array) -> None:
        self.backprop.load()
        gradients, *others = self.gradients_by_shard(replay, picks, totals)
        for other in others:
            for total, part in zip(gradients, other, strict=True):
                total += part
        self._adamw(gradients, rate)

    def _as_the_network_sees(self, batch: Batch) -> tuple[Inputs, Array]:
        """The inputs and the policy targets."""
        inputs = Inputs(batch.observation, batch.to_play, outputs=batch.outputs)
        if batch.outputs is None and self.network.sees_legal:
            inputs = inputs._replace(legal=batch.policy >= 0)
        return inputs, batch.policy

    def _adamw(self, gradients: list[Tensor], rate: float) -> None:
        """One step of AdamW. Making a `torch.optim.AdamW` would import for longer than a short run lasts."""
        steps = [self.steps.clone() for _ in gradients]
        options = {"lr": rate, "weight_decay": self.settings.weight_decay, **_ADAMW}
        with torch.no_grad():
            adamw(self.parameters, gradients, self.means, self.squares, [], steps, **options)
        self.steps += 1

    @contextmanager
    def _training(self, random: np.random.Generator) -> Iterator[None]:
        """Training mode. Dropout draws from torch's generator; seeded from ours, which is saved, it resumes exactly."""
        device = torch.device(self.hardware.device)
        gpus = [device.index or 0] if device.type == "cuda" else []
        with torch.random.fork_rng(gpus, enabled=self.draws_at_random):
            if self.draws_at_random:
                torch.manual_seed(int(random.integers(2**63)))
            self.network.train()
            yield
        self.network.eval()
        torch.autograd.graph.increment_version(self.parameters)  # for evaluators; the fused step does not count

    def _backprop(self) -> "Backprop | Autograd":
        if is_compiled(self.network, self.hardware):
            return Backprop(self.network.layers(), self.network.residual, len(self.parts))
        from rl.nets.autograd import Autograd

        return Autograd(self.network, self.parameters, self.hardware)
