"""Which slots of `Slots` are read together. Random play shows which depend on each other."""

from collections.abc import Sequence

import numpy as np

from envs.arrays import Array
from rl.nets.sparse.slot_levels import Levels

_MOST_SLOTS = 384
_MOST_ROWS = 2**15
_MOST_SELECTED = 64
"""The most rows that pairs add to the table, and to an average position's sum."""

_MOST_DIFFERENCES = 48
_LEAST_TOGETHER = 50
_LEAST_AGREEMENT = 0.6
_LEAST_VARIANCE = 0.3


def dependent_pairs(codes: Array, most: int) -> list[tuple[int, int]]:
    """Those with the highest mutual information, within the limits. `codes` is `[slots, positions]`."""
    shares = (codes >= 0).mean(axis=1)
    slots = np.argsort(-shares, kind="stable")[: min(_MOST_SLOTS, np.count_nonzero(shares))]
    if not most or len(slots) < 2:
        return []
    joint = _joint_shares(codes[slots])
    together = joint[:, 1:, :, 1:].sum(axis=(1, 3))
    information = _mutual_information(joint).round(9)
    counts = codes.max(axis=1) + 1
    firsts, seconds = np.triu_indices(len(slots), 1)
    pairs: list[tuple[int, int]] = []
    rows = 0
    selected = 0.0
    for place in np.argsort(-information[firsts, seconds], kind="stable")[: 8 * most]:
        a = int(slots[firsts[place]])
        b = int(slots[seconds[place]])
        share = together[firsts[place], seconds[place]]
        size = counts[a] * counts[b]
        says_something_new = share > 0 and not np.array_equal(codes[a], codes[b])
        if says_something_new and rows + size <= _MOST_ROWS and selected + share <= _MOST_SELECTED:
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


def numbers_that_move_together(levels: Sequence[Levels]) -> list[tuple[int, int]]:
    """Their difference means something: how far a piece has come this turn, or how far ahead a player is."""
    slots = [slot for slot, own in enumerate(levels) if len(own.numbers) > 2][:_MOST_SLOTS]
    if len(slots) < 2:
        return []
    codes = np.array([levels[slot].for_a_difference()[levels[slot].seen] for slot in slots], np.float64)
    is_there = (codes >= 0).astype(np.float64)
    numbers = codes * is_there

    # Entry [a, b] of each of these is over the positions in which both slots hold a number.
    counts = np.maximum(is_there @ is_there.T, 1)
    means = numbers @ is_there.T / counts
    variances = numbers**2 @ is_there.T / counts - means**2
    covariances = numbers @ numbers.T / counts - means * means.T
    agreement = covariances / np.maximum((variances + variances.T) / 2, _LEAST_VARIANCE)

    is_shown = (counts >= _LEAST_TOGETHER) & (np.minimum(variances, variances.T) > _LEAST_VARIANCE)
    firsts, seconds = np.nonzero(np.triu(is_shown & (agreement > _LEAST_AGREEMENT), 1))
    best = np.argsort(-agreement[firsts, seconds], kind="stable")[:_MOST_DIFFERENCES]
    return sorted((slots[firsts[place]], slots[seconds[place]]) for place in best)
