"""Reading the weights that a network is to be built like."""

from typing import Any

import torch

from envs.arrays import Array


def as_array(weights: Any) -> Array:
    """A checkpoint's weights may be arrays, and a trainer's may be on a GPU."""
    return torch.as_tensor(weights).numpy(force=True)
