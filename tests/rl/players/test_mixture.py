import numpy as np
import pytest

from envs.game import replay
from envs.registry import make_game
from rl.players.adjustable_player import AdjustablePlayer
from rl.players.mixture import Mixture
from rl.players.strength import Strength
from tests.tabletop import OneCardPoker


@pytest.fixture(scope="module")
def mixture():
    """It bets three times in four."""

    def evaluate(states):
        return np.tile(np.log(np.float32([1, 3])), (len(states), 1)), np.zeros(len(states), np.float32)

    return Mixture(make_game(OneCardPoker), evaluate)


def test_a_mixture_draws_by_its_probabilities_and_a_seed_repeats_the_draws(mixture):
    states = replay(mixture.game, [0]).repeat(5000)
    moves = mixture(states, np.random.default_rng(0))
    assert moves.mean() == pytest.approx(0.75, abs=0.02)
    assert np.array_equal(moves, mixture(states, np.random.default_rng(0)))
    assert not np.array_equal(moves, mixture(states, np.random.default_rng(1)))


def test_simulations_and_time_change_nothing_for_a_mixture(mixture):
    player = AdjustablePlayer(mixture, Strength(800, seconds=60))
    assert player.probabilities(replay(mixture.game, [0]), 2)[0] == pytest.approx([0.25, 0.75])
    assert player.strength == Strength(0)
    assert not (player.repeatable or player.follows_games)


def test_each_lower_level_is_nearer_to_random_play(mixture):
    state = replay(mixture.game, [0])
    bets = [AdjustablePlayer(mixture, Strength(0, level=level)).probabilities(state, 2)[0, 1] for level in range(1, 6)]
    assert 0.5 < bets[0] < bets[1] < bets[2] < bets[3] < bets[4] == pytest.approx(0.75)
