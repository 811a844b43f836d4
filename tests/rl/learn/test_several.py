"""Self-play and learning where each player has a result of their own."""

from functools import cache
from types import SimpleNamespace

import numpy as np
import pytest
import torch
from torch import nn

from envs.arrays import ONGOING
from envs.errors import UserError
from envs.registry import make_game
from rl.algorithm.loss import loss
from rl.learn.chance_targets import TDLambdaWithoutLuck
from rl.learn.cluster import Cluster
from rl.learn.selfplay import SelfPlay
from rl.learn.several import TargetsForEachSeat, count_wins
from rl.learn.value_targets import TDLambda
from rl.method.loss import learner_with
from rl.nets.build import build_network
from rl.nets.custom import some_positions
from rl.nets.evaluator import make_evaluator
from rl.nets.hardware import Hardware
from rl.nets.positions import some_states
from rl.runs.trainers import make_trainer
from rl.search.root import empty_result
from rl.settings.base import build
from rl.settings.games import Config, NetSettings, SearchSettings, SelfPlaySettings
from tests.tabletop import Coins, DiceRace

SMALL = {"threads": 1, "selfplay.games": 16, "selfplay.simulations": 4, "learn.batch": 24, "learn.steps": 2}
NETS = {
    "kernels": {"net.width": 16},
    "torch": {"net.width": 272, "net.depth": 1},
    "one-hot": {"net.kind": "one-hot", "net.width": 16},
    "sparse": {"net.kind": "state", "net.width": 16},
}


@cache
def race():
    return make_game(DiceRace())


def trainer(game, settings, state=None, network=None, own_loss=None):
    config = build(Config, SMALL | settings)
    if own_loss:
        learn = config.learn.with_code(lambda *arguments: learner_with(own_loss, *arguments))
        config = config.model_copy(update={"learn": learn})
    network = network or build_network(game, config.net, 0)
    return make_trainer(game, network, config, Hardware(), Cluster(), state)


def two_turns():
    """Seat 1 moves, and then seat 2 ends the game."""
    return {
        "game": np.zeros(2, np.int64),
        "to_play": np.int8([1, 2]),
        "cut": np.zeros(2, bool),
        "trained": np.ones(2, bool),
        "outcome": np.array([ONGOING, -1]),
        "results": np.array([[0, 0, 0], [-1, -1, 1]]),
        "seat_values": np.float32([[0.0, 0.5, -0.5], [-0.5, 0.0, 0.5]]),
        "first_seat_values": np.float32([[0, 0, 0], [0.0, 0.5, 0.0]]),
    }


def test_each_seats_target_follows_its_own_result():
    targets = TargetsForEachSeat(TDLambda(0.5, 1))(two_turns())
    # By seat, the last turn's are (-0.75, -0.5, 0.75), and the first's are halfway from its values to those.
    assert targets.tolist() == [[0.0, 0.125, -0.375], [0.75, -0.75, -0.5]]


def test_without_luck_each_seat_is_handed_its_own_surprise():
    targets = TargetsForEachSeat(TDLambdaWithoutLuck(0.5, 1))(two_turns())
    # By seat, the last turn's surprises are (-0.5, -0.5, 0.5).
    assert targets.tolist() == [[0.25, -0.25, -0.25], [0.5, -0.5, 0.0]]


def test_those_with_the_highest_result_share_a_win():
    results = np.array([[1, -1, -1], [-1, 1, 1], [0, 0, 0], [1, -1, -1]])
    env = SimpleNamespace(last_outcomes=results[:, 0], last_results=results)
    searched = SimpleNamespace(seat_values=np.zeros((4, 3)))
    counts = count_wins(env, searched, None, np.array([True, True, True, False]))
    assert counts == {"first": 1, "second": 0.5, "third": 0.5, "draws": 1}


def test_with_a_deep_search_samples_have_every_seats_exact_result():
    game = make_game(Coins(coins=(4, 1, 3)))  # the players take 4, 3 and 1, of 0 to 8
    settings = SelfPlaySettings(simulations=40, moves=3, random_opening=0, random_moves=0, stop_when_decided=False)
    evaluate = make_evaluator(game, build_network(game, NetSettings(width=8), 0))
    samples, _ = SelfPlay(game, evaluate, SearchSettings(), settings, 1, np.random.default_rng(0)).play()
    assert samples["to_play"].tolist() == [0, 1, 2]
    assert game.scale.in_units(samples["value"]).tolist() == [[4, 3, 1], [3, 1, 4], [1, 4, 3]]


