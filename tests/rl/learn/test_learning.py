import copy

import numpy as np
import pytest
import torch

from envs.adapters.adapted import showing_board
from envs.batches import play_moves
from envs.game import ONGOING
from envs.registry import make_game
from rl.console.interrupts import Interrupted, StopRequest
from rl.exact import enumerate_positions
from rl.judge.exhaustive import Examiner
from rl.judge.players import network_player
from rl.learn.cluster import Cluster
from rl.learn.learner import Learner
from rl.learn.replay import Replay
from rl.learn.samples import settle
from rl.learn.selfplay import SelfPlay
from rl.learn.starts import Starts
from rl.learn.trainer import Trainer, learning_rate
from rl.learn.workers import Workers
from rl.nets.build import build_network
from rl.nets.evaluator import make_evaluator
from rl.nets.hardware import Hardware
from rl.nets.kernels.loss import Targets, loss_slopes
from rl.settings.base import build
from rl.settings.games import Config, LearnSettings, NetSettings, SearchSettings, SelfPlaySettings
from tests.board_games import PawnRace, Relay
from tests.toys import Encore, arbitrary, uniform

TICTACTOE, CONNECT4 = make_game("tictactoe"), make_game("connect4")


def self_play(game, games=64, search=None, evaluate=None, **options):
    settings, search = SelfPlaySettings(**options), SearchSettings(**(search or {}))
    return SelfPlay(game, evaluate or uniform(game), search, settings, games, np.random.default_rng(0))


def trainer(game, **flat):
    config = build(Config, {"threads": 1} | flat)
    return Trainer(game, build_network(game, config.net, config.seed), config, Hardware(), Cluster())


def record(to_play, value, outcome, cut=None, trained=None):
    count = len(value)
    return {
        "observation": np.zeros((count, 1), np.uint8),
        "to_play": np.array(to_play, np.int8),
        "actions": np.zeros((count, 1), np.int16),
        "policy": np.ones((count, 1), np.float32),
        "value": np.array(value, np.float32),
        "game": np.zeros(count, np.int64),
        "outcome": np.array(outcome, np.int8),
        "cut": np.array(cut or [False] * count),
        "trained": np.array(trained or [True] * count),
    }


@pytest.mark.parametrize(("outcome", "targets"), [(-1, [-1, 1, 1, -1]), (0, [0, 0, 0, 0])])
def test_outcomes_are_stored_for_the_mover_across_an_extra_turn(outcome, targets):
    samples, _ = settle(record([0, 1, 1, 0], [0.3] * 4, [ONGOING] * 3 + [outcome]), 1, td_lambda=1)
    assert samples["value"].tolist() == targets


def test_td_targets_mix_values_stop_at_a_cut_skip_forced_moves_and_wait_for_the_rest():
    moves = record(
        [0, 1, 0, 1], [0.2, 0.9, 0.6, 0.1], [ONGOING] * 4, [False, False, True, False], [True, False, True, True]
    )
    samples, waiting = settle(moves, 1, td_lambda=0.75)
    np.testing.assert_allclose(samples["value"], [0.25 * 0.2 + 0.75 * 0.6, 0.6])
    np.testing.assert_allclose(waiting["value"], [0.1])


def test_with_a_deep_search_stored_values_are_the_mover_s_exact_ones():
    examiner = Examiner(enumerate_positions(TICTACTOE))
    exact = {cells.tobytes(): v for cells, v in zip(TICTACTOE.observe(examiner.states), examiner.values, strict=True)}
    samples, _ = self_play(TICTACTOE, moves=2, simulations=100_000, search={"exploration": 100}).play()
    assert set(samples["value"]) == {-1, 0, 1}
    assert samples["value"].tolist() == [exact[cells.tobytes()] for cells in samples["observation"]]


@pytest.mark.parametrize("policy", ["visits", "values"])
@pytest.mark.parametrize("temperature", [0, 0.001, 100])
def test_extreme_temperatures_work_at_10_000_visits(temperature, policy):
    options = {"moves": 1, "simulations": 10_000, "random_opening": 0, "random_moves": 0, "temperature": temperature}
    games = self_play(TICTACTOE, 16, {"policy": policy, "proofs": False}, arbitrary(TICTACTOE), **options)
    games.play()
    assert np.isfinite(games.waiting[0]["policy"]).all()
    openings = set(games.moves[:, 0])
    assert openings <= set(range(9))
    assert len(openings) == 1 if temperature == 0 else temperature < 100 or len(openings) > 4


