"""Gradient steps. A batch is split between threads, and their gradients are added in a fixed order."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from envs.game import Array
from envs.jit import kernel
from rl.config import LearnSettings
from rl.learn.cluster import Cluster
from rl.learn.replay import Batch, Replay
from rl.learn.table import TableOptimiser
from rl.learn.workers import Workers, shares
from rl.nets.custom import CustomNet
from rl.nets.hardware import Hardware
from rl.nets.lines import LineNet
from rl.nets.patterns import spread_gradient

BETAS, EPSILON = (0.9, 0.99), 1e-8


class Learner:
    def __init__(
        self,
        network: nn.Module,
        settings: LearnSettings,
        hardware: Hardware,
        shards: int,
        workers: Workers,
        cluster: Cluster,
    ) -> None:
        self.network, self.settings, self.hardware = network, settings, hardware
        self.workers, self.cluster = workers, cluster
        self.parts = shares(settings.batch, shards)
        dense = network.head if isinstance(network, LineNet) else network
        self.parameters = [p for p in dense.parameters() if p.requires_grad]
        self.means = [torch.zeros_like(p) for p in self.parameters]
        self.squares = [torch.zeros_like(p) for p in self.parameters]
        self.steps = torch.zeros((), device=hardware.device)
        self.table = TableOptimiser(network.table.detach().numpy(), shards) if isinstance(network, LineNet) else None

    def learn(
        self, replay: Replay, rate: float, random: np.random.Generator, check: Callable[[], None] = lambda: None
    ) -> tuple[float, float]:
        """Take `settings.steps` steps. Returns the mean policy and value losses.

        `check` is called before each step. If it raises, the steps so far are taken back.
        """
        tensors = [*self.network.state_dict().values(), *self.means, *self.squares, self.steps]
        tensors += [] if self.table is None else [torch.from_numpy(self.table.moments)]
        before, stream = [tensor.clone() for tensor in tensors], random.bit_generator.state
        self.network.train()
        try:
            with self._dropout_from(random):
                return self._take_steps(replay, rate, random, check)
        except BaseException:
            torch._foreach_copy_(tensors, before)
            random.bit_generator.state = stream
            raise
        finally:
            self.network.eval()
            torch.autograd.graph.increment_version(self.parameters)  # for evaluators; the fused step does not count

    @contextmanager
    def _dropout_from(self, random: np.random.Generator) -> Iterator[None]:
        """Dropout draws from torch's generator. Seeded from ours, which a checkpoint holds, it resumes exactly."""
        if not isinstance(self.network, CustomNet):
            yield
            return
        device = torch.device(self.hardware.device)
        with torch.random.fork_rng([device.index or 0] if device.type == "cuda" else []):
            torch.manual_seed(int(random.integers(2**63)))
            yield

    def _take_steps(
        self, replay: Replay, rate: float, random: np.random.Generator, check: Callable[[], None]
    ) -> tuple[float, float]:
        losses = np.zeros((len(self.parts), 2))
        for _ in range(self.settings.steps):
            check()
            picks = replay.draw(self.settings.batch, random)

            def work(shard: int, picks: Array = picks) -> list[Tensor]:
                return self._gradients(shard, replay.batch(picks[self.parts[shard]]), losses[shard])

            gradients, *others = self.workers.map(work, range(len(self.parts)))
            for other in others:
                torch._foreach_add_(gradients, other)
            self.cluster.average(gradients)
            self._adamw(gradients, rate)
            if self.table is not None:
                self.table.step(rate, self.workers, self.cluster)
        self.cluster.average([buffer for buffer in self.network.buffers() if buffer.is_floating_point()])
        policy, value = losses.sum(axis=0) / (self.settings.steps * self.settings.batch)
        return float(policy), float(value)

    def state(self) -> dict[str, Any]:
        table = {} if self.table is None else {"table": self.table.moments}
        return {"means": self.means, "squares": self.squares, "steps": self.steps, **table}

    def restore(self, state: dict[str, Any]) -> None:
        saved = [*state["means"], *state["squares"], state["steps"]]
        for tensor, array in zip([*self.means, *self.squares, self.steps], saved, strict=True):
            tensor.copy_(torch.as_tensor(array))
        if self.table is not None:
            self.table.moments[:] = state["table"]

    def _gradients(self, shard: int, batch: Batch, losses: Array) -> list[Tensor]:
        network, tensor = self.network, self.hardware.tensor
        with torch.enable_grad(), self.hardware.autocast():
            if isinstance(network, LineNet):
                selected, sums, gated = network.front(batch.observation, batch.to_play, keep_sums=True)
                inputs = [tensor(gated).requires_grad_()]
                outputs = network.head(inputs[0])
            else:
                inputs, outputs = [], network(tensor(batch.observation), tensor(batch.to_play))
        slopes = [np.require(output.detach().to("cpu", torch.float32).numpy(), None, ["C", "O"]) for output in outputs]
        weights = float(self.settings.value_loss_weight), 1 / self.settings.batch
        loss_slopes(*slopes, batch.policy, batch.value, *weights, losses)
        # This has the loss's gradient. Handing autograd the slopes themselves would import sympy, which takes a second.
        with torch.enable_grad():
            linear_loss = (outputs[0] * tensor(slopes[0])).sum() + (outputs[1] * tensor(slopes[1])).sum()
        found = torch.autograd.grad(linear_loss, [*self.parameters, *inputs], materialize_grads=True)
        gradients = [gradient.contiguous() for gradient in found]
        if self.table is not None:
            below = gradients.pop().cpu().numpy()
            spread_gradient(selected, sums, below, self.table.gradients[shard], self.table.used[shard])
        return gradients

    def _adamw(self, gradients: list[Tensor], rate: float) -> None:
        """The kernel behind `torch.optim.AdamW(fused=True)`. Making that class imports for longer than a run lasts."""
        self.steps += 1
        with torch.no_grad():
            torch._fused_adamw_(
                self.parameters,  # type: ignore[arg-type]
                gradients,
                self.means,
                self.squares,
                [],
                [self.steps] * len(gradients),
                lr=rate,
                beta1=BETAS[0],
                beta2=BETAS[1],
                weight_decay=self.settings.weight_decay,
                eps=EPSILON,
                amsgrad=False,
                maximize=False,
            )


