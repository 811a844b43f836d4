"""The loss of rl/algorithm/loss.py and its gradient, compiled."""

from typing import NamedTuple

import numpy as np

from envs.arrays import Array
from envs.jit import inner, kernel


class Targets(NamedTuple):
    """What a batch should have given, and how its errors count."""

    policy: Array
    """`[B, num_actions]`, negative for an illegal move."""
    value: Array
    """`[B, values]`"""
    value_weight: float
    scale: float
    losses: Array
    """The policy's and the value's cross-entropies are added here."""
    slopes: Array = np.empty((0, 0), np.float32)
    """`[B, num_actions + values]`: the outputs' gradient, if some other loss has given it."""


@kernel(_nrt=False)
def loss_slopes(logits: Array, raw: Array, targets: Targets, start: int) -> None:
    """Overwrite the outputs for the samples from `start` with `scale` times the loss's gradient.

    The value is tanh(raw). The slopes are softmax(logits) - policy, and value_weight x (tanh(raw) - value).
    `raw` is `[B, values]`, and the loss is the mean over those.
    """
    policy = targets.policy[start:]
    value = targets.value[start:]
    seats = raw.shape[1]
    for b in range(len(logits)):
        _policy_slopes(logits[b], policy[b], targets.scale, targets.losses)
        for seat in range(seats):
            shrunk = np.exp(-2 * abs(raw[b, seat]))  # in terms of this, nothing overflows
            targets.losses[1] += (abs(raw[b, seat]) - value[b, seat] * raw[b, seat] + np.log1p(shrunk)) / seats
            tanh = np.sign(raw[b, seat]) * (1 - shrunk) / (1 + shrunk)
            raw[b, seat] = targets.scale * targets.value_weight / seats * (tanh - value[b, seat])


@inner
def _policy_slopes(logits: Array, policy: Array, scale: float, losses: Array) -> None:
    """An illegal move is left out of the softmax, and gets no gradient."""
    top = np.float32(-np.inf)
    for a in range(len(logits)):
        top = logits[a] if policy[a] >= 0 and logits[a] > top else top
    total = np.float32(0)
    for a in range(len(logits)):
        if policy[a] >= 0:
            losses[0] -= policy[a] * (logits[a] - top)
            logits[a] = np.exp(max(logits[a] - top, np.float32(-40)))  # any less ends in slow denormals
            total += logits[a]
    losses[0] += np.log(max(total, np.float32(1)))  # it is less only for a sample that has no moves
    for a in range(len(logits)):
        logits[a] = scale * (logits[a] / total - policy[a]) if policy[a] >= 0 else 0
