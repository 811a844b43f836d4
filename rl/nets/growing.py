"""Growing a network without changing what it gives, as in Chen, Goodfellow and Shlens's Net2Net.

A new unit has random weights coming in, so that it can learn, and weights of 0 going out to the old units. A new layer
hands on its input as it is.
"""

from collections.abc import Mapping
from typing import Any

import torch
from torch import Tensor

from envs.errors import UserError
from rl.nets.network import Network
from rl.settings.games import NetSettings

SIZES = ("width", "head", "depth")
"""The settings of a network that may grow."""


def has_grown(old: NetSettings, new: NetSettings) -> bool:
    """Whether `new` is larger. It is refused if it is smaller in any way."""
    for name in SIZES:
        before, after = (getattr(settings, name) or settings.width for settings in (old, new))  # a head of 0 is as wide
        if after < before:
            raise UserError(f"a trained network can grow but not shrink: net.{name} was {before} and is now {after}")
    return not old.custom and any(getattr(old, name) != getattr(new, name) for name in SIZES)


@torch.no_grad()
def grown(weights: Mapping[str, Any], network: Network) -> dict[str, Tensor]:
    """Weights for `network`, from those of a network like it that is no larger. Its own are those of the new units."""
    old = {name: torch.as_tensor(array) for name, array in weights.items()}
    found = {}
    for name, own in network.state_dict().items():
        if name not in old:
            found[name] = _new_layer(name, own)
        elif old[name].shape == own.shape:
            found[name] = old[name]
        elif name == "table":
            found[name] = _wider_table(old[name], own)
        elif name == "head.entry.weight":
            found[name] = _wider_layer(old[name], own, _places_of_old_gates(old, network))
        else:
            found[name] = _wider_layer(old[name], own)
    return found


def _new_layer(name: str, own: Tensor) -> Tensor:
    """An MLP's is the identity. A residual block adds nothing, once its second layer is 0."""
    if "hidden." in name:
        return torch.eye(len(own)) if own.ndim == 2 else torch.zeros_like(own)
    is_second = ".outer." in name or name.endswith(".2.weight")
    return torch.zeros_like(own) if is_second else own


def _wider_layer(old: Tensor, own: Tensor, places: Tensor | None = None) -> Tensor:
    """Weights `[outputs, inputs, ...]` or biases. The old inputs come first, unless they have other `places`."""
    wider = own.to("cpu", copy=True)
    if old.ndim == 1:
        wider[: len(old)] = old
        return wider
    wider[: len(old)] = 0
    wider[: len(old), torch.arange(old.shape[1]) if places is None else places] = old.cpu()
    return wider


def _wider_table(old: Tensor, own: Tensor) -> Tensor:
    """A row is two halves, of which one gates the other."""
    wider = own.clone()
    for old_half, half in zip(old.chunk(2, dim=1), wider.chunk(2, dim=1), strict=True):
        half[:, : old_half.shape[1]] = old_half
    return wider


def _places_of_old_gates(old: Mapping[str, Tensor], network: Network) -> Tensor:
    """A sparse network's head takes each view's gates in turn, and then any numbers that are not on the board."""
    old_width = old["table"].shape[1] // 2
    width = network.get_parameter("table").shape[1] // 2
    gates = width * torch.arange(network.views)[:, None] + torch.arange(old_width)
    extras = torch.arange(network.views * width, network.layers()[0].in_features)
    return torch.cat([gates.flatten(), extras])
