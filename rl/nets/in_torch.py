"""Evaluating a network whose dense part the kernels cannot run."""

import math
import threading
from contextlib import nullcontext

import numpy as np
import torch

from envs.arrays import Array
from rl.nets.hardware import Hardware
from rl.nets.network import Front, Inputs, Network, ScaledRows
from rl.threads import shares

CPU_CHUNK = 512
"""The activations of a larger batch fall out of the CPU's cache."""

_ONE_AT_A_TIME = threading.Lock()
"""torch's MPS backend crashes when two threads call it at once."""


def in_torch(network: Network, hardware: Hardware, inputs: Inputs, table: ScaledRows | None) -> tuple[Array, Array]:
    """The logits `[B, num_actions]` and the raw values. A network that `picks_outputs` needs the legal moves."""
    if not network.picks_outputs:
        return _outputs(network, hardware, inputs, table)
    outputs = _legal_outputs(inputs.legal)
    picked, raw = _outputs(network, hardware, Inputs(inputs.observation, inputs.to_play, outputs=outputs), table)
    return _by_action(picked, outputs[:, :-1], inputs.legal.shape[1]), raw


def _outputs(network: Network, hardware: Hardware, inputs: Inputs, table: ScaledRows | None) -> tuple[Array, Array]:
    count = len(inputs.to_play)
    chunks = math.ceil(count / CPU_CHUNK) if hardware.device == "cpu" else 1
    parts = []
    with _ONE_AT_A_TIME if hardware.device == "mps" else nullcontext():
        front = network.front(inputs, table)
        with torch.inference_mode(), hardware.autocast():
            for rows in shares(count, chunks):
                x = hardware.tensor(front.inputs[rows])
                picked = [] if inputs.outputs is None else [inputs.outputs[rows]]
                outputs = network.dense(x, hardware.tensor(inputs.to_play[rows]), *picked)
                parts.append([output.to("cpu", torch.float32).numpy() for output in outputs])
    logits, raw = (np.ascontiguousarray(np.concatenate(arrays)) for arrays in zip(*parts, strict=True))
    add_direct(front, logits, raw)
    return logits, raw


def add_direct(front: Front, logits: Array, raw: Array) -> None:
    if len(front.direct):
        logits += front.direct[:, :-1]
        raw.reshape(len(raw), -1)[:, 0] += front.direct[:, -1]


def _legal_outputs(legal: Array) -> Array:
    """As `Inputs.outputs` has them."""
    rows, actions = np.divmod(np.flatnonzero(legal), legal.shape[1])
    places = np.arange(len(rows)) - np.searchsorted(rows, rows)  # of each action among those of its row
    outputs = np.full((len(legal), places.max(initial=0) + 2), legal.shape[1])
    outputs[rows, places] = actions
    return outputs


def _by_action(picked: Array, actions: Array, num_actions: int) -> Array:
    """Nobody reads an illegal move's logit, so it is left unwritten. The padding goes to a spare last column."""
    logits = np.empty((len(picked), num_actions + 1), np.float32)
    np.put_along_axis(logits, actions, picked, axis=1)
    return logits[:, :-1]
