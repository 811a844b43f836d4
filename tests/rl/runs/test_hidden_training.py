"""Runs on games with something hidden, from training to the exploiter."""

from pathlib import Path

import numpy as np
import pytest
import torch

from envs.errors import UserError
from envs.game import replay
from envs.registry import make_game
from examples import oh_hell
from examples.bids import Bids
from examples.kuhn import Kuhn
from rl.judge.exploitability import exploitability_judge
from rl.nets.build import build_network
from rl.players.function_player import FunctionPlayer
from rl.players.player import random_player
from rl.runs import exploiter
from rl.runs.model import Model, load_model
from rl.runs.training import train
from rl.settings.games import Config, NetSettings
from tests.tabletop import OneCardPoker

SHORT = {"threads": 1, "selfplay.moves": 4, "learn.steps": 16, "learn.batch": 64, "net.whole_rows": 64}
KUHN = SHORT | {"game": Kuhn, "iterations": 8, "learn.rate": 0.01, "judge.every": 0}


class Stop(Exception):
    pass


@pytest.fixture(scope="module")
def kuhn_run(tmp_path_factory):
    return train(None, KUHN, tmp_path_factory.mktemp("runs") / "kuhn").folder


@pytest.fixture
def quick_exploiter(monkeypatch):
    preset = exploiter.fitted_preset
    monkeypatch.setattr(exploiter, "fitted_preset", lambda game, threads: preset(game, threads) | SHORT)
    monkeypatch.setattr(exploiter, "ITERATIONS", 4)


@pytest.mark.slow
def test_a_short_run_gives_away_a_tenth_of_what_uniform_play_does(kuhn_run):
    model = load_model(kuhn_run, Kuhn)
    judge = exploitability_judge(model.game, model.game.facts)
    assert judge.gains_of(model.player()).exploitability < 0.458 / 10


@pytest.mark.slow
def test_a_resumed_run_ends_on_the_same_weights(kuhn_run, tmp_path):
    def stop_half_way(figures):
        if figures["iteration"] == 4:
            raise Stop

    with pytest.raises(Stop):
        train(None, KUHN, tmp_path / "run", listener=stop_half_way)
    train(None, {"game": Kuhn}, tmp_path / "run", resume=True)
    resumed = load_model(tmp_path / "run", Kuhn).network.state_dict()
    unbroken = load_model(kuhn_run, Kuhn).network.state_dict()
    assert all(torch.equal(resumed[name], unbroken[name]) for name in unbroken)


def test_recorded_games_are_refused(tmp_path):
    with pytest.raises(UserError, match="something hidden"):
        train(None, KUHN | {"from_games": "games.jsonl"}, tmp_path / "run")
    assert not (tmp_path / "run").exists()


@pytest.mark.slow
def test_the_other_hands_change_none_of_a_players_probabilities():
    """Cards that the others still hold are exchanged for cards of the same suit that nobody was dealt."""
    game = make_game(oh_hell.OhHell)
    config = Config(net=NetSettings(kind="state", width=8, depth=1, pairs=0, whole_rows=64))
    player = Model(Path(), 0, config, game, build_network(game, config.net, 0)).player(simulations=50)
    random = np.random.default_rng(0)
    for moves_made in range(14):
        deal = random.permutation(52)[:12].tolist()
        moves = []
        for _ in range(moves_made):
            moves.append(int(player(replay(game, deal + moves), random)[0]))
        state = replay(game, deal + moves)
        other_deal = list(deal)
        for place, card in enumerate(deal):
            if place % 3 != game.to_play(state)[0] and card not in moves:
                same_suit = range(card - card % 13, card - card % 13 + 13)
                other_deal[place] = int(random.choice([each for each in same_suit if each not in deal + other_deal]))
        twin = replay(game, other_deal + moves)
        assert other_deal != deal
        assert np.array_equal(player.probabilities(twin, 57), player.probabilities(state, 57))


@pytest.mark.slow
def test_the_exploiter_finds_what_uniform_play_gives_away_among_three(quick_exploiter):
    """OpenSpiel's figure is 0.6875."""
    game = make_game(OneCardPoker(3))
    found = exploiter.exploit(game, random_player(game), seed=0)
    low, high = found.interval
    assert 0.55 < low < 0.6875 < high + 0.03


@pytest.mark.slow
def test_the_exploiter_beats_a_function_that_follows_the_game(quick_exploiter, monkeypatch):
    """It answers its own last bid with one more, so the best reply wins every game."""
    monkeypatch.setattr(exploiter, "MOST_GAMES", 20)

    def rising(turn):
        return turn.moves[-1] + 1 if turn.moves else 0

    game = make_game(Bids(coins=3, prizes=(1, 2)))
    monkeypatch.setitem(SHORT, "selfplay.games", 16)
    assert exploiter.exploit(game, FunctionPlayer(game, rising), seed=0).gain == 1


def test_the_highest_trump_or_else_the_highest_of_the_led_suit_takes_a_trick():
    assert oh_hell.best_of(("5H", "AD", "TH")) == "TH"
    assert oh_hell.best_of(("AH", "2S", "KH")) == "2S"
    assert oh_hell.playable({"2H", "AS", "9H"}, ("KH",)) == ["2H", "9H"]


def test_the_rule_of_thumb_ducks_with_its_best_loser_once_its_bid_is_made():
    view = oh_hell.View(1, frozenset({"3H", "9H", "AH"}), (1, 0, 1), (1, 0, 0), 0, ("QH",), "QH", ())
    assert oh_hell.rule_of_thumb(None, view) == "9H"
    assert oh_hell.rule_of_thumb(None, view._replace(needs=1)) == "AH"
