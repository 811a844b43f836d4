"""How to read the value of a user's network: as it is, or through tanh. The network's behaviour decides."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress

import torch
from torch import Tensor, nn

from envs.errors import UserError

_GROUPS = 12
"""The most groups that the parameters are pushed in, which bounds the work for a deep network."""

_PUSH = 1e12
"""By how much a group is magnified in all: past any limit, and well short of overflow."""

_DECISIVE = 0.9
"""A win has to be able to read at least this much, and a loss as little."""


def is_squashed(module: nn.Module, values: Callable[[], Tensor], label: str) -> bool:
    """Whether `values()`, the module's values for a few positions, stay between -1 and 1 whatever its parameters.

    A value that is held too close to zero to tell a win or a loss is refused.
    """
    with torch.no_grad():
        trials = torch.stack(list(_trials(module, values)))
    low, high = trials.min().item(), trials.max().item()
    squashed = max(-low, high) <= 1 + 1e-5
    if low >= 0:
        raise UserError(f"the value from {label} cannot be negative, but a loss is worth -1")
    for end, sign, result in ((high, 1, "a win"), (low, -1, "a loss")):
        reading = end if squashed else math.tanh(end)
        is_limit = (trials == end).any(dim=1).sum() >= 3  # and not just the furthest that the trials happened to go
        if is_limit and sign * reading < _DECISIVE:
            raise UserError(
                f"the value from {label} stops at {end:.3g}, so {result} would read {reading:+.2f} and not {sign:+}. "
                "End it with tanh, or leave it unbounded."
            )
    return squashed


def _trials(module: nn.Module, values: Callable[[], Tensor]) -> Iterator[Tensor]:
    """The values as they are, and then with each group of parameters replaced by large noise and by its negative."""
    usual = values().double()
    yield usual
    parameters = [parameter for parameter in module.parameters() if parameter.is_floating_point()]
    random = torch.Generator().manual_seed(0)
    for first in range(min(_GROUPS, len(parameters))):
        group = parameters[first::_GROUPS]
        noise = [torch.randn(parameter.shape, generator=random) * _PUSH ** (1 / len(group)) for parameter in group]
        for sign in (1, -1):
            # The user's code may well object to such parameters, and then the trial shows nothing.
            with _replaced(group, [sign * each for each in noise]), suppress(UserError):
                found = values().to(usual, copy=True)
                if not (found.isnan().any() or torch.equal(found, usual)):
                    yield found


@contextmanager
def _replaced(parameters: Sequence[Tensor], others: Sequence[Tensor]) -> Iterator[None]:
    kept = [parameter.clone() for parameter in parameters]
    for parameter, other in zip(parameters, others, strict=True):
        parameter.copy_(other)
    try:
        yield
    finally:
        for parameter, before in zip(parameters, kept, strict=True):
            parameter.copy_(before)
