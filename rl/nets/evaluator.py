"""A network as the function that the search calls."""

import math
from collections.abc import Callable
from functools import lru_cache, partial

import numpy as np

from envs.arrays import Array
from envs.game import Game
from rl.nets.hardware import Hardware
from rl.nets.kernels import dense
from rl.nets.kernels.vectors import CPU_FEATURES
from rl.nets.network import Inputs, Network, ScaledRows
from rl.search.cache import Evaluator

MOST_NUMBERS = 2**25
"""Of observations at once. A larger batch is evaluated in parts."""

_FP32_CPU = Hardware()


def is_compiled(network: Network, hardware: Hardware) -> bool:
    """Whether kernels run this network's dense part, in place of torch."""
    layers = network.layers()
    narrow = bool(layers) and layers[0].out_features <= dense.WIDEST
    return hardware == _FP32_CPU and narrow and not network.picks_outputs


def make_evaluator(
    game: Game, network: Network, hardware: Hardware = _FP32_CPU, table: ScaledRows | None = None, rough: bool = False
) -> Evaluator:
    """A function from states to logits and values, by the network's weights as they are at each call.

    Threads may share it. Make it once the network is on its device. `table` stands in for a sparse network's own.
    If the answers may be `rough`, dense layers run in integers, where that is quicker.
    """
    if is_compiled(network, hardware):
        run = _in_kernels(network, rough)
    else:
        from rl.nets.in_torch import in_torch

        run = partial(in_torch, network, hardware)
    if network.swap is not None:
        from rl.nets.swapping import with_swap

        run = partial(with_swap, run, network.swap)
    most = MOST_NUMBERS // math.prod(game.observation_shape)
    needs_legal = network.sees_legal or network.picks_outputs

    def evaluate(states: Array, legal: Callable[[], Array] | None = None) -> tuple[Array, Array]:
        if len(states) > most:
            parts = [evaluate(states[start : start + most]) for start in range(0, len(states), most)]
            return np.concatenate([logits for logits, _ in parts]), np.concatenate([values for _, values in parts])
        inputs = [game.observe(states), game.to_play(states)]
        if needs_legal:
            inputs.append(legal() if legal else game.legal(states))
        logits, raw = run(Inputs(*inputs), table)
        return logits, np.tanh(raw, out=raw)

    return evaluate


def _in_kernels(network: Network, rough: bool) -> Callable[[Inputs, ScaledRows | None], tuple[Array, Array]]:
    layers = network.layers()
    watched = layers[0].weight
    pack: type = dense.Matrices
    if rough and "+avx2" in CPU_FEATURES:
        from rl.nets.kernels.integers import IntegerLayers

        pack = IntegerLayers

    @lru_cache(maxsize=1)
    def packed(_version: object) -> object:
        """The weights as the kernels read them. torch counts a tensor's changes, and the layers all change together."""
        return pack(layers, network.residual)

    def run(inputs: Inputs, table: ScaledRows | None) -> tuple[Array, Array]:
        weights = packed(getattr(watched, "_version", object()))  # should torch drop it, pack every time
        return dense.outputs_of(weights, network.front(inputs, table), inputs.to_play, network.num_values)

    return run
