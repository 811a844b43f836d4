import pytest

from benchmarks.tuning import Training
from tests.runs import start

TINY = "selfplay.games=64 judge.every=0"


def test_a_kept_run_is_found_again_only_by_the_same_training(tmp_path):
    training = Training("minutes=1 net.width=8", "hex:5", 0, 1, tmp_path)
    assert training._replace(words="net.width=8  minutes=1").folder == training.folder
    changes = [{"words": "minutes=2 net.width=8"}, {"game": "hex:7"}, {"seed": 1}, {"threads": 2}, {}]
    assert len({training._replace(**change).folder for change in changes}) == 5


@pytest.mark.slow
def test_a_trained_run_beats_one_that_has_hardly_begun(tmp_path, tictactoe_run):
    flags = ["--games", "tictactoe", "--threads", 1, "--sims", 0, "--match", 100, "--keep", tmp_path]
    process = start("benchmarks.tuning", f"iterations=1 learn.steps=1 {TINY}", "--against", tictactoe_run, *flags)
    output, errors = process.communicate()
    assert process.returncode == 0, errors
    score = float(output.splitlines()[1].partition("%")[0])
    assert score < 35