def test_move_lists_always_lead_to_the_games_in_progress():
    games = self_play(
        CONNECT4, search={"lookahead": True}, evaluate=arbitrary(CONNECT4), simulations=2, archive_share=0.5
    )
    for _ in range(3):
        games.play()
        assert (play_moves(CONNECT4, games.moves) == games.env.states).all()
    assert games.starts.archived > 0


def test_the_archive_takes_misjudged_positions_and_starts_games_from_them():
    starts = Starts(CONNECT4, SelfPlaySettings(archive_share=1), False, np.random.default_rng(0))
    moves = np.full((3, 42), -1, np.int16)
    moves[:, :2] = [[0, 1], [2, 3], [4, 5]]
    starts.offer(moves, np.full(3, 2), np.array([0, 1.0, np.nan]))
    assert (starts.take(10, 0)[1] == moves[1]).all()


@pytest.mark.parametrize(("share", "expected"), [(0, 0.1), (0.5, 0.55), (1, 1)])
def test_a_share_of_the_openings_is_short(share, expected):
    settings = SelfPlaySettings(random_opening=29, short_openings=share)
    moves = Starts(make_game("othello"), settings, False, np.random.default_rng(0)).take(3000, 0)[1]
    assert np.bincount((moves >= 0).sum(axis=1))[:3] / 3000 == pytest.approx([expected / 3] * 3, abs=0.025)


@pytest.mark.parametrize("spec", ["tictactoe", "mnk:4,3,3"])
def test_a_batch_turns_the_policy_with_the_board(spec):
    game = make_game(spec)
    examiner = Examiner(enumerate_positions(game))
    rows = np.random.default_rng(0).choice(len(examiner.states), 50)
    legal, states = game.legal(examiner.states), examiner.states[rows]
    replay = Replay(game, LearnSettings())
    replay.add(
        {
            "observation": game.observe(states).reshape(50, -1),
            "to_play": game.to_play(states),
            "actions": np.where(legal[rows], np.arange(game.num_actions), -1).astype(np.int16),
            "policy": examiner.optimal[rows].astype(np.float32),
            "value": examiner.values[rows].astype(np.float32),
        }
    )
    places = {cells.tobytes(): row for row, cells in enumerate(game.observe(examiner.states))}
    batch = replay.batch(replay.draw(500, np.random.default_rng(0)))
    drawn = [places[cells.tobytes()] for cells in batch.observation]
    assert len(set(drawn)) > 100
    assert (batch.policy == np.where(legal[drawn], examiner.optimal[drawn], -1)).all()
    assert (batch.value == examiner.values[drawn]).all()


def marked(cells, values):
    samples = {
        name: array
        for name, array in record([0] * len(cells), values, []).items()
        if name in ("to_play", "actions", "policy", "value")
    }
    return samples | {"observation": np.eye(18, dtype=np.uint8)[cells]}


def drawn_values(replay):
    return set(replay.batch(replay.draw(300, np.random.default_rng(0))).value.tolist())


def test_the_replay_keeps_its_size_and_draws_from_its_newest_share():
    replay = Replay(TICTACTOE, LearnSettings(replay_size=8, replay_share=0.25))
    for start in range(0, 20, 2):
        replay.add(marked([0, 0], [start, start + 1]))
    assert len(replay) == len(replay.ring["value"]) == 8
    assert drawn_values(replay) == {15, 16, 17, 18, 19}


def test_distinct_draws_only_the_newest_sample_of_a_position_and_its_images():
    replay = Replay(TICTACTOE, LearnSettings(distinct=True))
    replay.add(marked([0, 4, 8, 1, 4], [1, 2, 3, 4, 5]))
    assert drawn_values(replay) == {3, 4, 5}


@pytest.mark.parametrize("share", [0.1, 0.5, 1])
def test_distinct_follows_a_window_that_grows_shrinks_and_wraps(share):
    settings = LearnSettings(distinct=True, symmetries=False, replay_size=20, replay_share=share)
    replay, random, cells = Replay(TICTACTOE, settings), np.random.default_rng(0), []
    for count in (3, 1, 12, 1, 2, 25, 1, 7, 1, 1):
        new = random.integers(18, size=count).tolist()
        replay.add(marked(new, range(len(cells), len(cells) + count)))
        cells += new
        window = min(20, max(count, int(np.ceil(share * len(cells)))))
        newest = {cells[number]: number for number in range(len(cells) - window, len(cells))}
        assert drawn_values(replay) == set(newest.values())


def test_sharing_searches_changes_nothing_but_their_number():
    options = {"moves": 1, "evaluate": arbitrary(TICTACTOE), "random_opening": 3}
    (apart, every), (shared, fewer) = (self_play(TICTACTOE, 256, share_searches=s, **options).play() for s in (0, 1))
    np.testing.assert_equal(shared, apart)
    assert len(apart["value"]) > 50
    assert fewer["simulations"] < 0.6 * every["simulations"]


