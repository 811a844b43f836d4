"""The sparse network's features for a flat observation: an encoded state, or any plain numbers.

    slot       one number of the observation
    level      how many of its slot's `edges` the number has reached
    reading    a code for each level of one slot: the level itself, a side of a cut, or -1 for "nothing to say"
    term       two readings. It selects a row for their two codes, unless either is -1.

Reading 0 always has the code 0, so a term with it is about one slot alone. The rows, in order: the one that is always
on, each term's, and a block for each hash of all the levels, by which the network can know a position by heart.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from envs.arrays import Array
from envs.jit import kernel
from rl.nets.sparse.sums import Summing, sum_selected

PRIME = 2**31 - 1


class Slots(NamedTuple):
    """`Features` for any observation."""

    edges: Array
    """`[slots, levels - 1]` float32, rising, and filled up with the largest float32."""
    read_slots: Array
    """`[readings]` int32."""
    codes: Array
    """`[readings, levels]` int16."""
    terms: Array
    """`[terms, 4]` int32: readings a and b, `first` and `stride`. The row is first + stride x a's code + b's code."""
    multipliers: Array
    """`[hashes, slots]` int32. A hash is the sum of level x multiplier, modulo `PRIME` and then `hash_rows`."""
    hash_rows: int
    per_player: int
    usually_selected: float

    @property
    def most_selected(self) -> int:
        return 1 + len(self.terms) + len(self.multipliers)

    @property
    def views(self) -> int:
        return 1

    @property
    def sees_legal(self) -> bool:
        return False

    def wiring(self, num_actions: int) -> None:
        return None

    def stored(self) -> dict[str, Array]:
        return {name: np.asarray(value) for name, value in self._asdict().items()}

    def restored(self, arrays: Mapping[str, Array]) -> "Slots":
        return stored_slots(arrays, len(self.edges))

    def sum_rows(self, observation: Array, halves: Array, legal: Array, into: Summing, kept: int) -> Array:
        selected = self.select(observation, halves)
        sum_selected(into, selected, halves)
        return selected

    def select(self, observation: Array, to_play: Array) -> Array:
        numbers = np.ascontiguousarray(observation.reshape(len(observation), len(self.edges)), np.float32)
        selected = np.empty((len(numbers), 1 + self.most_selected), np.int32)
        _select_rows(self, numbers, to_play, selected)
        return selected

    def select_in_torch(self, observation: Tensor, to_play: Tensor, legal: Tensor | None) -> tuple[Tensor, Tensor]:
        levels = (observation.flatten(1)[:, :, None] >= torch.from_numpy(self.edges)).long().sum(2)
        starts = torch.arange(len(self.codes)) * self.codes.shape[1]
        codes = _long(self.codes.ravel())[starts + levels[:, _long(self.read_slots)]]
        a, b, first, stride = map(_long, self.terms.T)
        always = torch.zeros_like(levels[:, :1])
        rows = [always, first + stride * codes[:, a] + codes[:, b]]
        on = [always + 1, (torch.minimum(codes[:, a], codes[:, b]) >= 0).long()]
        for block, multipliers in enumerate(self.multipliers, start=1):
            total = (levels * _long(multipliers)).sum(1, keepdim=True)
            rows.append(self.per_player - block * self.hash_rows + total % PRIME % self.hash_rows)
            on.append(always + 1)
        return torch.cat(rows, dim=1)[:, None], torch.cat(on, dim=1)[:, None]


def stored_slots(arrays: Mapping[str, Array], size: int) -> Slots:
    """Raises a `ValueError` unless they are for `size` slots and stay within their table. The kernel checks nothing."""
    slots = Slots(
        edges=np.ascontiguousarray(arrays["edges"], np.float32),
        read_slots=np.ascontiguousarray(arrays["read_slots"], np.int32),
        codes=np.ascontiguousarray(arrays["codes"], np.int16),
        terms=np.ascontiguousarray(arrays["terms"], np.int32),
        multipliers=np.ascontiguousarray(arrays["multipliers"], np.int32),
        hash_rows=int(arrays["hash_rows"]),
        per_player=int(arrays["per_player"]),
        usually_selected=float(arrays["usually_selected"]),
    )
    if len(slots.edges) != size:
        raise ValueError(f"they read {len(slots.edges):,} numbers, and the game's observation has {size:,}")
    readings, levels = slots.codes.shape
    a, b, first, stride = slots.terms.astype(np.int64).T
    highest = slots.codes.max(axis=1)
    is_sound = (
        slots.edges.shape == (size, levels - 1)
        and slots.read_slots.shape == (readings,)
        and slots.multipliers.shape[1:] == (size,)
        and all((array >= 0).all() for array in (slots.read_slots, a, b, slots.multipliers))
        and (slots.read_slots < size).all()
        and (first + np.minimum(stride, 0) * highest[a] >= 0).all()
        and (first + np.maximum(stride, 0) * highest[a] + highest[b] < slots.per_player).all()
        and 0 < slots.hash_rows * max(1, len(slots.multipliers)) <= slots.per_player
    )
    if not is_sound:
        raise ValueError("they are damaged")
    return slots


def _long(array: Array) -> Tensor:
    return torch.from_numpy(array.astype(np.int64))


@kernel
def _select_rows(features: Slots, numbers: Array, to_play: Array, selected: Array) -> None:
    edges = features.edges
    terms = features.terms
    levels = np.empty(len(edges), np.uint32)
    codes = np.empty(len(features.codes), np.int32)
    for b in range(len(numbers)):
        for slot in range(len(edges)):
            level = 0
            while level < edges.shape[1] and numbers[b, slot] >= edges[slot, level]:
                level += 1
            levels[slot] = level
        for reading in range(len(codes)):
            codes[reading] = features.codes[reading, levels[np.uint32(features.read_slots[reading])]]
        base = to_play[b] * features.per_player
        out = selected[b]
        out[1] = base
        n = 2
        for term in range(len(terms)):
            one = codes[np.uint32(terms[term, 0])]
            other = codes[np.uint32(terms[term, 1])]
            out[n] = base + terms[term, 2] + terms[term, 3] * one + other
            n += min(one, other) >= 0  # with no branch: always write, sometimes keep
        for block in range(len(features.multipliers)):
            total = 0
            for slot in range(len(edges)):
                total += np.int64(levels[slot]) * features.multipliers[block, slot]
            out[n] = base + features.per_player - (block + 1) * features.hash_rows + total % PRIME % features.hash_rows
            n += 1
        out[0] = n - 1
