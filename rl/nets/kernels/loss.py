"""The loss: a cross-entropy for the policy, and one for the value."""

import numpy as np

from envs.game import Array
from envs.jit import kernel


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
