import numpy as np
import pytest
import torch

from envs.encoding.parts import ABSENT
from rl.nets.sparse.slot_layout import slot_features
from rl.nets.sparse.slots import stored_slots
from rl.settings.games import NetSettings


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
    selected = features.select(np.array(seen, np.float32), np.zeros(len(seen), np.int8))
    return [own[1 : own[0] + 1].tolist() for own in selected]


def test_the_kernel_selects_what_torch_does():
    features = slot_features(observations(500, 12), NetSettings(pairs=8, whole_rows=64))
    seen = np.vstack([observations(50, 12), observations(50, 1000)])
    rows, on = features.select_in_torch(torch.from_numpy(seen), torch.zeros(len(seen)), None)
    assert rows_of(features, seen) == [own[wanted > 0].tolist() for own, wanted in zip(rows, on, strict=True)]
    assert max(map(max, rows_of(features, seen))) < features.per_player


@pytest.mark.parametrize("smooth", [False, True])
def test_numbers_up_to_twice_the_highest_seen_are_told_apart(smooth):
    features = slot_features(np.array([[0], [0], [1], [3], [10]], np.float32), NetSettings(smooth=smooth))
    assert len(set(map(tuple, rows_of(features, np.arange(21)[:, None])))) == 21


def test_near_numbers_share_more_rows_than_far_ones():
    features = slot_features(np.arange(40, dtype=np.float32)[:, None], NetSettings())
    rows = list(map(set, rows_of(features, np.arange(40)[:, None])))

    def differing(distance):
        return np.mean([len(rows[number] ^ rows[number + distance]) for number in range(40 - distance)])

    assert differing(1) < differing(3) < differing(12)


def test_the_two_numbers_that_go_together_get_the_only_pair_and_the_only_difference():
    features = slot_features(observations(500, 12), NetSettings(pairs=1))
    of_two = features.terms[features.terms[:, 1] > 0]
    assert features.read_slots[of_two[:, :2]].tolist() == [[0, 5], [0, 5]]
    low, high, further = rows_of(features, [[2, 0, 0, 0, 0, 3], [9, 0, 0, 0, 0, 10], [9, 0, 0, 0, 0, 11]])
    assert low[-1] == high[-1] != further[-1]


def test_an_encodings_marks_are_told_from_each_other_and_from_numbers():
    features = slot_features(
        np.array([[ABSENT], [ABSENT - 2], [1], [2], [3], [4]], np.float32), NetSettings(smooth=True)
    )
    marks_and_numbers = [*(ABSENT - np.arange(6)), *range(-1, 9)]
    assert len(set(map(tuple, rows_of(features, np.array(marks_and_numbers)[:, None])))) == 16


@pytest.mark.parametrize("name", ["read_slots", "terms", "codes", "hash_rows"])
def test_stored_features_that_reach_outside_their_table_are_refused(name):
    arrays = slot_features(observations(100, 5), NetSettings(whole_rows=16)).stored()
    stored_slots(arrays, 6)
    with pytest.raises((ValueError, IndexError)):
        stored_slots(arrays | {name: arrays[name] + 10_000}, 6)
