import numpy as np
import pytest
import torch
from torch import nn

from rl.nets.kernels.dense import outputs_of
from rl.nets.kernels.integers import IntegerLayers
from rl.nets.mlp import MLP
from rl.nets.network import Front
from rl.nets.sparse.network import Head


def outputs(layers, residual, inputs, values=1):
    to_play = np.arange(len(inputs), dtype=np.int8) % 2
    return np.column_stack(outputs_of(IntegerLayers(layers, residual), Front(inputs), to_play, values)), to_play


@pytest.mark.parametrize("count", [1, 33, 100])
@pytest.mark.parametrize(("size", "width", "actions"), [(1, 1, 1), (18, 48, 7), (128, 128, 64), (300, 81, 225)])
def test_layers_in_integers_are_within_a_hundredth_of_torch(size, width, actions, count):
    torch.manual_seed(0)
    inputs = np.random.default_rng(0).normal(size=(count, size)).astype(np.float32)
    inputs[::3] *= inputs[::3] > 0.5  # zeros are skipped
    for network, residual in ((MLP((size,), actions, width, 2, 3), False), (Head(size, actions, width, 2, 3), True)):
        layers = [layer for layer in network.modules() if isinstance(layer, nn.Linear)]
        if residual:
            layers = [layers[index] for index in (0, 1, 3, 2, 4, 5)]
        found, to_play = outputs(layers, residual, inputs, 3)
        with torch.no_grad():
            expected = torch.column_stack(network(torch.from_numpy(inputs), torch.from_numpy(to_play).float()))
        np.testing.assert_allclose(found, expected, atol=0.01 * expected.abs().max() + 1e-3)


@pytest.mark.parametrize("size", [1, 2, 2048])
@pytest.mark.parametrize("scale", [0, 1e-9, 1, -1e9])
def test_no_sum_overflows_where_every_term_is_the_largest(size, scale):
    layer = nn.Linear(size, 2)
    nn.init.constant_(layer.weight, 3)
    nn.init.zeros_(layer.bias)
    found, _ = outputs([layer], False, np.full((1, size), scale, np.float32))
    np.testing.assert_allclose(found, 3 * size * scale, rtol=0.04)


def test_a_sample_s_outputs_do_not_depend_on_its_batch():
    layers = MLP((20,), 5, 32, 2).layers()
    inputs = (
        np.random.default_rng(0).normal(size=(71, 20)).astype(np.float32) * np.arange(71, dtype=np.float32)[:, None]
    )
    assert np.array_equal(outputs(layers, False, inputs)[0][70], outputs(layers, False, inputs[70:])[0][0])