def torch_loss(logits, raw, policy, value):
    legal = policy >= 0
    log_policy = logits.masked_fill(~legal, -torch.inf).log_softmax(1).masked_fill(~legal, 0)
    value_loss = torch.nn.functional.binary_cross_entropy_with_logits(2 * raw, (1 + value) / 2)
    return -(policy * log_policy).sum(1).mean(), value_loss


def test_the_loss_and_its_gradient_equal_torch_s_and_illegal_logits_get_none():
    logits, raw = (
        torch.tensor([[1.0, 50, -2], [0.5, 0.1, 3]], requires_grad=True),
        torch.tensor([0.3, -40], requires_grad=True),
    )
    policy, value = torch.tensor([[0.25, -1, 0.75], [0, 1, 0]]), torch.tensor([-0.5, 1])
    expected = torch_loss(logits, raw, policy, value)
    (expected[0] + 2 * expected[1]).backward()
    slopes, losses = [logits.detach().numpy().copy(), raw.detach().numpy().copy()], np.zeros(2)
    loss_slopes(*slopes, Targets(policy.numpy(), value.numpy(), 2.0, 0.5, losses), 0)
    np.testing.assert_allclose(losses / 2, [loss.item() for loss in expected], rtol=1e-5)
    np.testing.assert_allclose(slopes[0], logits.grad, atol=1e-6)
    np.testing.assert_allclose(slopes[1], raw.grad, atol=1e-6)
    assert slopes[0][0, 1] == 0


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
        learner = Learner(network, LearnSettings(batch=50, centre=centre), Hardware(), 1, Workers(1), Cluster())
        learner.backprop.load()
        learner.gradients(0, batch, np.zeros(2))
        slopes.append(learner.table.slopes.reshape(50, network.views, -1))
    plain, centred = slopes
    for half in [batch.to_play >= 0] if shared else [batch.to_play == 0, batch.to_play == 1]:
        assert np.abs(mean := plain[half].mean(axis=(0, 1))).max() > 1e-6
        np.testing.assert_allclose(centred[half], plain[half] - mean, atol=1e-8)


@pytest.mark.parametrize("kind", ["mlp", "windows"])
def test_with_many_actions_the_legal_logits_alone_give_the_whole_gradient(kind):
    net = {"kind": kind, "width": 8, "depth": 1, "playable": True, "direct": kind == "windows"}
    assert assert_a_step_is_torch_s(make_game(PawnRace), net, 1).picks_outputs


def test_numbers_beside_the_board_and_moves_of_three_cells_get_their_gradient():
    net = {"kind": "windows", "width": 8, "depth": 1, "playable": True, "direct": True}
    assert assert_a_step_is_torch_s(showing_board(make_game(Relay, "large"), True), net, 1).extras == 2


def assert_a_step_is_torch_s(game, net, shards):
    settings = LearnSettings(steps=1, batch=149, table_rate_factor=3)
    replay = Replay(game, settings)
    replay.add(self_play(game, evaluate=arbitrary(game), simulations=3, random_opening=25, moves=4).play()[0])
    network = build_network(game, NetSettings(**net), 0)
    if net.get("direct"):
        network.head.direct.detach().normal_(0, 0.05, generator=torch.Generator().manual_seed(0))
    twin = copy.deepcopy(network)
    learner = Learner(network, settings, Hardware(), shards, Workers(shards), Cluster())
    learner.learn(replay, 0.01, np.random.default_rng(0))

    observation, to_play, policy, value = (
        torch.tensor(a).float() for a in replay.batch(replay.draw(149, np.random.default_rng(0)))[:4]
    )
    legal = [(policy >= 0).float()] * twin.sees_legal
    policy_loss, value_loss = torch_loss(*twin(observation, to_play, *legal), policy, value)
    (policy_loss + 2 * value_loss).backward()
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


def test_steps_keep_the_byte_table_up_to_date():
    training = trainer(
        CONNECT4, **{"net.kind": "lines", "learn.byte_table": True, "learn.steps": 3, "learn.rate": 1e-3}
    )
    table, errors = training.learner.table, []
    step = table.step

    def checked_step(*arguments):
        step(*arguments)
        rows, units = table.stand_in
        in_units = table.table / units
        errors.append(np.abs(rows - in_units.clip(-127, 127)).max())

    table.step = checked_step
    training.iterate(0)
    assert len(errors) == 3
    assert max(errors) < 0.501


