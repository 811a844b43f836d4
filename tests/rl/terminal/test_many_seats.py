"""Playing, analysing and reviewing in a terminal, with several players and with hidden cards."""

import io
import json
import sys

import numpy as np
import pytest

from envs.errors import UserError
from envs.notation.positions import parse_position
from rl.analysis.explaining_player import ExplainingPlayer
from rl.api.playing import Player
from rl.engines.engine import Engine
from rl.players.player import BatchPlayer
from rl.players.strength import Strength
from rl.terminal.analysed_mixes import show_mixes
from rl.terminal.analysed_positions import show_tables
from rl.terminal.game import TerminalGame
from rl.terminal.hidden_table import HiddenTable
from rl.terminal.open_table import OpenTable
from rl.terminal.reviewed_games import review_file
from tests import tabletop
from tests.untrained import untrained

DEALS = tabletop.OneCardPoker().deals


def model_of(name):
    return untrained(f"{tabletop.__file__}:{name}")


@pytest.fixture(scope="module")
def coins():
    return model_of("Coins(coins=(1, 9, 2))")


@pytest.fixture(scope="module")
def poker():
    return model_of("OneCardPoker")


@pytest.fixture
def play(monkeypatch, capsys):
    def play(table, typed, moves=()):
        monkeypatch.setattr(sys, "stdin", io.StringIO(typed))
        game = TerminalGame(table, seed=0)
        game.moves += moves
        game.play()
        return "".join(capsys.readouterr())

    return play


def test_the_network_plays_every_other_seat_for_its_own_score(coins, play):
    printed = play(OpenTable(ExplainingPlayer(coins, 50), person=2), "hint\nleft\n")
    assert "Player 1 plays right" in printed and "Player 2 plays right" in printed
    assert "Values: player 1 +2.00, player 2 +9.00, player 3 +1.00" in printed
    assert "minimax" not in printed


def test_an_analysis_gives_each_seats_value(coins, capsys):
    show_tables(coins, [parse_position(coins.game, "left")], Strength(50))
    assert "Values: player 1 +1.00, player 2 +9.00, player 3 +2.00" in capsys.readouterr().out


def test_a_review_for_several_lists_the_outcome_and_blames_the_seat_that_erred(coins, tmp_path, capsys):
    (tmp_path / "game.txt").write_text("right, left, left")
    review_file(coins, tmp_path / "game.txt", Strength(50), True, tmp_path / "curves.svg")
    review = json.loads(capsys.readouterr().out)
    assert review["outcome"] == [2, 1, 9]
    assert [move["mistake"] for move in review["moves"]] == [None, "likely", None]
    assert [move["value"] for move in review["moves"]] == pytest.approx([2, 1, 9], abs=1e-4)
    assert "value for each player" in (tmp_path / "curves.svg").read_text(encoding="utf-8")


@pytest.mark.parametrize("typed", ["hint\nundo\nbet\n", "hint\nquit\n"])
def test_the_other_hand_changes_nothing_that_is_printed(poker, play, typed):
    always_passes = BatchPlayer(lambda states, random: np.zeros(len(states), np.int64))
    printed = {deal: play(HiddenTable(poker, always_passes, 0), typed, [DEALS.index(deal)]) for deal in DEALS}
    assert printed[1, 0] == printed[1, 2]
    assert printed[1, 0] != printed[2, 0]
    assert "probability" in printed[1, 0]


def test_a_move_cannot_be_taken_back_once_its_answer_is_seen(poker, play):
    always_bets = BatchPlayer(lambda states, random: np.ones(len(states), np.int64))
    assert "cannot be taken back" in play(HiddenTable(poker, always_bets, 0), "pass\nundo\nquit\n")


def test_an_analysis_gives_the_mix_of_the_view(poker, capsys):
    deals = [DEALS.index(deal) + 1 for deal in [(1, 0), (1, 2), (2, 0)]]
    show_mixes(poker, [parse_position(poker.game, str(deal)) for deal in deals], as_json=True)
    lines = [json.loads(line) for line in capsys.readouterr().out.splitlines()]
    mixes = [[move["probability"] for move in line["moves"]] for line in lines]
    assert mixes[0] == mixes[1] != mixes[2]
    assert sum(mixes[0]) == pytest.approx(1)


def test_a_seed_repeats_the_draws_of_a_programs_player(poker):
    def moves(seed):
        player = Player(poker, None, None, None, seed)
        return [player.move([0]) for _ in range(40)]

    assert moves(1) == moves(1) != moves(2)
    assert Player(poker, None, None, None, 0).analyze([0]).moves[0].probability < 1


def test_a_review_of_a_hidden_game_gives_probabilities_and_proves_nothing(poker, tmp_path, capsys):
    (tmp_path / "game.txt").write_text(f"{DEALS.index((0, 2)) + 1}, bet, bet")
    review_file(poker, tmp_path / "game.txt", Strength(0), True, None)
    review = json.loads(capsys.readouterr().out)
    assert review["outcome"] == -2
    assert [(0 < move["probability"] < 1, move["exact"]) for move in review["moves"]] == [(True, False)] * 2


def test_an_engine_refuses_both_kinds(coins, poker):
    for model in (coins, poker):
        with pytest.raises(UserError, match="two opposed players who see the whole board"):
            Engine(model, None, None, None, None)