@kernel(_nrt=False)
def loss_slopes(
    logits: Array, raw: Array, policy: Array, value: Array, value_weight: float, scale: float, losses: Array
) -> None:
    """Add the two cross-entropies to `losses`, and overwrite the outputs with `scale` times their gradients.

    `policy` is negative for an illegal move, which is left out of the softmax and gets no gradient. The value is
    taken as a chance of winning, (1 + tanh(raw)) / 2.
    """
    for b in range(len(logits)):
        top, total = np.float32(-np.inf), np.float32(0)
        for a in range(logits.shape[1]):
            top = logits[b, a] if policy[b, a] >= 0 and logits[b, a] > top else top
        for a in range(logits.shape[1]):
            if policy[b, a] >= 0:
                losses[0] -= policy[b, a] * (logits[b, a] - top)
                logits[b, a] = np.exp(max(logits[b, a] - top, np.float32(-40)))  # any less ends in slow denormals
                total += logits[b, a]
        losses[0] += np.log(total)
        for a in range(logits.shape[1]):
            logits[b, a] = scale * (logits[b, a] / total - policy[b, a]) if policy[b, a] >= 0 else 0
        shrunk = np.exp(-2 * abs(raw[b]))
        losses[1] += abs(raw[b]) - value[b] * raw[b] + np.log1p(shrunk)
        raw[b] = scale * value_weight * (np.sign(raw[b]) * (1 - shrunk) / (1 + shrunk) - value[b])
