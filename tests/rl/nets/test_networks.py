import numpy as np
import pytest
import torch

from envs.errors import UserError
from envs.game import replay
from envs.registry import make_game
from rl.nets.build import build_network
from rl.nets.evaluator import make_evaluator
from rl.nets.hardware import Hardware, choose_hardware
from rl.nets.network import Inputs
from rl.nets.sparse.direct import GAIN
from rl.nets.sparse.sums import ByteTable
from rl.settings.games import NetSettings
from tests.toys import Encore, random_positions


def small(game, kind, seed=0, **options):
    return build_network(game, NetSettings(kind=kind, width=8, depth=1, **options), seed)


@pytest.mark.parametrize("kind", ["mlp", "lines", "resnet"])
@pytest.mark.parametrize("spec", ["tictactoe", "connect4", "connect4:4,9", "mnk:5,4,3", "mnk:9,8,7"])
def test_the_evaluator_gives_what_plain_torch_does(spec, kind):
    game = make_game(spec)
    network, states = small(game, kind), random_positions(game, 150, min(game.max_moves, 36))
    logits, values = make_evaluator(game, network)(states)
    with torch.no_grad():
        expected, raw = network(torch.tensor(game.observe(states)).float(), torch.tensor(game.to_play(states)).float())
    np.testing.assert_allclose(logits, expected, atol=1e-5)
    np.testing.assert_allclose(values, raw.tanh(), atol=1e-5)


@pytest.mark.parametrize("kind", ["mlp", "lines", "resnet"])
def test_every_network_is_told_whose_move_it_is(kind):
    logits, _ = small(make_game("connect4"), kind)(torch.zeros(2, 2, 6, 7), torch.tensor([0.0, 1.0]))
    assert not torch.equal(logits[0], logits[1])


@pytest.mark.parametrize(("moves", "lines"), [([], 0), ([4], 4), ([4, 0], 5), ([4, 0, 8], 7)])
def test_only_lines_with_stones_of_one_colour_are_selected(moves, lines):
    game = make_game("tictactoe")
    state = replay(game, moves)
    assert small(game, "lines").front(Inputs(game.observe(state), game.to_play(state))).selected[0, 0] == 1 + lines


def test_weights_follow_the_seed_and_leave_torch_s_generator_alone():
    game, before = make_game("tictactoe"), torch.get_rng_state()
    first, again, other = (small(game, "mlp", seed).out.weight for seed in (1, 1, 2))
    assert torch.equal(first, again)
    assert not torch.equal(first, other)
    assert torch.equal(before, torch.get_rng_state())


@pytest.mark.parametrize(("kind", "cause"), [("lines", "k-in-a-row"), ("resnet", "planes, rows, columns")])
def test_a_network_that_does_not_fit_the_game_is_refused(kind, cause):
    with pytest.raises(UserError, match=cause):
        small(Encore(), kind)


def test_bf16_is_close_to_fp32():
    game = make_game("connect4")
    network, states = small(game, "lines"), random_positions(game, 20, 20)
    exact, rounded = (make_evaluator(game, network, Hardware("cpu", p))(states)[0] for p in ("fp32", "bf16"))
    assert 0 < np.abs(exact - rounded).max() < 0.02


def test_a_missing_device_is_refused():
    with pytest.raises(UserError, match="cuda:99 is not available"):
        choose_hardware("cuda:99", "auto")


@pytest.mark.parametrize("spec", ["connect4", "connect4:4,9", "connect4:9,2", "connect4:1,7", "mnk:4,4,3"])
def test_playable_patterns_and_a_narrow_head_give_what_plain_torch_does(spec):
    game = make_game(spec)
    network = build_network(game, NetSettings(kind="lines", width=72, depth=2, head=5, playable=True), 0)
    states = random_positions(game, 150, min(game.max_moves, 36))
    with torch.no_grad():
        network.table.mul_(10)
        expected, _ = network(torch.tensor(game.observe(states)).float(), torch.tensor(game.to_play(states)).float())
    np.testing.assert_allclose(make_evaluator(game, network)(states)[0], expected, atol=1e-5)


