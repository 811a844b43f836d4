"""The loss: one cross-entropy for the policy, and one for the value."""

from torch import Tensor
from torch.nn.functional import binary_cross_entropy, cross_entropy


def loss(
    logits: Tensor, value: Tensor, policy_target: Tensor, value_target: Tensor, value_weight: float = 1.0
) -> Tensor:
    """The mean over a batch.

    `logits` is `[B, actions]`, very negative where a move is illegal, and `policy_target` is 0 there.
    `value` and `value_target` are `[B]`, from -1 to 1. With a result for each seat, they are `[B, players]`.
    """
    return policy_loss(logits, policy_target) + value_weight * value_loss(value, value_target)


def policy_loss(logits: Tensor, target: Tensor) -> Tensor:
    """-sum of target x log softmax(logits)."""
    return cross_entropy(logits, target)


def value_loss(value: Tensor, target: Tensor) -> Tensor:
    """A value is read as a chance of winning, (1 + value) / 2.

    AlphaZero uses the squared error. Behind a tanh, that has almost no slope where the network is sure and wrong.
    """
    return binary_cross_entropy((1 + value) / 2, (1 + target) / 2)
