"""Gradient steps. A batch is split between threads, and their gradients are added in a fixed order."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from envs.game import Array
from rl.learn.cluster import Cluster
from rl.learn.replay import Batch, Replay
from rl.learn.workers import Workers, shares
from rl.nets.custom import CustomNet
from rl.nets.evaluator import is_compiled
from rl.nets.hardware import Hardware
from rl.nets.kernels.backprop import Backprop
from rl.nets.kernels.loss import loss_slopes
from rl.nets.sparse.network import Front, LineNet, add_direct_outputs
from rl.nets.sparse.optimiser import TableOptimiser
from rl.settings.games import LearnSettings

BETAS, EPSILON = (0.9, 0.99), 1e-8
BRIEF_SAMPLES = 2**16
"""Compiled steps on this many take about a second at most, so they are finished rather than made ready to undo."""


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
        self._loss_weights = float(settings.value_loss_weight), 1 / settings.batch
        self._dense = network.head if isinstance(network, LineNet) else network
        self.parameters = [p for p in self._dense.parameters() if p.requires_grad]
        self.means = [torch.zeros_like(p) for p in self.parameters]
        self.squares = [torch.zeros_like(p) for p in self.parameters]
        self.steps = torch.zeros((), device=hardware.device)
        self.table = self.backprop = None
        if isinstance(network, LineNet):
            self.table = TableOptimiser(network, settings, self.parts, workers)
        if is_compiled(network, hardware):
            self.backprop = Backprop(network.layers(), isinstance(network, LineNet), shards)

    def learn(
        self, replay: Replay, rate: float, random: np.random.Generator, check: Callable[[], None] = lambda: None
    ) -> tuple[float, float]:
        """Take `settings.steps` steps. Returns the mean policy and value losses.

        Unless they are brief, `check` is called before each step. If it raises, the steps so far are taken back.
        """
        self.network.train()
        try:
            if self.backprop is not None and self.settings.steps * self.settings.batch <= BRIEF_SAMPLES:
                return self._take_steps(replay, rate, random, lambda: None)
            with self._taken_back_on_error(random), self._dropout_from(random):
                return self._take_steps(replay, rate, random, check)
        finally:
            self.network.eval()
            torch.autograd.graph.increment_version(self.parameters)  # for evaluators; the fused step does not count
            if self.table is not None:
                self.table.refresh()

    @contextmanager
    def _taken_back_on_error(self, random: np.random.Generator) -> Iterator[None]:
        tensors = [*self.network.state_dict().values(), *self.means, *self.squares, self.steps]
        tensors += [] if self.table is None else [torch.from_numpy(self.table.moments)]
        before, stream = [tensor.clone() for tensor in tensors], random.bit_generator.state
        try:
            yield
        except BaseException:
            torch._foreach_copy_(tensors, before)
            random.bit_generator.state = stream
            raise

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
            if self.table is not None:  # a thread then stays in one player's half of the table, which it also updates
                picks = picks.take(replay.ring["to_play"].take(picks[:, 0]).argsort(kind="stable"), axis=0)
            if self.backprop is not None:
                self.backprop.load()

            def work(shard: int, picks: Array = picks) -> list[Tensor]:
                return self._gradients(shard, replay.batch(picks[self.parts[shard]]), losses[shard])

            gradients, *others = self.workers.map(work, range(len(self.parts)))
            for other in others:
                torch._foreach_add_(gradients, other)
            self.cluster.average(gradients)
            self._adamw(gradients, rate)
            if self.table is not None:
                self.table.step(rate, self.cluster)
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
        network, table = self.network, self.table
        if isinstance(network, LineNet) and table is not None:
            front = network.front(batch.observation, batch.to_play, table.slopes[self.parts[shard]], table.stand_in)
            found = self._dense_gradients(shard, batch, front, losses)
            table.note(shard, front)
            if network.head.direct is not None:
                found = found | {network.head.direct: network.direct_gradient(front)}
        else:
            found = self._dense_gradients(shard, batch, None, losses)
        return [found[parameter].contiguous() for parameter in self.parameters]

    def _dense_gradients(self, shard: int, batch: Batch, front: Front | None, losses: Array) -> dict[Tensor, Tensor]:
        """By parameter. The `front`'s outputs are overwritten with their gradients."""
        if self.backprop is not None:
            return self.backprop.gradients(shard, batch, self._loss_weights, losses, front)
        tensor = self.hardware.tensor
        with torch.enable_grad(), self.hardware.autocast():
            inputs = [] if front is None else [tensor(front.gated).requires_grad_()]
            outputs = self._dense(*inputs or (tensor(batch.observation), tensor(batch.to_play)))
        slopes = [np.require(output.detach().to("cpu", torch.float32).numpy(), None, ["C", "O"]) for output in outputs]
        add_direct_outputs(front, *slopes)
        loss_slopes(*slopes, batch.policy, batch.value, *self._loss_weights, losses)
        # This has the loss's gradient. Handing autograd the slopes themselves would import sympy, which takes a second.
        with torch.enable_grad():
            linear_loss = (outputs[0] * tensor(slopes[0])).sum() + (outputs[1] * tensor(slopes[1])).sum()
        found = list(torch.autograd.grad(linear_loss, [*self.parameters, *inputs], materialize_grads=True))
        if front is not None:
            front.gated[:] = found.pop().cpu().numpy()
            front.direct[:] = np.column_stack(slopes)[: len(front.direct)]
        return dict(zip(self.parameters, found, strict=True))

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
