import json

import numpy as np
import pytest
import torch
from torch import nn

from envs.errors import UserError
from envs.registry import make_game
from rl.nets.build import build_network
from rl.nets.evaluator import make_evaluator
from rl.settings.games import NetSettings
from tests.runs import ROOT, SHORT, same_weights, sets, weights

NET = f"{ROOT}/examples/my_net.py:Net"


def built(forward):
    def start(self, observation_shape, num_actions):
        nn.Module.__init__(self)
        self.layer = nn.Linear(18, num_actions + 1)

    def call(self, observation):
        x = self.layer(observation.flatten(1))
        return forward(x[:, :-1], x[:, -1])

    net = type("Net", (nn.Module,), {"__init__": start, "forward": call})
    return build_network(make_game("tictactoe"), NetSettings(kind="net.py:Net"), 0, net)


@pytest.mark.parametrize(
    ("forward", "words"),
    [
        (lambda logits, value: logits, "two tensors"),
        (lambda logits, value: (value, logits), r"logits of shape \(7,\)"),
        (lambda logits, value: (logits, logits), r"a value of shape \(7, 9\)"),
        (lambda logits, value: (logits / 0, value), "finite"),
        (lambda logits, value: (logits.softmax(1), value), "leave out the softmax"),
        (lambda logits, value: (logits, value.sigmoid()), "cannot be negative"),
        (lambda logits, value: (logits, value.detach()), "no gradient"),
        (lambda logits, value: (nn.functional.dropout(logits), value), "different answers"),
        (lambda logits, value: (logits - logits.mean(0), value), "other positions in the batch"),
        (lambda logits, value: (logits @ logits, value), r"test_custom.py, line \d+, in <lambda>"),
    ],
)
def test_a_faulty_network_is_refused_with_the_cause(forward, words):
    with pytest.raises(UserError, match=words):
        built(forward)


def test_a_value_means_the_same_with_or_without_its_own_tanh():
    game = make_game("tictactoe")
    forms = (lambda v: 9 * v, lambda v: (9 * v).tanh()[:, None], lambda v: (9 * v[:, None]).tanh().squeeze())
    networks = [built(lambda logits, value, form=form: (logits, form(value))) for form in forms]
    expected = np.tanh(9 * networks[0].module.layer.bias[-1].item())
    assert abs(expected) > 0.5
    for network in networks:
        assert make_evaluator(game, network)(game.initial(1))[1] == pytest.approx([expected], abs=1e-5)


def test_a_forward_with_two_arguments_is_told_who_is_to_move():
    class Net(nn.Module):
        def __init__(self, observation_shape, num_actions):
            super().__init__()
            self.logits = nn.Parameter(torch.ones(num_actions))

        def forward(self, observation, to_play):
            return to_play[:, None] * self.logits, to_play * self.logits[0]

    network = build_network(make_game("tictactoe"), NetSettings(kind="net.py:Net"), 0, Net)
    assert network(torch.zeros(2, 2, 3, 3), torch.tensor([0.0, 1.0]))[1].tolist() == [0, 1]


def test_batch_norm_and_dropout_resume_to_the_same_weights_and_evaluate(command, tmp_path):
    flags = ["--net", NET, "--threads", 1, *SHORT, *sets("learn.decay_from=1")]
    assert f"--net {NET}" in command("rl.train", *flags, "--run-dir", "unbroken").stdout
    command("rl.train", *flags, "--run-dir", "broken", *sets("iterations=4"))
    assert not same_weights("broken", "unbroken")
    torch.rand(3)
    assert command("rl.train", "--net", NET, "--resume", "--run-dir", "broken", *sets("iterations=8")).returncode == 0
    assert same_weights("broken", "unbroken")
    assert weights("broken")["module.body.2.num_batches_tracked"] > 0

    first, second = (
        json.loads(command("rl.eval", run, "--net", NET, "--sims", 2, "--games", 4, "--json").stdout)
        for run in ("broken", "unbroken")
    )
    assert first["network"] == second["network"] and first["control"] != first["search"]
