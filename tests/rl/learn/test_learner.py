import copy

import numpy as np
import pytest
import torch

from envs.registry import make_game
from rl.algorithm.loss import loss
from rl.learn.cluster import Cluster
from rl.learn.learner import Learner
from rl.learn.replay import Replay
from rl.learn.table_learner import TableLearner
from rl.nets.build import build_network
from rl.nets.hardware import Hardware
from rl.nets.kernels.loss import Targets, loss_slopes
from rl.settings.games import LearnSettings, NetSettings
from rl.threads import Workers
from tests.board_games import PawnRace, Relay
from tests.toys import arbitrary, self_play

TICTACTOE = make_game("tictactoe")


def plain_loss(logits, raw, policy, value, value_weight):
    """For what the kernels take: a raw value, and a policy that is -1 where a move is illegal."""
    squashed = raw.double().tanh()  # in float32, a large raw value would round to 1 and lose its slope
    return loss(logits.masked_fill(policy < 0, -1e9), squashed, policy.clamp(min=0), value.double(), value_weight)


def test_the_loss_and_its_gradient_are_the_plain_ones_and_illegal_logits_get_none():
    logits = torch.tensor([[1.0, 50, -2], [0.5, 0.1, 3]], requires_grad=True)
    raw = torch.tensor([0.3, -1.5], requires_grad=True)
    policy = torch.tensor([[0.25, -1, 0.75], [0, 1, 0]])
    value = torch.tensor([-0.5, 1])
    plain_loss(logits, raw, policy, value, 2).backward()
    slopes = [logits.detach().numpy().copy(), raw.detach().numpy().copy()]
    totals = np.zeros(2)
    loss_slopes(slopes[0], slopes[1][:, None], Targets(policy.numpy(), value.numpy()[:, None], 2.0, 0.5, totals), 0)
    for weight in (0, 2):
        expected = plain_loss(logits, raw, policy, value, weight).item()
        assert (totals[0] + weight * totals[1]) / 2 == pytest.approx(expected, rel=1e-5)
    np.testing.assert_allclose(slopes[0], logits.grad, atol=1e-6)
    np.testing.assert_allclose(slopes[1], raw.grad, atol=1e-6)
    assert slopes[0][0, 1] == 0


def test_a_value_that_is_sure_and_wrong_has_a_finite_loss_and_the_steepest_slope():
    logits, policy = np.ones((2, 1, 1), np.float32)
    raw = np.array([-40], np.float32)
    totals = np.zeros(2)
    loss_slopes(logits, raw[:, None], Targets(policy, np.ones((1, 1), np.float32), 1.0, 1.0, totals), 0)
    assert totals[1] == pytest.approx(80)  # -log of (1 + tanh(-40)) / 2, which is about e ** -80
    assert raw[0] == -2


@pytest.mark.parametrize("shards", [1, 2])
@pytest.mark.parametrize(
    "net",
    [
        {"kind": "mlp", "width": 8, "depth": 1},
        {"kind": "mlp", "width": 35, "depth": 3},
        {"kind": "lines", "width": 8, "depth": 1},
        {"kind": "lines", "width": 40, "depth": 2, "head": 19, "playable": True},
        {"kind": "lines", "width": 8, "depth": 1, "head": 260},  # too wide for the kernels
        {"kind": "lines", "width": 8, "depth": 1, "direct": True},
        {"kind": "lines", "width": 8, "depth": 1, "head": 260, "direct": True},
        {"kind": "resnet", "width": 8, "depth": 1},
        {"kind": "windows", "width": 32, "depth": 1, "patterns": 81, "playable": True, "direct": True},
        {"kind": "windows", "width": 32, "depth": 1, "patterns": 81, "views": 2, "direct": True, "head": 260},
    ],
    ids=lambda net: "-".join(map(str, net.values())),
)
def test_a_step_has_autograd_s_gradient_and_follows_it(net, shards):
    game = make_game("othello:6" if net["kind"] == "windows" else "mnk:6,5,4" if "direct" in net else "connect4")
    assert_a_step_is_torch_s(game, net, shards)


@pytest.mark.parametrize(("spec", "shards"), [("othello:6", 1), ("hex:6", 2)])
def test_a_table_that_both_players_share_gets_the_gradient_of_both(spec, shards):
    net = {"kind": "windows", "width": 32, "depth": 1, "patterns": 81, "playable": True, "direct": True, "shared": True}
    assert_a_step_is_torch_s(make_game(spec), net, shards)


@pytest.mark.parametrize("shared", [False, True])
def test_centring_takes_from_each_slope_the_mean_of_its_half_of_the_table(shared):
    game, slopes = make_game("hex:5"), []
    replay = Replay(game, LearnSettings())
    replay.add(self_play(game, evaluate=arbitrary(game), simulations=3, moves=4).play()[0])
    batch = replay.batch(replay.draw(50, np.random.default_rng(0)))
    for centre in (False, True):
        network = build_network(game, NetSettings(kind="windows", width=16, shared=shared), 0)
        learner = TableLearner(network, LearnSettings(batch=50, centre=centre), Hardware(), 1, Workers(1), Cluster())
        learner.backprop.load()
        learner.gradients(0, batch, np.zeros(2))
        slopes.append(learner.table.slopes.reshape(network.views, 50, -1).swapaxes(0, 1))
    plain, centred = slopes
    for half in [batch.to_play >= 0] if shared else [batch.to_play == 0, batch.to_play == 1]:
        assert np.abs(mean := plain[half].mean(axis=(0, 1))).max() > 1e-6
        np.testing.assert_allclose(centred[half], plain[half] - mean, atol=1e-8)


