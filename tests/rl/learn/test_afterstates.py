from functools import cache

import numpy as np
import pytest

from envs.errors import UserError
from envs.registry import make_game
from rl.learn.afterstates import AfterstateSelfPlay
from rl.nets.kernels.loss import Targets, loss_slopes
from rl.runs.other_self_play import self_play_for
from rl.settings.games import SearchSettings, SelfPlaySettings
from tests.tabletop import DiceRace


class Gamble:
    """Player 0 settles for a draw, or has player 1 throw a die with four sides, of which three win for player 0."""

    all_moves = ["settle", "throw"]

    def __init__(self, players):
        self.num_players = players

    def initial(self):
        return ("start", 0)

    def to_play(self, state):
        return state[1]

    def legal(self, state):
        return self.all_moves

    def chances(self, state):
        return [(side, 0.25) for side in range(4)] if state[0] == "throw" else None

    def step(self, state, move):
        if state[0] == "start":
            return (move, 1)
        return ("won" if move else "lost", 0)

    def outcome(self, state):
        first = {"settle": 0, "won": 1, "lost": -1}.get(state[0])
        return first if first is None or self.num_players == 2 else [first, -first, -1]


@cache
def gamble(players):
    return make_game(Gamble(players))


def self_play(game, value, seed=0, **settings):
    """Its network gives the mover `value` everywhere, and the others 0."""

    def evaluate(states, legal=None):
        values = np.zeros((len(states), game.num_players), np.float32)
        values[:, 0] = value
        return np.zeros((len(states), 2), np.float32), values if game.scale.several else values[:, 0].copy()

    settings = SelfPlaySettings(**{"simulations": 2, "moves": 1, "random_opening": 0, "chance_events": 4} | settings)
    search = SearchSettings(exploration=100)
    return AfterstateSelfPlay(game, evaluate, search, settings, 16, np.random.default_rng(seed))


@pytest.mark.parametrize(("players", "expected"), [(2, -0.5), (3, [-0.5, -1, 0.5])])
def test_a_roll_is_a_sample_with_the_mean_of_its_events_and_no_moves(players, expected):
    samples, _ = self_play(gamble(players), 0, random_moves=1).play()
    is_roll = samples["to_play"] == 1
    assert 0 < is_roll.sum() < 16
    assert (samples["value"][is_roll] == expected).all()
    assert (samples["actions"][is_roll] == -1).all()


def test_a_move_before_a_roll_is_worth_what_the_network_says():
    games = self_play(gamble(2), 0.25)
    result = games.searcher.search(games.env.states[:1], games.rule)
    assert result.q.tolist() == [[0, -0.25]]
    assert games.searcher.cache.size == 3  # the start and its two moves, and no event


def test_the_move_before_a_roll_is_handed_the_rolls_surprise():
    samples, _ = self_play(gamble(2), -0.25, random_moves=0, temperature=0, caution=0, td_lambda=0.5).play()
    # The throw was taken to be worth 0.25 to player 0, and its events are worth 0.5.
    assert samples["value"][samples["to_play"] == 0].tolist() == [0.25 + 0.5 * 0.25] * 16


def test_a_sample_with_no_moves_teaches_only_the_value():
    logits = np.float32([[3, -1]])
    raw = np.zeros((1, 1), np.float32)
    losses = np.zeros(2)
    loss_slopes(logits, raw, Targets(np.full((1, 2), -1, np.float32), np.ones((1, 1), np.float32), 1.0, 1.0, losses), 0)
    assert logits.tolist() == [[0, 0]]
    assert raw.tolist() == [[-1]]
    assert losses == pytest.approx([0, np.log(2)])


def test_it_resumes_to_the_same_samples():
    unbroken = self_play(gamble(3), 0.1, random_moves=1, chance_events=3)
    resumed = self_play(gamble(3), 0.1, seed=1, random_moves=1, chance_events=3)
    unbroken.play()
    resumed.restore(unbroken.state())
    np.testing.assert_equal(resumed.play()[0], unbroken.play()[0])


def test_a_class_with_its_own_observe_is_refused():
    with pytest.raises(UserError, match="neither observe nor board_rows"):
        self_play_for(make_game(DiceRace()), SelfPlaySettings(afterstates=True), hidden=False)
