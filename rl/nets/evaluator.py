"""A network as the function that the search calls."""

from functools import lru_cache

import numpy as np
import torch
from torch import nn

from envs.game import Array, Game
from rl.nets import dense
from rl.nets.hardware import Hardware
from rl.nets.lines import LineNet
from rl.nets.mlp import MLP
from rl.search.cache import Evaluator

CPU_CHUNK = 512
"""The activations of a larger batch fall out of the CPU's cache."""

WIDEST_COMPILED = 256
"""Wider layers outgrow the cache too, and torch's matrix product handles that better."""


def make_evaluator(game: Game, network: nn.Module, hardware: Hardware = Hardware()) -> Evaluator:  # noqa: B008
    """It uses the network's weights as they are at each call, and may be called from several threads.

    Make it once the network is on its device.
    """
    if isinstance(network, MLP | LineNet) and hardware == Hardware() and network.width <= WIDEST_COMPILED:
        return _compiled(game, network)

    def evaluate(states: Array) -> tuple[Array, Array]:
        count = len(states)
        observation, to_play = game.observe(states), game.to_play(states)
        logits, values = np.empty((count, game.num_actions), np.float32), np.empty(count, np.float32)
        chunks = -(-count // CPU_CHUNK) if hardware.device == "cpu" else 1
        with torch.inference_mode(), hardware.autocast():
            for chunk in range(chunks):
                part = slice(count * chunk // chunks, count * (chunk + 1) // chunks)
                if isinstance(network, LineNet):
                    outputs = network.head(hardware.tensor(network.front(observation[part], to_play[part]).gated))
                else:
                    outputs = network(hardware.tensor(observation[part]), hardware.tensor(to_play[part]))
                logits[part], values[part] = (output.to("cpu", torch.float32).numpy() for output in outputs)
        return logits, np.tanh(values, out=values)

    return evaluate


def _compiled(game: Game, network: MLP | LineNet) -> Evaluator:
    layers = network.layers()
    watched = layers[0].weight

    @lru_cache(maxsize=1)
    def packed(_version: int) -> dense.Packed:
        """torch counts a tensor's changes, and the layers all change together."""
        return dense.pack([(layer.weight.detach().numpy(), layer.bias.detach().numpy()) for layer in layers])

    def evaluate(states: Array) -> tuple[Array, Array]:
        count, observation, to_play = len(states), game.observe(states), game.to_play(states)
        if isinstance(network, LineNet):
            inputs, residual = network.front(observation, to_play).gated, True
        else:
            inputs, residual = observation.reshape(count, -1), False
        logits, values = np.empty((count, game.num_actions), np.float32), np.empty(count, np.float32)
        dense.run_layers(inputs, to_play, *packed(watched._version), residual, logits, values)
        return logits, np.tanh(values, out=values)

    return evaluate
