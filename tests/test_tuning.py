import pytest

from benchmarks.tuning import Training, points


def test_a_kept_run_is_found_again_only_by_the_same_training(tmp_path):
    training = Training("minutes=1 net.width=8", "hex:5", 0, 1, tmp_path)
    assert training._replace(words="net.width=8  minutes=1").folder == training.folder
    changes = [{"words": "minutes=2 net.width=8"}, {"game": "hex:7"}, {"seed": 1}, {"threads": 2}, {}]
    assert len({training._replace(**change).folder for change in changes}) == 5


@pytest.mark.slow
def test_the_points_are_the_contender_s(tictactoe_run):
    untrained = tictactoe_run / "checkpoints" / "snapshot-00000000.pt"
    assert points(untrained, tictactoe_run, "tictactoe", 0, 100, 0).mean() < 0.35
    assert points(tictactoe_run, tictactoe_run, "tictactoe", 0, 100, 0).mean() == 0.5
