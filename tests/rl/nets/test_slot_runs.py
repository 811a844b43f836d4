import numpy as np

from rl.nets.sparse.slot_layout import slot_features
from rl.settings.games import NetSettings


def two_scores(first, second):
    return np.hstack([np.eye(50, dtype=np.float32)[first], np.eye(50, dtype=np.float32)[second]])


def rows_in_common(features, one, other):
    selected = features.select(np.array([one, other]), np.zeros(2, np.int8))
    first, second = (set(rows[1 : 1 + rows[0]].tolist()) for rows in selected)
    return len(first & second)


def test_near_values_of_a_one_hot_number_share_more_rows_than_far_ones():
    seen = two_scores(*np.random.default_rng(0).integers(50, size=(2, 2000)))
    features = slot_features(seen, NetSettings(smooth=True, pairs=0))
    near, further, far = (rows_in_common(features, two_scores(9, 0), two_scores(other, 0)) for other in (10, 17, 45))
    assert near > further > far
    assert rows_in_common(features, two_scores(49, 30), two_scores(20, 0)) == 1  # only the row that is always on
