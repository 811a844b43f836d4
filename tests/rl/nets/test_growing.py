import pytest
import torch

from envs.errors import UserError
from envs.registry import make_game
from rl.nets.build import build_network
from rl.nets.growing import grown, has_grown
from rl.nets.positions import some_states
from rl.settings.games import NetSettings
from tests.runs import ROOT

NETWORKS = {
    "mlp": ("connect4", {}),
    "resnet": ("tictactoe", {}),
    "one-hot": (f"{ROOT}/examples/nim.py:Nim", {}),
    "state": (f"{ROOT}/examples/nim.py:Nim", {}),
    "lines": ("mnk:5,4,3", {"direct": True}),
    "windows": ("othello:6", {"shared": True, "direct": True, "patterns": 81}),
}


def pair(kind, larger):
    spec, options = NETWORKS[kind]
    game = make_game(spec)
    small = NetSettings(kind=kind, width=16, depth=1, **options)
    trained = build_network(game, small, 0)
    random = torch.Generator().manual_seed(0)
    with torch.no_grad():
        for parameter in trained.parameters():
            parameter.normal_(0, 0.1, generator=random)
    network = build_network(game, small.model_copy(update=larger), 1, like=trained.state_dict())
    network.load_state_dict(grown(trained.state_dict(), network))
    states = some_states(game, 20)
    return trained, network, [torch.tensor(array).float() for array in (game.observe(states), game.to_play(states))]


@pytest.mark.parametrize("larger", [{"width": 40}, {"depth": 3}, {"width": 24, "head": 33, "depth": 2}], ids=str)
@pytest.mark.parametrize("kind", NETWORKS)
def test_a_grown_network_gives_what_it_gave_before(kind, larger):
    trained, network, inputs = pair(kind, larger)
    assert sum(map(torch.numel, network.parameters())) > sum(map(torch.numel, trained.parameters()))
    torch.testing.assert_close(network(*inputs), trained(*inputs), atol=1e-5, rtol=1e-5)


def test_new_units_can_learn():
    trained, network, inputs = pair("windows", {"width": 32})
    network(*inputs)[1].sum().backward()
    from_new_gates = network.head.entry.weight.grad[:16].reshape(16, network.views, -1)[:, :, trained.width :]
    assert from_new_gates.abs().sum() > 0
    assert network.head.out.weight.grad[:, 16:].abs().sum() > 0


@pytest.mark.parametrize(
    ("change", "cause"),
    [({"width": 63}, "net.width was 64"), ({"head": 48}, "net.head was 64"), ({"depth": 1}, "depth")],
)
def test_a_network_cannot_shrink(change, cause):
    with pytest.raises(UserError, match=cause):
        has_grown(NetSettings(width=64), NetSettings(**{"width": 64} | change))
