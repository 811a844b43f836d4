"""A network as the function that the search calls."""

from functools import lru_cache
from typing import TypeGuard

import numpy as np
import torch
from torch import nn

from envs.game import Array, Game
from rl.nets.hardware import Hardware
from rl.nets.kernels import dense
from rl.nets.mlp import MLP
from rl.nets.sparse.network import LineNet, add_direct_outputs
from rl.nets.sparse.sums import ScaledRows
from rl.search.cache import Evaluator

CPU_CHUNK = 512
"""The activations of a larger batch fall out of the CPU's cache."""

_FP32_CPU = Hardware()


def is_compiled(network: nn.Module, hardware: Hardware) -> TypeGuard[MLP | LineNet]:
    """Whether kernels do the work of torch for this network."""
    if not isinstance(network, MLP | LineNet) or hardware != _FP32_CPU:
        return False
    return network.layers()[0].out_features <= dense.WIDEST


def make_evaluator(
    game: Game, network: nn.Module, hardware: Hardware = _FP32_CPU, table: ScaledRows | None = None
) -> Evaluator:
    """It uses the network's weights as they are at each call, and may be called from several threads.

    Make it once the network is on its device. `table` stands in for a line-pattern network's own.
    """
    if is_compiled(network, hardware):
        return _compiled(game, network, table)

    def evaluate(states: Array) -> tuple[Array, Array]:
        count = len(states)
        observation, to_play = game.observe(states), game.to_play(states)
        logits, values = np.empty((count, game.num_actions), np.float32), np.empty(count, np.float32)
        chunks = -(-count // CPU_CHUNK) if hardware.device == "cpu" else 1
        with torch.inference_mode(), hardware.autocast():
            for chunk in range(chunks):
                part = slice(count * chunk // chunks, count * (chunk + 1) // chunks)
                front = None
                if isinstance(network, LineNet):
                    front = network.front(observation[part], to_play[part], table=table)
                    outputs = network.head(hardware.tensor(front.gated))
                else:
                    outputs = network(hardware.tensor(observation[part]), hardware.tensor(to_play[part]))
                logits[part], values[part] = (output.to("cpu", torch.float32).numpy() for output in outputs)
                add_direct_outputs(front, logits[part], values[part])
        return logits, np.tanh(values, out=values)

    return evaluate


def _compiled(game: Game, network: MLP | LineNet, table: ScaledRows | None) -> Evaluator:
    layers = network.layers()
    watched = layers[0].weight

    @lru_cache(maxsize=1)
    def packed(_version: int) -> dense.Matrices:
        """torch counts a tensor's changes, and the layers all change together."""
        matrices = dense.Matrices(layers, residual=isinstance(network, LineNet))
        matrices.load()
        return matrices

    def evaluate(states: Array) -> tuple[Array, Array]:
        count, observation, to_play = len(states), game.observe(states), game.to_play(states)
        front = network.front(observation, to_play, table=table) if isinstance(network, LineNet) else None
        inputs = observation.reshape(count, -1) if front is None else front.gated
        logits, values = np.empty((count, game.num_actions), np.float32), np.empty(count, np.float32)
        weights = packed(watched._version)
        dense.run_layers(inputs, to_play, weights.flat, weights.plan, weights.room, logits, values)
        add_direct_outputs(front, logits, values)
        return logits, np.tanh(values, out=values)

    return evaluate
