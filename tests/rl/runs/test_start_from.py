import shutil

import pytest
import torch

from rl import api
from rl.settings.files import read_toml
from tests.runs import ROOT, SHORT, metrics, same_weights, sets, weights


@pytest.mark.slow
def test_a_new_run_begins_with_the_weights_and_goes_on_from_them(command, tictactoe_run, tmp_path):
    done = command("rl.train", *SHORT, "--from", tictactoe_run, "--run-dir", "new")
    assert "Starting from" in done.stderr
    first = torch.load(tmp_path / "new/checkpoints/snapshot-00000000.pt", weights_only=True)["weights"]
    assert all(torch.equal(first[name], tensor) for name, tensor in weights(tictactoe_run).items())
    assert metrics("new")[0]["minimax/optimal_share"] == 1
    assert not same_weights("new", tictactoe_run)
    command("rl.train", "new/config.toml", "--run-dir", "again")
    assert same_weights("new", "again")


@pytest.mark.slow
def test_the_game_and_the_network_come_with_the_weights_whatever_the_preset_says(command, tmp_path):
    command("rl.train", *SHORT, *sets("net.kind=mlp", "net.width=24"), "--game", "connect4:4,4", "--run-dir", "old")
    snapshot = tmp_path / "old/checkpoints/snapshot-00000002.pt"
    (tmp_path / "wide.toml").write_text("[net]\nwidth = 300\n[learn]\nrate = 0.001\n", encoding="utf-8")
    assert command("rl.train", "wide.toml", *SHORT, "--from", snapshot, "--run-dir", "new").returncode == 0
    settings = read_toml("new/config.toml")
    expected = {"game": "connect4:4,4", "net.kind": "mlp", "net.width": 24, "learn.rate": 0.001}
    assert expected.items() <= settings.items()


def test_resuming_does_not_need_the_run_that_it_started_from(command, tictactoe_run, tmp_path):
    shutil.copytree(tictactoe_run, tmp_path / "old")
    api.train(settings={"iterations": 2, "selfplay.games": 16}, start_from=tmp_path / "old", run_dir="new")
    shutil.rmtree(tmp_path / "old")
    assert command("rl.train", "--resume", "--run-dir", "new", *sets("iterations=3")).returncode == 0
    assert metrics("new")[-1]["iteration"] == 3


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--game", "connect4"], "for another game: tictactoe"),
        (["connect4"], "for another game: tictactoe"),
        (sets("net.width=64"), "net.width was 128 and is now 64"),
        (sets("net.kind=resnet"), "net.kind is 'mlp'"),
        (["--from", "nowhere"], "no run or checkpoint at nowhere"),
    ],
)
def test_a_start_that_does_not_fit_is_refused_before_a_folder_is_made(command, tictactoe_run, tmp_path, flags, cause):
    refused = command("rl.train", "--from", tictactoe_run, *flags)
    assert refused.returncode == 2
    assert cause in refused.stderr
    assert not (tmp_path / "runs").exists()


@pytest.mark.slow
def test_a_start_never_runs_the_code_that_it_names(command):
    game = f"{ROOT / 'examples' / 'nim.py'}:Nim"
    command("rl.train", *SHORT, "--game", game, "--run-dir", "old")
    refused = command("rl.train", *SHORT, "--from", "old")
    assert refused.returncode == 2
    assert "--game" in refused.stderr
    assert command("rl.train", *SHORT, "--from", "old", "--game", game).returncode == 0
