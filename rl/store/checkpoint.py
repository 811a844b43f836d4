"""One checkpoint file: a dictionary of CPU tensors and plain values. docs/reference.md has the format."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import torch

from rl.store.atomic import replacing

FORMAT = "nought"
VERSION = 1


def write_checkpoint(path: Path, content: Mapping[str, Any]) -> None:
    """NumPy arrays anywhere in `content` are stored as tensors; `as_arrays` turns them back.

    Only a state waits for the disk. A run does not depend on its snapshots, and waiting would be most of their cost.
    """
    with replacing(path, durable="state" in content) as file:
        try:
            torch.save({"format": FORMAT, "version": VERSION, **_map_leaves(content, _storable)}, file)
        except RuntimeError as error:  # torch wraps a failed write
            cause = error.__context__
            raise (cause if isinstance(cause, OSError) else OSError(error)) from None


def as_arrays(content: Any) -> Any:
    """`content` with every tensor as a NumPy array, and so on the CPU."""
    return _map_leaves(content, lambda leaf: leaf.numpy(force=True) if isinstance(leaf, torch.Tensor) else leaf)


def _storable(leaf: Any) -> Any:
    if isinstance(leaf, np.ndarray):
        own = leaf if leaf.size else leaf.copy()  # unpickled empty arrays share an address, which torch refuses
        return torch.from_numpy(np.require(own, requirements=["C", "W"]))
    if isinstance(leaf, torch.Tensor):
        return leaf.detach().cpu()
    return leaf.item() if isinstance(leaf, np.generic) else leaf


def _map_leaves(content: Any, change: Callable[[Any], Any]) -> Any:
    if isinstance(content, Mapping):
        return {key: _map_leaves(value, change) for key, value in content.items()}
    if isinstance(content, list | tuple):
        return [_map_leaves(value, change) for value in content]
    return change(content)