def test_the_rate_is_flat_and_then_falls_in_a_line():
    settings = LearnSettings(rate=1, decay_from=0.5, final_rate_share=0.2)
    assert [learning_rate(settings, p) for p in (0, 0.5, 0.75, 1)] == pytest.approx([1, 1, 0.6, 0.2])


@pytest.mark.parametrize("algorithm", ["puct", "gumbel"])
def test_a_game_with_extra_turns_is_learned_to_minimax_s_result(algorithm):
    game = Encore()
    training = trainer(game, **{"search.algorithm": algorithm, "learn.rate": 0.01, "selfplay.moves": 2})
    for iteration in range(12):
        training.iterate(iteration / 12)
    examiner, config = Examiner(enumerate_positions(game)), training.config
    player = network_player(game, make_evaluator(game, training.network), config.search, config.judge, 0)
    moves, values = player.decide(examiner.states)
    assert examiner.optimal_share(moves) == 1
    assert (np.sign(values) == examiner.values).all()


def test_threads_play_different_games():
    training = trainer(
        CONNECT4, **{"threads": 2, "selfplay.games": 512, "selfplay.moves": 2, "selfplay.simulations": 2}
    )
    training.iterate(0)
    first, second = (shard.games.moves for shard in training.shards)
    assert (first == second).all(axis=1).mean() < 0.1


@pytest.mark.parametrize("checks_left", [2, 20], ids=["in-the-gradient-steps", "in-self-play"])
@pytest.mark.parametrize("distinct", [False, True])
def test_a_trainer_saved_after_an_interruption_goes_on_as_if_there_had_been_none(checks_left, distinct):
    options = {"selfplay.archive_share": 0.5, "learn.steps": 4, "learn.replay_size": 2500, "net.kind": "lines"}
    options |= {"learn.byte_table": True, "learn.distinct": distinct, "learn.replay_share": 1}
    steady, disturbed = trainer(TICTACTOE, **options), trainer(TICTACTOE, **options)
    for each in (steady, disturbed) * 2:
        each.iterate(0)
    assert disturbed.replay.added > 2500  # so the dropped iteration overwrites samples
    checks = []
    steady.iterate(0, lambda: checks.append(StopRequest()))
    requests = iter([*checks[checks_left:], StopRequest(2)])
    with pytest.raises(Interrupted):
        disturbed.iterate(0, lambda: next(requests).check())
    network = build_network(TICTACTOE, steady.config.net, 0)
    network.load_state_dict(disturbed.weights)
    Trainer(TICTACTOE, network, steady.config, Hardware(), Cluster(), disturbed.state()).iterate(0)
    assert all(map(torch.equal, steady.network.parameters(), network.parameters()))


SIDE_BY_SIDE = {"threads": 2, "learn.overlap": True, "selfplay.games": 1024, "selfplay.moves": 2, "learn.steps": 3}
SIDE_BY_SIDE |= {"selfplay.simulations": 2, "net.kind": "lines", "net.width": 8, "learn.replay_size": 2500}


@pytest.mark.parametrize("byte_table", [False, True])
def test_overlapped_games_are_played_with_the_weights_that_the_iteration_began_with(byte_table):
    options = SIDE_BY_SIDE | {"learn.byte_table": byte_table, "learn.rate": 0.1}
    quick, slow = (trainer(CONNECT4, **options) for _ in range(2))
    same_games = []
    for progress in (0, 1, 1):  # the two first learn at different rates in the second iteration
        quick.iterate(0)
        slow.iterate(progress)
        same_games.append(np.array_equal(*(each.shards[-1].games.moves for each in (quick, slow))))
    assert same_games == [True, True, False]


@pytest.mark.parametrize("distinct", [False, True])
@pytest.mark.parametrize("threads", [1, 2, 5])
def test_an_overlapped_run_goes_on_to_the_same_bits_on_any_threads(distinct, threads):
    steady = trainer(CONNECT4, **SIDE_BY_SIDE, **{"learn.distinct": distinct, "learn.byte_table": True})
    for _ in range(3):
        steady.iterate(0)
    with pytest.raises(Interrupted):
        steady.iterate(0, StopRequest(2).check)
    network, config = build_network(CONNECT4, steady.config.net, 0), steady.config
    network.load_state_dict(steady.weights)
    config = config.model_copy(update={"threads": threads})
    resumed = Trainer(CONNECT4, network, config, Hardware(), Cluster(), steady.state())
    unbroken = trainer(CONNECT4, **SIDE_BY_SIDE, **{"learn.distinct": distinct, "learn.byte_table": True})
    for each in [unbroken] * 5 + [resumed] * 2:
        each.iterate(0)
    assert all(map(torch.equal, unbroken.network.parameters(), network.parameters()))