@pytest.mark.parametrize("kind", ["mlp", "windows"])
@pytest.mark.slow
def test_with_many_actions_the_legal_logits_alone_give_the_whole_gradient(kind):
    net = {"kind": kind, "width": 8, "depth": 1, "playable": True, "direct": kind == "windows"}
    assert assert_a_step_is_torch_s(make_game(PawnRace), net, 1).picks_outputs


@pytest.mark.slow
def test_numbers_beside_the_board_and_moves_of_three_cells_get_their_gradient():
    net = {"kind": "windows", "width": 8, "depth": 1, "playable": True, "direct": True}
    assert assert_a_step_is_torch_s(make_game(Relay, "large").showing_board(True), net, 1).extras == 2


def assert_a_step_is_torch_s(game, net, shards):
    settings = LearnSettings(steps=1, batch=149, table_rate_factor=3)
    replay = Replay(game, settings)
    replay.add(self_play(game, evaluate=arbitrary(game), simulations=3, random_opening=25, moves=4).play()[0])
    network = build_network(game, NetSettings(**net), 0)
    if net.get("direct"):
        network.head.direct.detach().normal_(0, 0.05, generator=torch.Generator().manual_seed(0))
    twin = copy.deepcopy(network)
    kind = Learner if network.sparse_table() is None else TableLearner
    learner = kind(network, settings, Hardware(), shards, Workers(shards), Cluster())
    learner.learn(replay, 0.01, np.random.default_rng(0))

    observation, to_play, policy, value = (
        torch.tensor(a).float() for a in replay.batch(replay.draw(149, np.random.default_rng(0)))[:4]
    )
    legal = [(policy >= 0).float()] if twin.sees_legal else []
    plain_loss(*twin(observation, to_play, *legal), policy, value, 2).backward()
    means = dict(zip(learner.parameters, learner.means, strict=True))
    for (name, ours), theirs in zip(network.named_parameters(), twin.parameters(), strict=True):
        gradient = theirs.grad
        # A first step shows only the gradient's direction. Its size is in the optimiser's moments.
        if name == "table":
            size = gradient.square().mean(1, keepdim=True).sqrt()
            np.testing.assert_allclose(np.sqrt(learner.table.moments[:, :1] / 0.01), size, rtol=1e-3, atol=1e-8)
            expected = theirs - 0.03 * gradient / (size + 1e-8)
        else:
            np.testing.assert_allclose(means[ours] / 0.1, gradient, atol=1e-5 * gradient.abs().max(), err_msg=name)
            expected = theirs * (1 - 0.01 * settings.weight_decay) - 0.01 * gradient / (gradient.abs() + 1e-8)
        clear = (gradient.abs() > 1e-6) | (gradient == 0) | (name == "table")
        np.testing.assert_allclose(ours.detach()[clear], expected.detach()[clear], atol=2e-4, err_msg=name)
    return network


def test_a_network_learns_the_same_whatever_the_strides_of_its_weights():
    replay = Replay(TICTACTOE, LearnSettings())
    replay.add(self_play(TICTACTOE, simulations=3).play()[0])
    plain, turned = (build_network(TICTACTOE, NetSettings(kind="resnet", width=4, depth=1), 0) for _ in range(2))
    for network in (plain, turned.to(memory_format=torch.channels_last)):
        learner = Learner(network, LearnSettings(steps=2, batch=32), Hardware(), 1, Workers(1), Cluster())
        learner.learn(replay, 0.01, np.random.default_rng(0))
    for ours, theirs in zip(turned.parameters(), plain.parameters(), strict=True):
        np.testing.assert_allclose(ours.detach(), theirs.detach(), atol=1e-4)


def table_learner(**settings):
    game = make_game("othello:6")
    replay = Replay(game, LearnSettings())
    replay.add(self_play(game, evaluate=arbitrary(game), simulations=3, moves=4).play()[0])
    network = build_network(game, NetSettings(kind="windows", width=32, shared=True, patterns=81), 0)
    return TableLearner(network, LearnSettings(**settings), Hardware(), 1, Workers(1), Cluster()), replay


def test_a_step_on_bytes_goes_where_one_on_floats_does():
    changes = []
    for byte_table in (False, True):
        learner, replay = table_learner(batch=600, steps=1, centre=True, byte_table=byte_table)
        before = learner.table.table.copy()
        learner.learn(replay, 0.001, np.random.default_rng(0))
        changes.append((learner.table.table - before).ravel())
    assert np.corrcoef(changes)[0, 1] > 0.9


def test_centred_slopes_still_add_up_to_nothing_in_bytes():
    learner, replay = table_learner(batch=600, steps=1, centre=True, byte_table=True)
    learner.learn(replay, 0.001, np.random.default_rng(0))
    assert np.abs(learner.table._terms).max() > 100
    assert np.abs(learner.table._terms.sum(axis=0)).max() <= 1


def test_the_table_decays_by_the_rate_of_every_step():
    tables = []
    for decay in (0, 10):
        learner, replay = table_learner(batch=8, steps=5, table_decay=decay)
        learner.learn(replay, 0.002, np.random.default_rng(0))
        tables.append(learner.table.table)
    np.testing.assert_allclose(tables[1], tables[0] * np.exp(-0.1), rtol=1e-5)
