"""What a run says when it ends."""

import re

import numpy as np
import pytest

from envs.registry import make_game
from rl import api
from rl.exact.choice import exact_solver
from rl.learn import phase_times as clock
from rl.players.fixed_opponents import minimax_player
from rl.players.player import random_player
from rl.runs import advice, match_size
from rl.runs.best_change import best_change
from rl.runs.job_parts import choose_parts, control_match
from rl.runs.next_match import Cost, suggested_match
from rl.settings.games import Config
from tests.chance_games import game_of
from tests.own_games import Kalah
from tests.runs import ROOT, SHORT, metrics, sets


class Toss:
    """Take 1 point, or toss a coin for 0 or 10."""

    num_actions = 2
    num_players = 1
    score_range = (0, 10)

    def initial(self):
        return "choose"

    def chances(self, state):
        return [(0, 0.5), (1, 0.5)] if state == "toss" else None

    def legal(self, state):
        return [0, 1]

    def step(self, state, move):
        return [1, "toss"][move] if state == "choose" else [0, 10][move]

    def outcome(self, state):
        return None if isinstance(state, str) else state

    def observe(self, state):
        return [state == "choose"]


class Tennis:
    """The players take turns, and nobody ever wins."""

    num_actions = 2

    def initial(self):
        return 0

    def to_play(self, state):
        return state

    def legal(self, state):
        return [0, 1]

    def step(self, state, move):
        return 1 - state

    def outcome(self, state):
        return None

    def observe(self, state):
        return [state]


class ShortTennis(Tennis):
    max_moves = 4


def test_an_optimal_run_of_a_game_with_dice_gets_no_advice(capsys, tmp_path):
    settings = {"iterations": 8, "threads": 1, "selfplay.games": 32, "learn.steps": 8}
    api.train(Toss, settings=settings, run_dir=tmp_path)
    summary = capsys.readouterr().err
    assert "scores 5 on average, where best play scores 5" in summary
    assert "To get further" not in summary


@pytest.mark.parametrize("judged", [{}, {"minimax/given_away": 0.001}, {"minimax/mistake_rate": 0}])
def test_only_an_exact_judge_ends_the_advice(judged):
    assert not advice.has_nothing_to_gain(judged)


def test_a_solitaire_is_offered_no_opponent():
    assert "--vs" not in suggested_match(game_of("box"), None, Cost(Config(), 1e6))


def test_a_random_game_that_never_ends_is_measured_up_to_the_safety_limit():
    game = make_game(Tennis)
    assert match_size._random_length(game) == game.max_moves


def test_a_run_says_how_many_games_ended_at_max_moves(capsys, tmp_path):
    settings = {"iterations": 2, "threads": 1, "selfplay.games": 8, "selfplay.stop_when_decided": False}
    api.train(ShortTennis, settings=settings | {"judge.every": 0, "learn.steps": 1}, run_dir=tmp_path)
    last = metrics(tmp_path)[-1]
    assert last["selfplay/out_of_moves"] == 1
    assert f"{last['games']:,} of them ended at the limit of 4 moves" in capsys.readouterr().err


def test_a_run_that_has_learned_nothing_says_so(command):
    printed = command("rl.train", *SHORT, *sets("learn.rate=1e-12", "iterations=1")).stdout
    assert "it scores 50% in" in printed and "Nothing has been learned yet" in printed
    shares = re.search(r"Time: rules (\d+)%, network (\d+)%, search (\d+)%, learning (\d+)%", printed).groups()
    assert sum(map(int, shares)) == pytest.approx(100, abs=2)


@pytest.mark.parametrize("spec", ["tictactoe", f"{ROOT}/examples/shut_the_box.py:ShutTheBox(tiles=7)"])
def test_best_play_has_learned_more_than_random_play_and_not_the_reverse(spec):
    game = make_game(spec)
    best, random = minimax_player(exact_solver(game)), random_player(game)
    control = control_match(game, game.facts)
    assert [control.play(*pair, np.inf)[1] for pair in ((best, random), (random, best))] == [True, False]


def test_slow_python_rules_are_told_to_compile():
    seconds = {"rules": 7, "network": 1, "search": 1, "learning": 1}
    config = Config(threads=256, judge={"every": 0})

    def advised(spec):
        could_compile = choose_parts(make_game(spec), config, network=None).could_compile
        return best_change(config, seconds, 2, could_compile)

    assert "compiled = True" in advised(Kalah)
    assert "--minutes 8" in advised("othello")


@pytest.mark.parametrize(
    ("rollout", "flags"),
    [(1e-6, "mcts:1000"), (1e-4, "mcts:200 --games 40"), (1.0, "random --games 20 --sims 20")],
)
def test_slower_rules_are_offered_a_smaller_match(monkeypatch, rollout, flags):
    monkeypatch.setattr(match_size, "_rollout_seconds", lambda game, is_compiled: rollout)
    monkeypatch.setattr(match_size, "_random_length", lambda game: 60)
    assert " ".join(suggested_match(make_game("othello"), None, Cost(Config(), 1e6))) == f"--vs {flags}"


@pytest.mark.parametrize(
    ("pace", "solved", "flags"),
    [(1e6, 0, ""), (1e6, 10**5, " --sims 50"), (1e4, 0, " --games 100 --sims 20"), (100, 0, " --games 100 --sims 0")],
)
def test_a_game_with_dice_is_offered_a_search_that_it_can_afford(monkeypatch, pace, solved, flags):
    monkeypatch.setattr(match_size, "_random_length", lambda game: 100)
    config = Config(selfplay={"chance_events": 6})
    assert " ".join(suggested_match(game_of("pig"), None, Cost(config, pace, solved))) == f"--vs minimax{flags}"


def test_a_phase_inside_another_stops_that_ones_count(monkeypatch):
    monkeypatch.setattr(clock, "perf_counter", iter([10, 11, 15, 17]).__next__)
    watch = clock.Clock()
    watch.timed("outer", watch.timed("inner", lambda: None))()
    assert watch.take() == {"outer": 3, "inner": 4}


@pytest.mark.parametrize(("minutes", "advice"), [(5, "a smaller network"), (480, "train for longer")])
def test_a_wide_network_is_blamed_only_in_a_short_run(minutes, advice):
    config = Config(threads=1, net={"width": 512})
    assert advice in best_change(config, {"rules": 1, "network": 9, "search": 1, "learning": 1}, minutes, False)
