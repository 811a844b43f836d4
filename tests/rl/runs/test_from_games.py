import json
import shutil
import signal
from pathlib import Path

import pytest

from rl import api
from rl.learn import imitation
from rl.learn.learner import Learner
from rl.settings.files import read_toml
from tests.runs import ROOT, SHORT, assert_same_run, metrics, sets

NO_JUDGE = sets("judge.every=0")


@pytest.fixture(scope="module")
def perfect_games(tictactoe_run, tmp_path_factory):
    return api.export(tictactoe_run, tmp_path_factory.mktemp("games") / "perfect.jsonl", games=1000)


@pytest.mark.slow
def test_a_perfect_players_games_teach_what_two_iterations_of_self_play_do_not(perfect_games, tmp_path):
    settings = {"iterations": 2, "selfplay.games": 16}
    plain = api.train(settings=settings, run_dir=tmp_path / "plain")
    taught = api.train(settings=settings, run_dir=tmp_path / "taught", from_games=perfect_games)
    assert metrics(plain)[-1]["minimax/optimal_share"] < 0.8 < 0.9 < metrics(taught)[-1]["minimax/optimal_share"]


@pytest.mark.slow
def test_the_run_says_that_it_began_with_games_wherever_it_is_shown(command):
    Path("club.txt").write_text("1 4 2 5 3\n5 1\n", encoding="utf-8")
    done = command("rl.train", *SHORT, "--from-games", "club.txt", "--run-dir", "run")
    assert "Starting from the games in club.txt: 2 games, 7 positions." in done.stderr
    assert read_toml("run/config.toml")["from_games"] == "club.txt"
    assert "games in club.txt" in done.stdout
    assert "games in club.txt" in command("rl.eval", "run", "--games", 2).stdout
    assert json.loads(command("rl.eval", "run", "--games", 2, "--json").stdout)["from_games"] == "club.txt"
    assert "games in club.txt" in command("rl.compare", "run").stdout


@pytest.mark.slow
@pytest.mark.parametrize("stop_at", [3, 12, 26], ids=["first-iteration", "second-iteration", "after-the-games"])
def test_it_resumes_exactly_without_the_file(command, perfect_games, monkeypatch, stop_at):
    shutil.copy(perfect_games, "games.jsonl")
    flags = [*SHORT, *NO_JUDGE, *sets("learn.batch=64"), "--from-games", "games.jsonl"]
    command("rl.train", *flags, "--run-dir", "unbroken")
    learn = Learner.learn
    calls = iter(range(-2, 1000))  # warming up takes two

    def interrupted(*arguments):
        if next(calls) == stop_at:
            signal.raise_signal(signal.SIGINT)
        return learn(*arguments)

    monkeypatch.setattr(Learner, "learn", interrupted)
    assert command("rl.train", *flags, "--run-dir", "runs/run").returncode == 130
    Path("games.jsonl").unlink()
    resume = [*flags, "--resume"] if stop_at == 3 else ["--resume", "--run-dir", "runs/run"]
    assert command("rl.train", *resume).returncode == 0
    assert_same_run("runs/run", "unbroken")


def test_the_second_half_of_the_budget_is_self_plays_alone(command, perfect_games, monkeypatch):
    iterations = []
    rate = imitation.learning_rate
    monkeypatch.setattr(imitation, "learning_rate", lambda *given: iterations.append(given[1] * 8) or rate(*given))
    command("rl.train", *SHORT, *NO_JUDGE, *sets("learn.batch=8"), "--from-games", perfect_games)
    assert iterations == [0, 1, 2, 3]


@pytest.mark.slow
def test_the_game_is_the_files_unless_another_is_named(command, connect4_run):
    api.export(connect4_run, "games.jsonl", games=4)
    flags = [*SHORT, *NO_JUDGE, *sets("iterations=1", "learn.batch=64", "threads=1"), "--from-games", "games.jsonl"]
    refused = command("rl.train", *flags, "--game", "tictactoe")
    assert refused.returncode == 2
    assert "games.jsonl, line 1: this is a game of connect4, not of tictactoe" in refused.stderr
    assert not Path("runs").exists()
    command("rl.train", *flags, "--run-dir", "run")
    assert read_toml("run/config.toml")["game"] == "connect4"


@pytest.mark.slow
def test_a_class_must_be_named_again_and_have_the_same_rules(command):
    source = (ROOT / "examples" / "nim.py").read_text(encoding="utf-8")
    Path("nim.py").write_text(source, encoding="utf-8")
    Path("misere.py").write_text(source.replace("1 if state[1] else -1", "-1 if state[1] else 1"), encoding="utf-8")
    command("rl.train", *SHORT, *NO_JUDGE, "--game", "nim.py:Nim", "--run-dir", "run")
    command("rl.export", "run", "--game", "nim.py:Nim", "--out", "games.jsonl", "--games", 5)
    assert "--game" in command("rl.train", "--from-games", "games.jsonl").stderr
    refused = command("rl.train", "--from-games", "games.jsonl", "--game", "misere.py:Nim")
    assert refused.returncode == 2
    assert "line 1: this game was played by other rules" in refused.stderr
    Path("seen.py").write_text(source.replace("state[0] == n", "state[0] >= n"), encoding="utf-8")
    other_inputs = command("rl.train", *SHORT, *NO_JUDGE, "--from-games", "games.jsonl", "--game", "seen.py:Nim")
    assert other_inputs.returncode == 0
