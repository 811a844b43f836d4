"""A trained network as an ONNX model, checked against torch before it is written."""

import io
import logging
import os
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from envs.arrays import Array
from envs.errors import UserError
from envs.extras import require
from rl.console.progress import waiting
from rl.exporters.game_description import describe_game
from rl.nets.custom import some_positions
from rl.nets.hardware import torch_threads
from rl.nets.network import Network
from rl.runs.model import Model
from rl.store.atomic import replacing

OPSET = 18
INPUTS = ["observation", "to_play", "legal"]
"""Format 1 has the first two. A network that sees the legal moves needs the third, and is format 2."""
OUTPUTS = ["logits", "value", "values"]
"""The third is there only where each seat has a value of its own. It is counted from the mover."""

TOLERANCE = 1e-4
_CHECKED = 128
_ONLY_FATAL = 4
"""onnxruntime's level of logging."""


class _Exported(nn.Module):
    def __init__(self, network: Network) -> None:
        super().__init__()
        self.network = network
        self.outputs = OUTPUTS if network.num_values > 1 else OUTPUTS[:2]

    def forward(self, observation: Tensor, to_play: Tensor, legal: Tensor | None = None) -> tuple[Tensor, ...]:
        inputs = [observation, to_play] if legal is None else [observation, to_play, legal]
        logits, raw_value = self.network(*inputs)
        value = raw_value.tanh()
        return (logits, value[:, 0], value) if self.network.num_values > 1 else (logits, value)


def write_onnx(model: Model, path: Path) -> float:
    """Returns the largest difference from torch on some positions from random play."""
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    with waiting("Exporting"), torch_threads(1):
        require("onnx", "onnx")
        require("onnxscript", "onnx")
        runtime = require("onnxruntime", "onnx")
        module = _Exported(model.network).eval()
        inputs = some_positions(model.game, _CHECKED, model.network.sees_legal)
        proto = _convert(module, inputs, model.config.net.kind)
        for key, value in _metadata(model).items():
            proto.metadata_props.add(key=key, value=str(value))
        data = proto.SerializeToString()
        difference = _compare(runtime, data, module, inputs)
    with replacing(path) as file:
        file.write(data)
    return difference


def _convert(module: _Exported, inputs: list[Tensor], kind: str) -> Any:
    batch = torch.export.Dim("batch")
    try:
        with _quietly():
            program: Any = torch.onnx.export(
                module,
                tuple(inputs),
                input_names=INPUTS[: len(inputs)],
                output_names=module.outputs,
                dynamic_shapes=[{0: batch}] * len(inputs),
                opset_version=OPSET,
                dynamo=True,
                verbose=False,
            )
    except torch.onnx.OnnxExporterError as error:
        cause = str(error.__cause__ or error).strip().splitlines()[0][:300]
        raise UserError(
            f"torch cannot export the network {kind}: {cause}\n"
            "Its forward must not branch on a tensor's values, call NumPy or fix the batch size."
        ) from error
    proto = program.model_proto
    for node in proto.graph.node:  # stack traces, with the paths of this machine
        del node.metadata_props[:]
    return proto


def _metadata(model: Model) -> dict[str, Any]:
    return {
        "nought_format": 2 if model.network.sees_legal else 1,
        "game": model.game.name,
        "lookahead": int(model.config.search.lookahead),
        **describe_game(model.game).for_onnx,
    }


def _compare(runtime: Any, data: bytes, module: _Exported, inputs: list[Tensor]) -> float:
    """Neither batch has the size that was exported, so a size that was fixed by mistake shows."""
    differences: list[float] = []
    for count in (1, _CHECKED - 1):
        batch = [tensor[:count].clone() for tensor in inputs]
        found = _run(runtime, data, batch)
        with torch.no_grad():
            wanted = [tensor.numpy() for tensor in module(*batch)]
        differences += map(_allowed_difference, module.outputs, found, wanted)
    return max(differences)


def _run(runtime: Any, data: bytes, batch: list[Tensor]) -> list[Array]:
    options = runtime.SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = _ONLY_FATAL
    inputs = {name: tensor.numpy() for name, tensor in zip(INPUTS, batch, strict=False)}
    try:
        return runtime.InferenceSession(data, options, providers=["CPUExecutionProvider"]).run(None, inputs)
    except Exception as error:  # onnxruntime's errors share no base class
        count = len(batch[0])
        raise UserError(f"the exported network does not run on a batch of {count}: {str(error)[:300]}") from error


def _allowed_difference(name: str, found: Array, wanted: Array) -> float:
    """The largest difference in one output. It refuses one that is too large."""
    allowed = TOLERANCE * max(1.0, float(np.abs(wanted).max()) / 10)  # float32 holds a large logit less closely
    difference = float(np.abs(found - wanted).max()) if found.shape == wanted.shape else np.inf
    if not difference <= allowed:  # which is also true of NaN
        raise UserError(f"the exported {name} differ from torch's by {difference:.2g}; nothing was written")
    return difference


@contextmanager
def _quietly() -> Iterator[None]:
    """The exporter logs, warns and prints about its own workings, and about libraries that are not installed."""
    before = logging.root.manager.disable
    logging.disable(logging.ERROR)
    try:
        with warnings.catch_warnings(action="ignore"), redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
            yield
    finally:
        logging.disable(before)
