import numpy as np
import pytest
import torch

from envs.errors import UserError
from envs.game import replay
from envs.registry import make_game
from rl.config import NetSettings
from rl.nets.build import build_network
from rl.nets.evaluator import make_evaluator
from rl.nets.hardware import Hardware, choose_hardware
from tests.toys import Encore, random_positions


def small(game, kind, seed=0):
    return build_network(game, NetSettings(kind=kind, width=8, depth=1), seed)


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
    assert small(game, "lines").front(game.observe(state), game.to_play(state))[0][0, 0] == 1 + lines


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


@pytest.mark.parametrize(("flag", "precision"), [(True, "bf16"), (False, "fp32")])
def test_precision_follows_the_cpu_s_flags(monkeypatch, flag, precision):
    monkeypatch.setattr(torch.cpu, "_is_avx512_bf16_supported", lambda: flag)
    assert choose_hardware("cpu", "auto").precision == precision


def test_a_missing_device_is_refused():
    with pytest.raises(UserError, match="cuda:99 is not available"):
        choose_hardware("cuda:99", "auto")
