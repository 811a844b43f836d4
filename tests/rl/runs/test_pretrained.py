import io
import json

import numpy as np
import pytest

from benchmarks.ship import ship
from rl import api
from rl.nets.evaluator import make_evaluator
from rl.runs.model import load_model
from rl.store.pretrained import shipped
from tests.runs import SHORT, metrics, same_weights, sets
from tests.toys import random_positions

NAME, OTHELLO = "pretrained:connect4", "pretrained:othello"


@pytest.mark.parametrize("name", [NAME, OTHELLO])
def test_it_fits_in_8_mb_and_says_how_it_was_made(name):
    folder = shipped()[name]
    assert sum(path.stat().st_size for path in folder.rglob("*") if path.is_file()) <= 8_000_000
    curve = metrics(folder)
    assert curve[0]["iteration"] == 0
    assert curve[-1]["minimax/mistake_rate"] < curve[0]["minimax/mistake_rate"] / 2


@pytest.mark.parametrize("sims", [0, 600])
def test_it_opens_in_the_centre_which_alone_wins(command, sims):
    found = json.loads(command("rl.analyze", NAME, "--sims", sims, "--json").stdout)
    assert found["move"] == 4
    assert found["value"] > 0


def test_alone_it_errs_in_about_16_of_1000_hard_openings_as_the_manual_says(shared_data):
    report = api.evaluate(NAME, positions=shared_data / "connect4" / "Test_L1_R3.moves", sims=0)
    assert report["positions"]["mean"]["network"]["mistake_rate"] == pytest.approx(0.016, abs=0.0025)


@pytest.mark.slow
def test_othellos_beats_a_search_of_many_rollouts_with_few_simulations():
    assert api.evaluate(OTHELLO, vs="mcts:100", games=10, sims=20)["search"]["wins"] >= 8


def test_it_is_an_opponent_and_a_run_to_compare(command, connect4_run):
    report = json.loads(command("rl.eval", connect4_run, "--vs", NAME, "--games", 10, "--sims", 8, "--json").stdout)
    assert report["search"]["losses"] >= 8
    compared = command("rl.compare", NAME, connect4_run)
    assert compared.returncode == 0
    assert "passing over" not in compared.stderr


def test_play_offers_it_where_it_fits_and_plays_it(command, monkeypatch):
    assert NAME in command("rl.play").stderr
    assert NAME in command("rl.play", "--game", "connect4").stderr
    assert NAME not in command("rl.play", "--game", "tictactoe").stderr
    monkeypatch.setattr("sys.stdin", io.StringIO("q\n"))
    played = command("rl.play", " Pretrained:Connect4", "--side", "second", "--sims", 8)
    assert played.returncode == 0
    assert "X" in played.stdout


@pytest.mark.slow
def test_a_new_run_starts_from_it(command):
    short = [*SHORT, *sets("iterations=1", "judge.every=0", "learn.batch=64", "learn.rate=1e-6")]
    assert command("rl.train", "--from", NAME, *short, "--run-dir", "new").returncode == 0
    assert api.load_player("new", sims=0).analyze("44").value == pytest.approx(
        api.load_player(NAME, sims=0).analyze("44").value, abs=0.02
    )


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["rl.eval", "pretrained:conect4"], f"Did you mean {NAME}?"),
        (["rl.analyze", "pretrained:../configs"], f"Nought comes with: {NAME}, {OTHELLO}"),
        (["rl.analyze", NAME, "--game", "tictactoe"], "for another game"),
        (["rl.train", "--resume", "--run-dir", NAME], f"--from {NAME}"),
    ],
)
def test_mistakes_are_named(command, arguments, cause):
    refused = command(*arguments)
    assert refused.returncode == 2
    assert cause in refused.stderr


def test_shipping_keeps_the_play_and_the_last_point_of_the_curve(connect4_run, tmp_path):
    ship(connect4_run, tmp_path / "small")
    assert metrics(tmp_path / "small")[-1] == metrics(connect4_run)[-1]
    assert not same_weights(tmp_path / "small", connect4_run)
    whole, small = (api.load_player(run, sims=0).analyze("4453") for run in (connect4_run, tmp_path / "small"))
    assert small.policy == pytest.approx(whole.policy, abs=1e-3)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["connect4", "othello"])
def test_the_network_alone_is_exact_and_a_search_s_values_are_within_a_thousandth(name):
    model = load_model(f"pretrained:{name}")
    states = random_positions(model.game, 500, model.game.max_moves - 6)
    exact = make_evaluator(model.game, model.network)(states)
    alone, searching = (model.player(simulations).searcher.cache.evaluate(states) for simulations in (0, 10))
    assert all(map(np.array_equal, alone, exact))
    assert 0 < np.abs(searching[1] - exact[1]).max() < 0.001