@pytest.mark.parametrize("own_loss", [None, loss], ids=["usual", "method"])
@pytest.mark.parametrize("net", NETS)
def test_the_gradient_is_that_of_the_plain_loss(net, own_loss):
    game = race()
    training = trainer(game, NETS[net] | {"learn.value_loss_weight": 1}, own_loss=own_loss)
    training.iterate(0)
    learner = training.learner
    picks = training.replay.draw(24, np.random.default_rng(0))
    learner.backprop.load()
    [found] = learner.gradients_by_shard(training.replay, picks, np.zeros((1, 2)))

    batch = training.replay.batch(picks)
    observation, to_play, policy, value = (torch.from_numpy(array).float() for array in batch[:4])
    with torch.enable_grad():
        logits, raw = training.network(observation, to_play)
        expected = torch.autograd.grad(loss(logits, raw.tanh(), policy, value), learner.parameters)
    assert value.shape == (24, 3)
    for got, wanted in zip(found, expected, strict=True):
        np.testing.assert_allclose(got, wanted, atol=1e-5)

    values = make_evaluator(game, training.network)(some_states(game, 9))[1]
    with torch.no_grad():
        np.testing.assert_allclose(values, training.network(*some_positions(game, 9))[1].tanh(), atol=1e-5)


def test_a_network_of_very_many_actions_has_a_value_for_each_seat():
    class Wide(Coins):
        all_moves = [*range(1100), "left", "right"]

        def legal(self, state):
            return ["left", "right"]

    game = make_game(Wide())
    training = trainer(game, {"net.width": 8})
    training.iterate(0)
    assert training.network.picks_outputs
    values = make_evaluator(game, training.network)(some_states(game, 5))[1]
    with torch.no_grad():
        np.testing.assert_allclose(values, training.network(*some_positions(game, 5))[1].tanh(), atol=1e-5)


def test_a_resumed_trainer_ends_on_the_same_weights():
    unbroken = trainer(race(), NETS["sparse"])
    broken = trainer(race(), NETS["sparse"])
    unbroken.iterate(0)
    broken.iterate(0)
    resumed = trainer(race(), NETS["sparse"], broken.state(), broken.network)
    unbroken.iterate(0.5)
    resumed.iterate(0.5)
    assert all(torch.equal(unbroken.weights[name], weights) for name, weights in resumed.weights.items())


class OneValue(nn.Module):
    def __init__(self, observation_shape, num_actions):
        super().__init__()
        self.policy = nn.Linear(*observation_shape, num_actions)
        self.value = nn.Linear(*observation_shape, 1)

    def forward(self, observation):
        return self.policy(observation), self.value(observation)


class AnyValues(OneValue):
    def __init__(self, observation_shape, num_actions, num_values):
        super().__init__(observation_shape, num_actions)
        self.value = nn.Linear(*observation_shape, num_values)


def test_a_users_network_is_told_how_many_values_to_give():
    network = build_network(race(), NetSettings(kind="own.py:AnyValues"), 0, AnyValues)
    _, learned = trainer(race(), {}, network=network).iterate(0)
    assert learned.losses.value > 0
    assert make_evaluator(race(), network)(race().initial(2))[1].shape == (2, 3)


def test_a_users_network_with_one_value_is_refused():
    with pytest.raises(UserError, match=r"a value for each seat, \[B, 3\]"):
        build_network(race(), NetSettings(kind="own.py:OneValue"), 0, OneValue)


def test_of_moves_that_are_proven_equal_only_the_favourite_is_taught():
    policy = np.float32([[0.2, 0.3, 0.5], [0.2, 0.3, 0.5]])
    q = np.float32([[0.5, 0.5, 0.4], [0.5, 0.5, 0.4]])
    result = empty_result(2, 3, 0)._replace(policy=policy, q=q, value=q[:, 0], proven=np.array([True, False]))
    np.testing.assert_array_equal(TargetsForEachSeat(TDLambda(0.5, 1)).policy(result), [[0, 1, 0], policy[1]])
