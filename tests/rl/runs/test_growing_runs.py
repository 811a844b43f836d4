from pathlib import Path

import numpy as np
import pytest

from rl.nets.evaluator import make_evaluator
from rl.nets.positions import some_states
from rl.runs.model import load_model
from rl.settings.files import read_toml
from tests.runs import SHORT, metrics, sets

SMALL = ["--game", "hex:6", "--threads", 1, *SHORT, *sets("iterations=4", "net.width=16", "net.head=8")]
SMALL += sets("learn.batch=32", "judge.positions=0", "learn.rate=1e-7")
LARGER = sets("net.width=32", "net.head=12", "net.depth=2", "selfplay.simulations=9")


def outputs(model):
    return np.column_stack(make_evaluator(model.game, model.network)(some_states(model.game, 20)))


@pytest.mark.slow
def test_a_run_goes_on_with_a_larger_network_and_more_search_and_loses_nothing(command):
    command("rl.train", *SMALL, "--run-dir", "run")
    before = load_model("run")
    result = command("rl.train", "--resume", "--run-dir", "run", *LARGER, *sets("iterations=8"))
    assert result.returncode == 0, result.stderr
    assert "net.width was 16 and is now 32" in result.stderr
    after = load_model("run")
    assert (after.iteration, after.network.head.entry.weight.shape) == (8, (12, 32))
    np.testing.assert_allclose(outputs(after), outputs(before), atol=1e-3)  # the rate is too low to change them
    assert np.array_equal(outputs(after.at_checkpoint(before.path)), outputs(before))
    lines = metrics("run")
    assert lines[5]["training/replay"] >= lines[4]["training/replay"] > 0
    assert "ladder/elo" in lines[8]
    assert lines[8]["simulations"] > 2.5 * lines[4]["simulations"]


@pytest.mark.slow
def test_a_new_run_can_begin_with_a_larger_copy_of_a_network(command):
    command("rl.train", *SMALL, "--run-dir", "old")
    assert command("rl.train", *SMALL, *LARGER, "--from", "old", "--run-dir", "new").returncode == 0
    first = load_model("new/checkpoints/snapshot-00000000.pt")
    assert first.config.net.width == 32
    np.testing.assert_allclose(outputs(first), outputs(load_model("old")), atol=1e-5)


def test_only_a_run_that_is_named_grows(command):
    command("rl.train", *SHORT, "--run-dir", "runs/small")
    refused = command("rl.train", *SHORT, *sets("net.width=200", "iterations=9"), "--resume")
    assert "there is no run under" in refused.stderr
    assert read_toml(Path("runs/small/config.toml"))["net.width"] == 128


def test_naming_a_run_s_own_preset_resumes_it_although_the_preset_now_says_otherwise(command):
    command("rl.train", *SHORT, *sets("learn.rate=0.0123"), "--run-dir", "run")
    assert command("rl.train", "tictactoe", "--resume", "--run-dir", "run", *sets("iterations=9")).returncode == 0
    assert read_toml(Path("run/config.toml"))["learn.rate"] == 0.0123
