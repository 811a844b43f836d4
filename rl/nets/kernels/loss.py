"""The loss: a cross-entropy for the policy, and one for the value."""

from typing import NamedTuple

import numpy as np

from envs.game import Array
from envs.jit import kernel


class Targets(NamedTuple):
    """What a batch should have given, and how its errors count."""

    policy: Array
    """`[B, num_actions]`, negative for an illegal move."""
    value: Array
    value_weight: float
    scale: float
    losses: Array
    """The policy's and the value's cross-entropies are added here."""


@kernel(_nrt=False)
def loss_slopes(logits: Array, raw: Array, targets: Targets, start: int) -> None:
    """Overwrite the outputs for the samples from `start` with `scale` times the loss's gradient.

    loss = -sum of policy log softmax(logits) + value_weight x the cross-entropy of (1 + tanh(raw)) / 2 against
    (1 + value) / 2. Its slopes are softmax(logits) - policy, and value_weight x (tanh(raw) - value). An illegal move
    is left out of the softmax and gets no gradient.
    """
    policy, value, (value_weight, scale, losses) = targets.policy[start:], targets.value[start:], targets[2:]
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
