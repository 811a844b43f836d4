"""A learner with a method's `loss`. That sees the whole batch at once, however many threads share it."""

from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor

from envs.arrays import Array
from rl.learn.learner import Learner, Losses
from rl.learn.replay import Batch, Replay
from rl.learn.table_learner import TableLearner
from rl.method.own_function import OwnFunction
from rl.nets.autograd import Autograd
from rl.nets.evaluator import is_compiled
from rl.nets.kernels.loss import Targets, loss_slopes
from rl.nets.kernels.two_pass import TwoPassBackprop
from rl.nets.network import Front, Inputs, Network
from rl.nets.swapping import swapped

ILLEGAL = np.float32(-1e9)
"""An illegal move's logit. It is finite, so that 0 times its log-probability is 0."""


class _Pass(NamedTuple):
    """One shard's way forwards through the network."""

    batch: Batch
    inputs: Inputs
    front: Front
    logits: Array
    """`[B, num_actions]`"""
    raw: Array
    policy: Array
    """`[B, num_actions]`, negative for an illegal move."""


class LearnerWithOwnLoss(Learner):
    """Its total is the user's loss. Its policy's and value's are still Nought's, so that runs can be compared."""

    backprop: TwoPassBackprop | Autograd

    def __init__(self, own: OwnFunction, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.own = own
        self.draws_at_random = True
        self._total = 0.0

    def learn(self, replay: Replay, rate: float, random: np.random.Generator) -> Losses:
        self._total = 0.0
        losses = super().learn(replay, rate, random)
        return losses._replace(total=self._total / self.settings.steps)

    def gradients_by_shard(self, replay: Replay, picks: Array, totals: Array) -> list[list[Tensor]]:
        shards = range(len(self.parts))
        passes = self.workers.map(lambda shard: self._forwards(shard, replay, picks, totals[shard]), shards)
        logit_slopes, raw_slopes = self._slopes(passes)

        def backwards(shard: int) -> list[Tensor]:
            rows = self.parts[shard]
            return self._backwards(shard, passes[shard], logit_slopes[rows], raw_slopes[rows])

        return self.workers.map(backwards, shards)

    def _backprop(self) -> TwoPassBackprop | Autograd:
        if is_compiled(self.network, self.hardware):
            return TwoPassBackprop(self.network, len(self.parts))
        return Autograd(self.network, self.parameters, self.hardware)

    def _forwards(self, shard: int, replay: Replay, picks: Array, losses: Array) -> _Pass:
        batch = replay.batch(picks[self.parts[shard]], self.network.picks_outputs)
        inputs, policy = self._as_the_network_sees(batch)
        front = self._front(shard, inputs)
        logits, raw = self.backprop.forwards(shard, inputs, front)
        usual = Targets(policy, batch.value.reshape(len(raw), -1), 1.0, 1.0, losses)
        loss_slopes(logits.copy(), raw.reshape(len(raw), -1).copy(), usual, 0)
        if batch.outputs is None:
            return _Pass(batch, inputs, front, self._turned(logits, batch), raw, batch.policy)
        actions = batch.outputs[:, :-1]
        width = replay.game.num_actions
        return _Pass(batch, inputs, front, _by_action(logits, actions, width), raw, _by_action(policy, actions, width))

    def _backwards(self, shard: int, forwards: _Pass, logit_slopes: Array, raw_slopes: Array) -> list[Tensor]:
        batch, inputs, front, *_ = forwards
        if batch.outputs is None:
            logit_slopes = self._turned(logit_slopes, batch)
        else:
            with_padding = np.pad(logit_slopes, ((0, 0), (0, 1)))
            logit_slopes = np.take_along_axis(with_padding, batch.outputs[:, :-1], axis=1)
        found = self.backprop.backwards(shard, inputs, front, logit_slopes, raw_slopes)
        return self._with_the_fronts(shard, inputs, front, found)

    def _turned(self, by_action: Array, batch: Batch) -> Array:
        """From the network's order of the actions to the game's, or back."""
        swap = self.network.swap
        return by_action if swap is None else swapped(by_action, batch.to_play, swap.actions)

    def _slopes(self, passes: list[_Pass]) -> tuple[Array, Array]:
        """The gradient of the user's loss, for the logits and for the raw value."""
        logits = np.concatenate([one.logits for one in passes])
        raw = np.concatenate([one.raw for one in passes])
        policy = np.concatenate([one.policy for one in passes])
        value_target = np.concatenate([one.batch.value for one in passes])
        legal = policy >= 0
        logits = np.where(legal, logits, ILLEGAL)
        if not np.isfinite(logits.max() + raw.sum()):  # the weights have run away, as the trainer will say
            self._total = np.nan
            return np.zeros_like(logits), np.zeros_like(raw)

        # In float32, a tanh has no slope left once the raw value is beyond about 8.
        value = np.tanh(raw, dtype=np.float64)
        arrays = logits, value, np.maximum(policy, 0), value_target.astype(np.float64)
        differentiate = self._differentiate if value.ndim == 1 else self._differentiate_for_each_seat
        logit_slopes, value_slopes = differentiate(arrays)
        raw_slopes = value_slopes * (1 - value**2)
        logit_slopes = np.where(legal, logit_slopes, 0)
        if not np.isfinite(logit_slopes.sum() + raw_slopes.sum()):
            raise self.own.fault("has a gradient that is not finite, as a square root's is at 0", _tensors(arrays))
        return logit_slopes, raw_slopes.astype(np.float32)

    def _differentiate_for_each_seat(self, arrays: tuple[Array, ...]) -> tuple[Array, Array]:
        """A loss knows of one value, so it is taken for each seat's, and the mean of those counts."""
        logits, value, policy, value_target = arrays
        seats = value.shape[1]
        slopes = [
            self._differentiate((logits, value[:, seat], policy, value_target[:, seat]), share=1 / seats)
            for seat in range(seats)
        ]
        for_logits, for_values = zip(*slopes, strict=True)
        return np.sum(for_logits, axis=0), np.column_stack(for_values)

    @torch.enable_grad()
    def _differentiate(self, arrays: tuple[Array, ...], share: float = 1.0) -> tuple[Array, Array]:
        arguments = _tensors(arrays)
        loss = self.own(*arguments)
        if mistake := _mistake_in(loss):
            raise self.own.fault(mistake, _tensors(arrays))
        self._total += share * loss.item()
        try:
            for_logits, for_value = torch.autograd.grad(loss, arguments[:2], materialize_grads=True)
        except RuntimeError as error:
            raise self.own.fault(f"has no gradient: {str(error):.300}", _tensors(arrays)) from error
        return share * for_logits.numpy(), share * for_value.numpy()


class TableLearnerWithOwnLoss(LearnerWithOwnLoss, TableLearner):
    """For a sparse network."""


def learner_with(own: OwnFunction, network: Network, *arguments: Any) -> Learner:
    """The other `arguments` are those of a `Learner`."""
    kind = LearnerWithOwnLoss if network.sparse_table() is None else TableLearnerWithOwnLoss
    return kind(own, network, *arguments)


def _tensors(arrays: tuple[Array, ...]) -> list[Tensor]:
    """The arguments of a loss. They are copies, which it may change in place."""
    logits, value, *targets = map(torch.from_numpy, arrays)
    return [tensor.clone() for tensor in (logits.requires_grad_(), value.requires_grad_(), *targets)]


def _mistake_in(loss: Any) -> str:
    if not isinstance(loss, Tensor):
        return f"should give a torch scalar, and gave {loss!r:.80}"
    if loss.numel() != 1:
        return f"should give one number, such as the mean over the batch, and gave the shape {list(loss.shape)}"
    if not loss.isfinite():
        return f"gave {loss.item()}"
    if not loss.requires_grad:
        return "gave a tensor that does not depend on logits or value, so there is nothing to learn from"
    return ""


def _by_action(picked: Array, actions: Array, num_actions: int) -> Array:
    """`[B, num_actions]`, and -1 for the other actions. The padding goes to a spare last column."""
    dense = np.full((len(picked), num_actions + 1), -1, np.float32)
    np.put_along_axis(dense, actions, picked, axis=1)
    return dense[:, :-1]
