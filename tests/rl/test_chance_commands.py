"""Evaluating, analysing and playing games with chance, scores or one player."""

import io
import json
import re
import sys
from pathlib import Path

import pytest

from envs.errors import UserError
from envs.notation import notation_for
from envs.notation.positions import parse_moves, parse_position
from envs.registry import make_game
from rl import api

EXAMPLES = Path(__file__).parents[2] / "examples"
PIG = f"{EXAMPLES}/pig.py:Pig(goal=2)"
"""Any face but a 1 wins at once, so the first player wins 5/6 + 1/36 of the rest: 6 games in 7."""


class Bet:
    """See a twelve-sided die, and then take it or a sure 5. That is worth (5 x 5 + 6 + ... + 12) / 12."""

    num_players, score_range, all_moves = 1, (0, 12), ["take", "five"]

    def initial(self):
        return (0, None)

    def chances(self, state):
        return None if state[0] else [(face, 1 / 12) for face in range(12)]

    def legal(self, state):
        return self.all_moves

    def step(self, state, move):
        return (state[0], state[0] if move == "take" else 5) if state[0] else (move + 1, None)

    def outcome(self, state):
        return state[1]

    def observe(self, state):
        return [state[0] == face for face in range(13)]


BET, BEST_BET = f"{__file__}:Bet", 88 / 12


def trained(game, folder):
    settings = {"iterations": 8, "threads": 1, "selfplay.games": 64, "judge.every": 0, "judge.simulations": 20}
    return [api.train(game, settings=settings, run_dir=folder.mktemp("runs") / "run"), "--game", game]


@pytest.fixture(scope="module")
def pig(tmp_path_factory):
    return trained(PIG, tmp_path_factory)


@pytest.fixture(scope="module")
def bet(tmp_path_factory):
    return trained(BET, tmp_path_factory)


def test_events_are_written_like_moves_and_may_pass_the_last_action():
    pig, bet = make_game(PIG), make_game(BET)
    assert parse_moves(pig, "1,1,1,6") == parse_moves(pig, "1116") == parse_moves(pig, "roll 1 roll 6") == [0, 0, 0, 5]
    assert parse_position(bet, notation_for(bet).by_number([11])).moves == (11,)
    with pytest.raises(UserError, match="chance moves here, and gives 1, 2, 3, 4, 5 or 6, not 7"):
        parse_position(pig, "1,7")
    with pytest.raises(UserError, match="already over: the score is 12"):
        parse_position(bet, "12,take")


def test_solve_gives_expected_results_in_the_games_units():
    assert (api.solve(PIG).value, api.solve(PIG).best) == (pytest.approx(5 / 7), [0])
    assert (api.solve(BET).value, api.solve(BET).best) == (pytest.approx(BEST_BET), [])
    assert api.solve(BET, [2]).scores == pytest.approx({0: 3, 1: 5})


def test_a_perfect_player_has_an_exact_score_of_0(command, pig):
    report = json.loads(command("rl.eval", *pig, "--json", "--save-games", "games.txt").stdout)
    assert (report["game_value"], report["search"]["exact_score"]) == pytest.approx((5 / 7, 0), abs=1e-6)
    assert report["search"]["wins"] == report["search"]["losses"] == 100  # the same dice, played alike
    assert command("rl.analyze", *pig, "--positions", "games.txt", "--json").stdout.count('"chances"') == 200


def test_a_solitaire_is_judged_beside_the_best_possible(command, bet):
    report, player = json.loads(command("rl.eval", *bet, "--json").stdout), api.load_player(bet[0], game=BET, sims=0)
    alone = sum(5 if player.move([face]) else face + 1 for face in range(12)) / 12
    assert (report["network"]["exact_score"], report["game_value"]) == pytest.approx((alone, BEST_BET))
    low, high = report["search"]["mean_score_interval"]
    assert BEST_BET - 1 < low < BEST_BET < high < BEST_BET + 1
    assert (
        "The best possible mean score is 7.3333." in command("rl.eval", *bet, "--png", "a.png", "--csv", "a.csv").stdout
    )
    assert "is a solitaire" in command("rl.eval", *bet, "--vs", "random").stderr


def test_analysis_is_in_the_games_units_and_looks_past_a_roll(command, bet):
    start, nine = (json.loads(command("rl.analyze", *bet, "--json", "--position", each).stdout) for each in "-9")
    assert (start["move"], start["value"]) == (None, pytest.approx(BEST_BET, abs=1e-5))
    assert [move["value"] for move in nine["moves"]] == pytest.approx([9, 5], abs=1e-5)
    assert re.search(r"\+5\.00 +\+5\.0000 +mistake", command("rl.analyze", *bet, "--position", "9").stdout)
    player = api.load_player(bet[0], game=BET)
    assert player.analyze("9").value == pytest.approx(9, abs=1e-5)
    with pytest.raises(UserError, match="chance moves next"):
        player.move()


def test_the_terminal_shows_each_roll_and_a_seed_repeats_them(command, monkeypatch, bet):
    def play(seed):
        monkeypatch.setattr(sys, "stdin", io.StringIO("take\n"))
        return command("rl.play", *bet, "--seed", seed).stdout

    texts = [play(seed) for seed in (0, 0, 1)]
    assert texts[0] == texts[1] != texts[2]
    assert texts[0].endswith(f"the score is {re.search(r'Roll: ([0-9]+)', texts[0])[1]}, out of 12.\n")


def test_balance_finds_the_first_players_edge_in_pig(pig):
    report = api.evaluate(pig[0], game=PIG, balance=True, games=400)
    low, high = report["first"]["interval"]
    assert 0.78 < low < 6 / 7 < high
    assert [row["game_value"] for row in report["openings"]] == pytest.approx([5 / 7, -5 / 7], abs=1e-6)
