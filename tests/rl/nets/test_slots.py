import numpy as np
import pytest
import torch

from rl.nets.sparse.slot_layout import slot_features
from rl.nets.sparse.slots import stored_slots


def observations(count, most):
    """A counter, a signed number, a measure, a flag, a constant, and a number that follows the counter."""
    random = np.random.default_rng(0)
    counter = random.integers(most, size=count)
    columns = [
        counter,
        random.integers(-most, most, count),
        random.normal(size=count) * most,
        random.random(count) < 0.3,
    ]
    return np.column_stack([*columns, np.zeros(count), counter + random.integers(2, size=count)]).astype(np.float32)


def rows_of(features, seen):
    selected = features.select(np.array(seen, np.float32), np.zeros(len(seen), np.int8), np.empty((0, 0)))
    return [own[1 : own[0] + 1].tolist() for own in selected]


def test_the_kernel_selects_what_torch_does():
    features = slot_features(observations(500, 12), 8, whole_rows=64)
    seen = np.vstack([observations(50, 12), observations(50, 1000)])
    rows, on = features.select_in_torch(torch.from_numpy(seen), torch.zeros(len(seen)), None)
    assert rows_of(features, seen) == [own[wanted > 0].tolist() for own, wanted in zip(rows, on, strict=True)]
    assert max(map(max, rows_of(features, seen))) < features.per_player


def test_numbers_up_to_twice_the_highest_seen_are_told_apart():
    features = slot_features(np.array([[0], [0], [3], [10]], np.float32), 0, 0)
    assert len(set(map(tuple, rows_of(features, np.arange(21)[:, None])))) == 21


def test_near_numbers_share_more_rows_than_far_ones():
    features = slot_features(np.arange(40, dtype=np.float32)[:, None], 0, 0)
    rows = list(map(set, rows_of(features, np.arange(40)[:, None])))

    def differing(distance):
        return np.mean([len(rows[number] ^ rows[number + distance]) for number in range(40 - distance)])

    assert differing(1) < differing(3) < differing(12)


def test_the_first_pair_is_the_two_numbers_that_go_together():
    features = slot_features(observations(500, 12), 1, 0)
    assert features.read_slots[features.terms[-1, :2]].tolist() == [0, 5]


@pytest.mark.parametrize("name", ["read_slots", "terms", "codes", "hash_rows"])
def test_stored_features_that_reach_outside_their_table_are_refused(name):
    arrays = slot_features(observations(100, 5), 4, 16).stored()
    stored_slots(arrays, 6)
    with pytest.raises((ValueError, IndexError)):
        stored_slots(arrays | {name: arrays[name] + 10_000}, 6)
