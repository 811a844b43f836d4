"""What the network should learn: a policy from each search, and a value from how the game went on.

Where each seat has a result of its own, a value target is worked out once for each seat, as if it had made every move.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple


def softmax(logits: Sequence[float]) -> list[float]:
    top = max(logits)
    weights = [math.exp(logit - top) for logit in logits]
    total = sum(weights)
    return [weight / total for weight in weights]


def policy_from_visits(visits: Sequence[int]) -> list[float]:
    """AlphaZero's policy target: each move's share of the root's visits."""
    total = sum(visits)
    return [count / total for count in visits]


def policy_from_values(
    priors: Sequence[float], values: Sequence[float], prior_weight: float, value_weight: float
) -> list[float]:
    """softmax(a log P + b Q), the default policy target.

    A few dozen visits are too coarse to be a policy, but the Q that they found already says which moves are better.
    With `prior_weight` below 1, a move that the network wrongly dismisses can come back.
    """
    pairs = zip(priors, values, strict=True)
    return softmax([prior_weight * math.log(prior) + value_weight * q for prior, q in pairs])


class Turn(NamedTuple):
    """One move of a self-play game. Values are for the `player` who made it."""

    player: int
    value: float
    """What the search made of the position."""
    first_value: float = 0.0
    """What the position was taken to be worth before that search."""
    cut: bool = False
    """Whether what follows says nothing about this position, as when a poor move was played in order to explore."""
    forced: bool = False
    """Whether there was no choice, and so no real search."""


def value_targets(turns: Sequence[Turn], outcome: float, td_lambda: float) -> list[float]:
    """TD(λ) for a finished game: target = (1 - λ) x the search's value + λ x the next turn's target.

    With λ = 1 every target is the game's result, as in AlphaZero. With λ = 0 it is the search's value, which is less
    noisy but shares the network's errors. `outcome` is player 0's result.
    """
    targets = []
    following = outcome  # the next turn's target, for player 0
    for turn in reversed(turns):
        sign = 1 if turn.player == 0 else -1
        if turn.cut:
            target = turn.value
        elif turn.forced:
            target = sign * following
        else:
            target = (1 - td_lambda) * turn.value + td_lambda * sign * following
        targets.append(target)
        following = sign * target
    return targets[::-1]


def value_targets_without_luck(turns: Sequence[Turn], td_lambda: float) -> list[float]:
    """TD(λ) for a finished game with chance: target = the search's value + λ x the next turn's surprise.

    A search's value is already a mean over the rolls, so a lucky roll should not raise the target. A later position
    hands back only its *surprise*: by how much its own target exceeds what the search before had taken it to be worth.
    """
    targets = []
    surprise = 0.0  # the next turn's, for player 0
    for turn in reversed(turns):
        sign = 1 if turn.player == 0 else -1
        target = turn.value if turn.cut else turn.value + td_lambda * sign * surprise
        surprise = sign * (target - turn.first_value)
        targets.append(min(max(target, -1.0), 1.0))
    return targets[::-1]
