"""A network as the function that the search calls."""

import numpy as np
import torch
from torch import nn

from envs.game import Array, Game
from rl.nets.hardware import Hardware
from rl.nets.lines import LineNet
from rl.search.cache import Evaluator

CPU_CHUNK = 512
"""The activations of a larger batch fall out of the CPU's cache."""


def make_evaluator(game: Game, network: nn.Module, hardware: Hardware = Hardware()) -> Evaluator:  # noqa: B008
    """It uses the network's weights as they are at each call, and may be called from several threads."""

    def evaluate(states: Array) -> tuple[Array, Array]:
        count = len(states)
        observation, to_play = game.observe(states), game.to_play(states)
        logits, values = np.empty((count, game.num_actions), np.float32), np.empty(count, np.float32)
        chunks = -(-count // CPU_CHUNK) if hardware.device == "cpu" else 1
        with torch.inference_mode(), hardware.autocast():
            for chunk in range(chunks):
                part = slice(count * chunk // chunks, count * (chunk + 1) // chunks)
                if isinstance(network, LineNet):
                    outputs = network.head(hardware.tensor(network.front(observation[part], to_play[part])[2]))
                else:
                    outputs = network(hardware.tensor(observation[part]), hardware.tensor(to_play[part]))
                logits[part], values[part] = (output.to("cpu", torch.float32).numpy() for output in outputs)
        return logits, np.tanh(values, out=values)

    return evaluate