@pytest.mark.parametrize("head", [8, 260], ids=["kernels", "torch"])
@pytest.mark.parametrize("spec", ["mnk:5,4,3", "mnk:9,8,7", "mnk:15,15,5"])
def test_the_direct_path_gives_what_plain_torch_does(spec, head):
    game = make_game(spec)
    network, states = small(game, "lines", head=head, direct=True), random_positions(game, 30, 20)
    with torch.no_grad():
        network.head.direct.normal_(0, 0.01, generator=torch.Generator().manual_seed(0))
        expected, raw = network(torch.tensor(game.observe(states)).float(), torch.tensor(game.to_play(states)).float())
    logits, values = make_evaluator(game, network)(states)
    np.testing.assert_allclose(logits, expected, atol=1e-5)
    np.testing.assert_allclose(values, raw.tanh(), atol=1e-5)


def test_the_direct_path_reaches_just_the_cells_of_the_lines_that_hold_a_stone():
    game = make_game("tictactoe")
    network, state = small(game, "lines", direct=True), replay(game, [1])
    network.head.direct.detach().fill_(1 / GAIN)
    assert network.front(Inputs(game.observe(state), game.to_play(state))).direct.tolist() == [
        [1, 2, 1, 0, 1, 0, 0, 1, 0, 2]
    ]


def test_playable_patterns_lose_no_line_and_tell_a_supported_cell_from_a_floating_one():
    game = make_game("connect4")
    plain, playable = small(game, "lines"), small(game, "lines", playable=True)

    def selected(network, states):
        return network.front(Inputs(game.observe(states), game.to_play(states))).selected

    states = random_positions(game, 500, 40)
    assert (selected(plain, states)[:, 0] == selected(playable, states)[:, 0]).all()
    # The second row's first line holds the same stone in both, and its second cell has a stone under it in one.
    states = np.concatenate([replay(game, [0, 0, 1]), replay(game, [0, 0, 6])])
    line = [sorted(cells) for cells in game.lines.tolist()].index([28, 29, 30, 31])
    for network, different in ((plain, 1), (playable, 2)):
        start, stop = network.features.starts[line : line + 2] + network.features.per_player
        rows = {row for found in selected(network, states) for row in found[1 : found[0] + 1] if start <= row < stop}
        assert len(rows) == different


@pytest.mark.parametrize("spec", ["connect4", "mnk:15,15,5"])
def test_a_byte_table_is_within_half_a_unit_a_row_and_cannot_overflow(spec):
    game = make_game(spec)
    network, states = build_network(game, NetSettings(kind="lines", width=68), 0), random_positions(game, 50, 40)
    weights, inputs = network.table.detach().numpy(), (game.observe(states), game.to_play(states))
    weights[len(weights) // 2 :] *= 3
    weights[:, 0] = 1
    rounded = ByteTable(weights, network.most_selected)
    rounded.refresh()
    exact, near = (
        network.front(Inputs(*inputs), t, np.empty((len(states), 136), np.float32)) for t in (None, rounded.table)
    )
    bound = exact.selected[:, :1] * rounded.table.units / 2
    assert (np.abs(exact.sums - near.sums) <= bound).all()
    assert not np.array_equal(exact.sums, near.sums)
    assert int(np.abs(rounded.table.rows).max()) * network.most_selected < 2**15


def test_a_batch_of_large_observations_is_evaluated_in_parts(monkeypatch):
    game, sizes = make_game("tictactoe"), []
    network, states, observe = small(game, "mlp"), random_positions(game, 25, 6), game.observe
    whole = make_evaluator(game, network)(states)
    monkeypatch.setattr("rl.nets.evaluator.MOST_NUMBERS", 10 * 18)
    monkeypatch.setattr(game, "observe", lambda states: sizes.append(len(states)) or observe(states))
    for found, expected in zip(make_evaluator(game, network)(states), whole, strict=True):
        np.testing.assert_allclose(found, expected, atol=1e-6)
    assert max(sizes) == 10
