"""A network as the JSON that player/network.js reads."""

import base64
from typing import Any

import numpy as np
from torch import Tensor

from envs.arrays import Array
from envs.errors import UserError
from rl.nets.network import Network
from rl.nets.one_hot import OneHotMLP
from rl.nets.sparse.direct import GAIN
from rl.nets.sparse.network import SparseNet
from rl.runs.model import Model

KINDS = ("mlp", "one-hot", "lines", "windows", "state")
MOST_WEIGHTS = 100_000_000
"""A browser needs four bytes for each, and its longest text is about 500 MB."""

MOST_EXACT = 2**19
"""A matrix with more weights than this is rounded to a byte for each, or to two."""

MOST_IN_TWO_BYTES = 3_500_000
"""With Pyodide, so many make a page of nearly 20 MB."""


def network_json(model: Model, roomy: bool = False) -> dict[str, Any]:
    """Refuses a network that the module cannot hold. A `roomy` file is large anyway, so it rounds more finely."""
    network = model.network
    kind = model.config.net.kind
    advice = "Export it as ONNX instead, with --out player.onnx"
    if kind not in KINDS:
        raise UserError(f"JavaScript export holds the networks {', '.join(KINDS)}, and not {kind}. {advice}")
    count = sum(weights.numel() for weights in network.parameters())
    if count > MOST_WEIGHTS:
        raise UserError(
            f"this network has {count:,} weights, and the limit in JavaScript is {MOST_WEIGHTS:,}. {advice}"
        )
    rounded = "int16" if roomy and count <= MOST_IN_TWO_BYTES else "int8"
    parts: dict[str, Any] = {"values": network.num_values}
    if isinstance(network, OneHotMLP):
        levels = {name: _pack(getattr(network, name)) for name in ("places", "values", "scales")}
        return parts | {"one_hot": levels, "dense": _dense(network.mlp, rounded)}
    parts["dense"] = _dense(network, rounded)
    if isinstance(network, SparseNet):
        parts["sparse"] = _sparse(network, kind, rounded)
    if network.swap is not None:
        parts["swap"] = _fields(network.swap)
    return parts


def _dense(network: Network, rounded: str) -> dict[str, Any]:
    *hidden, last = network.layers()
    return {
        "hidden": [{"weights": _matrix(layer.weight.T, rounded), "bias": _pack(layer.bias)} for layer in hidden],
        "last": {"weights": _matrix(last.weight, rounded), "bias": _pack(last.bias)},
        "residual": network.residual,
    }


def _sparse(network: SparseNet, kind: str, rounded: str) -> dict[str, Any]:
    features: Any = network.features
    sparse = {
        "table": _matrix(network.table, rounded),
        "width": network.width,
        "per_player": features.per_player,
        "most_selected": features.most_selected,
        "shared": network.shared,
        kind: _fields(features),
    }
    if kind == "windows":
        sparse[kind]["ends"] = _pack(features.move_cells[:, 1])
    if network.extras:
        sparse["scales"] = _pack(network.scales)
    wiring = network.wiring
    if wiring is not None and network.head.direct is not None:
        weights = _matrix(GAIN * network.head.direct, rounded)
        sparse["direct"] = _fields(wiring) | {"places": wiring.slots.shape[1], "weights": weights}
    return sparse


def _fields(record: Any) -> dict[str, Any]:
    """A named tuple of arrays and whole numbers."""
    return {name: _pack(part) if np.ndim(part) else int(part) for name, part in record._asdict().items()}


def _matrix(weights: Tensor, rounded: str) -> dict[str, Any]:
    """A large one as integers of the type `rounded`, with a unit for each row, so that each row uses all its range."""
    if weights.numel() <= MOST_EXACT:
        return _pack(weights)
    units = weights.detach().abs().amax(dim=1).clamp(min=1e-20) / np.iinfo(rounded).max
    return _pack((weights / units[:, None]).round().int()) | {"units": _pack(units)}


def _pack(values: Tensor | Array) -> dict[str, Any]:
    """Flat and in base 64, as float32 or in the smallest type of integer that holds them."""
    array = values.detach().numpy() if isinstance(values, Tensor) else values
    name = "float32"
    if array.dtype.kind != "f":
        name = next(name for name in ("int8", "int16", "int32") if (array.astype(name) == array).all())
    little_endian = array.astype(np.dtype(name).newbyteorder("<"))
    return {"type": name, "data": base64.b64encode(little_endian.tobytes()).decode()}
