import json
import re
import shlex
import subprocess
import sys

import pytest
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

from rl.settings.base import flatten
from rl.settings.files import read_toml
from rl.settings.games import Config
from tests.runs import ROOT, SHORT, events, metrics, same_weights, sets


def test_the_default_run_is_optimal_everywhere_and_began_far_from_it(command, tictactoe_run):
    report = json.loads(command("rl.eval", tictactoe_run, "--vs", "minimax", "--json").stdout)
    assert report["network"]["optimal_share"] == 1
    assert report["network"]["unbeatable"]
    assert report["network"]["draws"] == 200
    assert metrics(tictactoe_run)[0]["minimax/optimal_share"] < 0.7


def test_tensorboard_reads_back_every_curve_the_settings_and_the_picture(tictactoe_run):
    board, lines = EventAccumulator(str(tictactoe_run)).Reload(), metrics(tictactoe_run)
    rates = {f"{who}/{rate}_rate" for who in ("minimax", "random") for rate in ("win", "draw", "loss")}
    others = {"loss/policy", "loss/value", "selfplay/draws", "speed/simulations_per_second", "minimax/value_error"}
    assert rates | others <= set(board.Tags()["scalars"])
    for tag in board.Tags()["scalars"]:
        expected = {line["iteration"]: line[tag] for line in lines if tag in line}
        assert {point.step: point.value for point in board.Scalars(tag)} == pytest.approx(expected)
        assert len(expected) >= 10
    assert board.Scalars("minimax/optimal_share")[0].step == 0
    assert board.Images("opening_policy")[-1].encoded_image_string.startswith(b"\x89PNG")
    assert b'game = "tictactoe"' in events(tictactoe_run)["settings"][0][1].tensor.string_val[0]
    for counter in ("seconds", "cpu_seconds", "games", "simulations"):
        totals = [line[counter] for line in lines]
        assert totals == sorted(totals)
        assert totals[0] == 0 < totals[-1]


@pytest.mark.slow
def test_the_textbook_algorithm_learns_not_to_lose_with_its_search(command):
    assert command("rl.train", "alphazero").returncode == 0
    report = json.loads(command("rl.eval", "--json").stdout)
    assert report["search"]["unbeatable"]
    assert not report["control"]["unbeatable"]


def test_training_ends_with_commands_that_work(command):
    trained = command("rl.train", *SHORT, "--run-dir", "mes essais/é 1")
    assert re.search(r"optimal in [\d,]+ of 4,520 positions", trained.stdout)
    suggested = {words[2]: words[3:] for words in map(shlex.split, re.findall(r"python -m .*", trained.stdout))}
    assert "rl.play" in suggested
    assert command("rl.eval", *suggested["rl.eval"], "--sims", 2).returncode == 0


@pytest.mark.slow
def test_a_run_s_config_holds_every_setting_and_repeats_the_run(command, tmp_path):
    command("rl.train", *SHORT, "--seed", 5, "--run-dir", "first")
    written = read_toml(tmp_path / "first" / "config.toml")
    assert written.keys() == flatten(Config().model_dump()).keys()
    assert written["threads"] >= 1
    assert written["precision"] == "fp32"
    command("rl.train", "first/config.toml", "--run-dir", "again")
    command("rl.train", "first/config.toml", "--run-dir", "other", "--seed", 6)
    assert same_weights("first", "again")
    assert not same_weights("first", "other")


@pytest.mark.slow
def test_the_judge_has_no_effect_on_the_weights(command):
    command("rl.train", *SHORT, "--run-dir", "judged")
    command("rl.train", *SHORT, *sets("judge.every=0"), "--run-dir", "blind")
    assert same_weights("judged", "blind")


def test_minutes_replace_the_iterations_and_stretch_the_schedule(command):
    command("rl.train", *SHORT, *sets("iterations=1", "learn.decay_from=0"), "--minutes", 0.005, "--run-dir", "run")
    lines = metrics("run")
    assert lines[-2]["seconds"] < 0.3 <= lines[-1]["seconds"]
    assert lines[-1]["training/rate"] == pytest.approx(
        lines[1]["training/rate"] * (1 - 0.98 * lines[-2]["seconds"] / 0.3)
    )


def test_a_run_s_name_shows_its_game_overrides_and_seed(command, tmp_path):
    command("rl.train", "--game", "mnk:3,2,2", *sets("iterations=1"), "--seed", 4)
    assert [path.name for path in (tmp_path / "runs").iterdir()] == ["mnk-3-2-2_iterations=1_seed4"]


@pytest.mark.slow
@pytest.mark.parametrize("game", ["connect4:5,4", "connect4:8,7", "mnk:4,4,3", "mnk:15,15,5"])
def test_every_kind_of_board_has_a_preset_that_trains(command, game):
    tiny = sets(
        "iterations=1", "selfplay.games=8", "selfplay.moves=30", "learn.steps=1", "learn.batch=8", "judge.every=0"
    )
    assert command("rl.train", "--game", game, *tiny, *sets("net.width=8"), "--run-dir", "run").returncode == 0
    assert metrics("run")[-1]["loss/policy"] > 0


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["conect4"], "Did you mean connect4?"),
        (["missing.toml"], "cannot read missing.toml"),
        (["--game", "chess"], "unknown game 'chess'"),
        (["--game", "mnk:99,99,5"], "limit"),
        (sets("learn.rat=1"), "Did you mean learn.rate?"),
        (sets("rate=1"), "Did you mean learn.rate?"),
        (sets("learn.rate"), "KEY=VALUE"),
        (sets("learn.rate=nan"), "learn.rate = nan: should be a finite number"),
        (sets("selfplay.games=0"), "selfplay.games = 0: should be greater than or equal to 1"),
        (sets("search.algorithm=uct"), "'puct' or 'gumbel'"),
        (sets("search.proofs=false", "search.lookahead=true"), "needs search.proofs"),
        (sets("learn.replay_size=2_000_000_000"), "the limit is"),
        (sets("selfplay.games=100_000", "selfplay.simulations=100_000"), "the limit is"),
        (sets("selfplay.games=100_000", "selfplay.moves=100_000"), "the limit is"),
        (sets("net.width=8192", "net.depth=100"), "the limit is"),
        (["--minutes", "nan"], "not a number above 0"),
        (["--seed", "-1"], "not a whole number from 0"),
        (["--device", "tpu"], "device"),
        (["--resume"], "no run under runs/ with these settings"),
    ],
)
def test_a_mistake_gets_its_cause_and_status_2_and_leaves_no_run(command, tmp_path, arguments, cause):
    result = command("rl.train", *arguments)
    assert (result.returncode, result.stdout) == (2, "")
    assert cause in result.stderr
    assert not list(tmp_path.iterdir())


@pytest.mark.slow
def test_help_imports_neither_torch_nor_numba():
    script = """
import contextlib, importlib, sys
for name in "train eval analyze solve play compare export bench".split():
    with contextlib.suppress(SystemExit):
        importlib.import_module("rl." + name).main(["--help"])
sys.exit(bool({"torch", "numba"} & sys.modules.keys()))
"""
    result = subprocess.run([sys.executable, "-c", script], cwd=ROOT, capture_output=True, text=True)
    assert (result.returncode, result.stderr) == (0, "")
    assert result.stdout.count("usage: python -m rl.") == 8
