"""Choosing the levels, readings and terms of `Slots`, from the observations of seeded random play."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from envs.arrays import Array
from rl.nets.sparse.slots import Slots

_MOST_STEPS = 128
"""A slot has a level for each step between its lowest and its highest number, up to this many."""
_QUANTILES = 32
_ROOM = 4
_MOST_ROOM = 32
"""Levels beyond what random play reached: as many again, within these limits."""
_DOUBLINGS = 3
_RANGE_FACTOR = 3
_PAIR_CODES = 16
_MOST_PAIRED_SLOTS = 384
_PAIR_ROWS = 2**15
_PAIRS_SELECTED = 64
"""The most rows that pairs add to the table, and to an average position's sum."""
_HASHES = 2


class _Reading(NamedTuple):
    slot: int
    codes: Array

    @property
    def count(self) -> int:
        return int(self.codes.max()) + 1


_CONSTANT = _Reading(0, np.zeros(1, np.int64))


def slot_features(seen: Array, most_pairs: int, whole_rows: int) -> Slots:
    """`seen` is `[positions, slots]`."""
    edges = [_edges(column) for column in seen.T]
    levels = np.array([own.searchsorted(column, "right") for own, column in zip(edges, seen.T, strict=True)])
    counts = [np.bincount(own, minlength=len(edges[slot]) + 1) for slot, own in enumerate(levels)]
    readings = [_CONSTANT]
    readings += [_Reading(slot, codes) for slot, own in enumerate(counts) for codes in _codes_alone(own)]
    terms = [(reading, 0) for reading in range(1, len(readings))]

    for_pairs = [_Reading(slot, _codes_for_pairs(own)) for slot, own in enumerate(counts)]
    pairs = _chosen_pairs(for_pairs, levels, most_pairs)
    places = {}
    for slot in sorted({slot for pair in pairs for slot in pair}):
        places[slot] = len(readings)
        readings.append(for_pairs[slot])
    terms += [(places[a], places[b]) for a, b in pairs]
    return _packed(edges, readings, terms, levels, whole_rows)


def _edges(column: Array) -> Array:
    """Halfway between a slot's numbers: those that were seen, the steps between them, and more steps on both sides."""
    values = np.unique(column).astype(np.float64)
    ordinary = values[(values >= 0) | (values == values.round())]  # an encoding's other values are negative fractions
    is_whole = (ordinary == ordinary.round()).all()
    step = 1.0 if is_whole or len(ordinary) < 2 else np.diff(ordinary).min()
    steps = round(np.ptp(ordinary) / step) if len(ordinary) else 0
    if steps > _MOST_STEPS or len(values) > 2 * _MOST_STEPS:
        if len(values) > _MOST_STEPS:
            values = np.unique(np.quantile(values, np.linspace(0, 1, _QUANTILES), method="nearest"))
        step = np.ptp(values) / len(values)
        steps = len(values)
    elif steps:
        grid = ordinary[0] + step * np.arange(steps)
        values = np.union1d(values, grid[np.abs(grid[:, None] - values).min(axis=1) > step / 2])

    room = min(max(steps, _ROOM), _MOST_ROOM)
    above = np.append(np.arange(1, room + 1), room * 2 ** np.arange(1, _DOUBLINGS + 1))
    below = above if len(ordinary) and ordinary[0] != 0 else np.arange(1, _ROOM + 2)
    values = np.concatenate([values[0] - step * below[::-1], values, values[-1] + step * above])
    return np.unique(((values[:-1] + values[1:]) / 2).clip(-3e38, 3e38).astype(np.float32))


