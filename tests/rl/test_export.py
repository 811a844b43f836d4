import io
import json
import subprocess
import sys
import threading

import numpy as np
import onnxruntime
import pytest
import torch
from torch import nn

from rl import api
from rl.console import messages, progress
from rl.exporters import export_model
from rl.nets.evaluator import make_evaluator
from rl.runs.model import load_model
from tests.own_games import Wythoff
from tests.plain_games import random_states
from tests.runs import ROOT
from tests.untrained import BOX, untrained

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("brief_checks", "one_onnx_registry")]

TINY = {"iterations": 2, "selfplay.games": 16, "selfplay.moves": 8, "learn.steps": 4, "judge.every": 0}


def assert_matches(file, trained):
    """Against what the search itself sees, which for the built-in networks is not the code that was exported."""
    session, game = onnxruntime.InferenceSession(file), trained.game
    states = random_states(game, 100, seed=1)
    states = states[~game.is_over(states)]
    for batch in (states[-1:], states[100:102], states):
        inputs = {"observation": np.float32(game.observe(batch)), "to_play": np.float32(game.to_play(batch))}
        expected = make_evaluator(game, trained.network)(batch)
        for got, wanted in zip(session.run(["logits", "value"], inputs), expected, strict=True):
            assert got.shape == wanted.shape and np.abs(got - wanted).max() < 1e-4


def assert_follows_the_manual(file):
    """The inputs, outputs and metadata of tic-tac-toe, written out as a user's program would."""
    session = onnxruntime.InferenceSession(file)
    board = np.array([[1, 1, 0], [2, 2, 0], [0, 0, 0]])
    inputs = {"observation": np.float32([[board == 1, board == 2]]), "to_play": np.float32([0])}
    logits, value = session.run(["logits", "value"], inputs)
    assert np.where(board.ravel() == 0, logits[0], -np.inf).argmax() == 2 and value[0] > 0.5
    described = {"nought_format": "1", "game": "tictactoe", "lookahead": "0", "k": "3", "gravity": "0"}
    assert session.get_modelmeta().custom_metadata_map.items() >= described.items()


def play_alone(file, typed):
    """Run the example where neither Nought nor torch can be imported."""
    hidden = "import sys, runpy; sys.modules.update(rl=None, envs=None, torch=None); del sys.argv[0]; "
    words = [sys.executable, "-c", hidden + "runpy.run_path(sys.argv[0], run_name='__main__')"]
    return subprocess.check_output([*words, ROOT / "examples/play_onnx.py", file], input=typed, text=True)


def test_the_mlp_matches_and_plays_with_onnxruntime_alone(command, tictactoe_run):
    result = command("rl.export", tictactoe_run, "--out", "player.onnx")
    assert result.returncode == 0 and "observation [batch, 2, 3, 3]" in result.stdout and not result.stderr
    assert_matches("player.onnx", load_model(tictactoe_run))
    assert_follows_the_manual("player.onnx")
    assert play_alone("player.onnx", "\n".join("123456789" * 4)).endswith(("The network wins.\n", "A draw.\n"))


def test_the_line_network_matches_and_warns_of_its_lookahead(command, connect4_run):
    assert "look-ahead" in command("rl.export", connect4_run, "--out", "player.onnx").stderr
    assert_matches("player.onnx", load_model(connect4_run))
    assert play_alone("player.onnx", "\n".join("1234567" * 21)).endswith("The network wins.\n")


@pytest.mark.parametrize(
    ("game", "net"), [("mnk:4,3,3", "resnet"), (Wythoff, "one-hot"), ("tictactoe", f"{ROOT}/examples/my_net.py:Net")]
)
def test_every_other_network_matches(tmp_path, game, net):
    run = api.train(game, net=net, settings=TINY | {"net.width": 8}, run_dir=tmp_path)
    file = api.export(run=run, out=tmp_path / "player.onnx", game=game, net=net)
    assert file.samefile(tmp_path / "player.onnx")
    assert_matches(file, load_model(run, game, net))
    assert str(ROOT).encode() not in file.read_bytes()


