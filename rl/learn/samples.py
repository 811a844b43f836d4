"""Training samples as a dictionary of arrays, a row per position.

observation  [n, size]  flat, as the game gives it
to_play      [n]        int8
actions      [n, W]     int16: the moves that the search considered, padded with -1
policy       [n, W]     float32: the target for each
value        [n]        float32: the target, for the player to move; or [n, players], counted from that one
"""

from collections.abc import Sequence
from typing import TypeAlias

import numpy as np

from envs.arrays import Array

Samples: TypeAlias = dict[str, Array]

FIELDS = ("observation", "to_play", "actions", "policy", "value")
_PADDING = {"actions": -1, "policy": 0}


def widened(samples: Samples, width: int) -> Samples:
    """The same samples with room for `width` moves."""
    rows, had = samples["actions"].shape
    if had >= width:
        return samples
    wider = {name: np.full((rows, width), fill, samples[name].dtype) for name, fill in _PADDING.items()}
    for name, array in wider.items():
        array[:, :had] = samples[name]
    return samples | wider


def joined(parts: Sequence[Samples]) -> Samples:
    width = max(part["actions"].shape[1] for part in parts)
    parts = [widened(part, width) for part in parts]
    return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