def _codes_alone(counts: Array) -> Iterator[Array]:
    """The level itself, and then ever wider ranges of levels, which make near numbers alike.

    The commonest level selects nothing, and the row that is always on speaks for it. So most slots cost nothing.
    """
    levels = np.arange(len(counts))
    usual = counts.argmax()
    span = np.ptp(np.flatnonzero(counts)) + 1
    width = 1
    while width == 1 or width < span:
        yield _without((levels - usual + width // 2) // width, usual)
        width *= _RANGE_FACTOR


def _codes_for_pairs(counts: Array) -> Array:
    """Few codes, and little room beyond the levels that were seen, since a pair has a row for every two."""
    low, high = np.flatnonzero(counts)[[0, -1]]
    high += (high - low) // 2
    width = (high - low) // _PAIR_CODES + 1
    return _without(np.arange(len(counts)).clip(low, high) // width, counts.argmax())


def _without(groups: Array, usual: int) -> Array:
    """The levels' groups numbered from 0, and -1 for that of the `usual` level."""
    groups = groups - groups.min()
    return np.where(groups == groups[usual], -1, groups - (groups > groups[usual]))


def _chosen_pairs(readings: list[_Reading], levels: Array, most: int) -> list[tuple[int, int]]:
    """Slots that depend on each other in play belong together, such as two parts' entries for the same thing."""
    codes = np.array([reading.codes[own] for reading, own in zip(readings, levels, strict=True)])
    shares = (codes >= 0).mean(axis=1)
    slots = np.argsort(-shares, kind="stable")[: min(_MOST_PAIRED_SLOTS, np.count_nonzero(shares))]
    if not most or len(slots) < 2:
        return []
    joint = _joint_shares(codes[slots])
    together = joint[:, 1:, :, 1:].sum(axis=(1, 3))
    information = _mutual_information(joint).round(9)
    firsts, seconds = np.triu_indices(len(slots), 1)
    pairs: list[tuple[int, int]] = []
    rows = 0
    selected = 0.0
    for place in np.argsort(-information[firsts, seconds], kind="stable")[: 8 * most]:
        a = int(slots[firsts[place]])
        b = int(slots[seconds[place]])
        share = together[firsts[place], seconds[place]]
        size = readings[a].count * readings[b].count
        says_something_new = share > 0 and not np.array_equal(codes[a], codes[b])
        if says_something_new and rows + size <= _PAIR_ROWS and selected + share <= _PAIRS_SELECTED:
            pairs.append((a, b))
            rows += size
            selected += share
    return sorted(pairs[:most])


def _joint_shares(codes: Array) -> Array:
    """`[slots, 3, slots, 3]`: how often two slots are each at their usual level, in their lower half, or above."""
    middles = np.array([np.median(own[own >= 0]) for own in codes])
    thirds = (codes >= 0).astype(np.int8) + (codes > middles[:, None])
    hot = (thirds[:, None] == np.arange(3)[:, None]).reshape(3 * len(codes), -1).astype(np.float32)
    return (hot @ hot.T).astype(np.float64).reshape(len(codes), 3, len(codes), 3) / codes.shape[1]


def _mutual_information(joint: Array) -> Array:
    if_independent = joint.sum(axis=3, keepdims=True) * joint.sum(axis=1, keepdims=True)
    ratios = np.divide(joint, if_independent, out=np.ones_like(joint), where=joint > 0)
    return (joint * np.log(ratios)).sum(axis=(1, 3))


def _packed(
    edges: list[Array], readings: list[_Reading], terms: list[tuple[int, int]], levels: Array, whole_rows: int
) -> Slots:
    longest = max(map(len, edges))
    largest = np.finfo(np.float32).max
    codes = np.array([np.pad(reading.codes, (0, longest + 1 - len(reading.codes)), "edge") for reading in readings])
    firsts = np.cumsum([1, *(readings[a].count * readings[b].count for a, b in terms)])
    speaks = [own[levels[reading.slot]] >= 0 for own, reading in zip(codes, readings, strict=True)]
    hashes = _HASHES if whole_rows else 0
    hash_rows = max(1, whole_rows // _HASHES)
    return Slots(
        edges=np.array([np.pad(own, (0, longest - len(own)), constant_values=largest) for own in edges]),
        read_slots=np.array([reading.slot for reading in readings], np.int32),
        codes=codes.astype(np.int16),
        terms=np.array([(a, b, firsts[term], readings[b].count) for term, (a, b) in enumerate(terms)], np.int32),
        multipliers=np.random.default_rng(0).integers(2**30, size=(hashes, len(edges)), dtype=np.int32),
        hash_rows=hash_rows,
        per_player=int(firsts[-1]) + hashes * hash_rows,
        usually_selected=1 + hashes + float(sum((speaks[a] & speaks[b]).mean() for a, b in terms)),
    )