def test_a_solitaire_with_dice_matches_its_recorded_games(tmp_path):
    export_model(untrained(BOX), tmp_path / "player.onnx", tmp_path / "games.json")
    session = onnxruntime.InferenceSession(tmp_path / "player.onnx")
    facts = session.get_modelmeta().custom_metadata_map
    assert [float(facts[key]) for key in ("players", "score_low", "score_high")] == [1, 0, 21]
    roll, seen, *_, end = json.loads((tmp_path / "games.json").read_bytes())["games"][0]["positions"]
    assert roll["events"] == list(range(1, 12)) and end["outcome"] in range(22)
    inputs = {"observation": np.float32([seen["observation"]]), "to_play": np.float32([seen["to_play"]])}
    logits, value = session.run(["logits", "value"], inputs)
    assert [*logits[0, seen["legal"]], *value] == pytest.approx([*seen["logits"], seen["value"]], abs=1e-4)


@pytest.mark.parametrize(("name", "outputs"), [("Coins", 3), ("OneCardPoker(players=3)", 2)])
def test_several_players_and_hidden_cards_match_their_recorded_games(tmp_path, name, outputs):
    """With several players there is a value for each seat, but not where each knows only its own view."""
    model = untrained(f"{ROOT}/tests/tabletop.py:{name}", net_kind="state", net_whole_rows=64)
    export_model(model, tmp_path / "player.onnx", tmp_path / "games.json")
    session = onnxruntime.InferenceSession(tmp_path / "player.onnx")
    facts = session.get_modelmeta().custom_metadata_map
    assert facts["players"] == "3" and ("hidden" in facts) == ("encoding" in facts) == (outputs == 2)
    names = [output.name for output in session.get_outputs()]
    assert names == ["logits", "value", "values"][:outputs]
    *_, seen, end = json.loads((tmp_path / "games.json").read_bytes())["games"][0]["positions"]
    assert len(end["outcome"]) == 3
    inputs = {"observation": np.float32([seen["observation"]]), "to_play": np.float32([seen["to_play"]])}
    for name, output in zip(names, session.run(names, inputs), strict=True):
        assert output[0].tolist() == pytest.approx(seen[name], abs=1e-4)


def test_a_network_that_cannot_be_exported_is_refused_and_nothing_is_written(tmp_path):
    class Branching(nn.Linear):
        def __init__(self, observation_shape, num_actions):
            super().__init__(18, num_actions)

        def forward(self, observation):
            logits = super().forward(observation.flatten(1))
            return logits, logits[:, 0] if observation.min() >= 0 else logits[:, 1]

    run = api.train(net=Branching, settings=TINY, run_dir=tmp_path)
    with pytest.raises(api.UserError, match="cannot export the network .*Branching"):
        api.export(run, tmp_path / "player.onnx", net=Branching)
    assert not list(tmp_path.glob("player*"))


def test_a_missing_folder_or_extra_is_named(command, monkeypatch, tictactoe_run):
    assert "there is no folder" in command("rl.export", tictactoe_run, "--out", "nowhere/player.onnx").stderr
    monkeypatch.setitem(sys.modules, "onnxscript", None)
    assert 'pip install -e ".[onnx]"' in command("rl.export", tictactoe_run, "--out", "player.onnx").stderr


def test_a_slow_export_shows_signs_of_life_though_torch_is_kept_quiet(command, monkeypatch, tictactoe_run):
    said = threading.Event()

    def slow_export(*arguments, **options):
        assert said.wait(timeout=60)
        raise torch.onnx.OnnxExporterError("slow")

    def say(message, *stream):
        if isinstance(sys.stderr, io.StringIO):
            messages.say(f"quietened: {message}", *stream)
            said.set()

    monkeypatch.setattr(progress, "LOG_SECONDS", 0.01)
    monkeypatch.setattr(progress, "say", say)
    monkeypatch.setattr(torch.onnx, "export", slow_export)
    assert "quietened: Exporting..." in command("rl.export", tictactoe_run, "--out", "player.onnx").stderr
