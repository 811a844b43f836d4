"""From settings to a sparse network, whose features are a board's lines or its windows."""

import math
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import numpy as np

from envs.arrays import Array
from envs.errors import UserError
from envs.facts import Symmetry
from envs.game import Game
from rl.nets.network import check_size, values_for
from rl.nets.sparse.features import Features
from rl.nets.sparse.line_layout import line_features
from rl.nets.sparse.marks import MOST_CELLS, MOST_MARKS, MOST_PLANES, read_marks
from rl.nets.sparse.network import STORED, SparseNet
from rl.nets.sparse.window_layout import window_features
from rl.nets.sparse.windows import stored_windows
from rl.nets.stored_weights import as_array
from rl.settings.games import NetSettings


def lines_network(game: Game, settings: NetSettings, colour_swap: Symmetry | None) -> SparseNet:
    return _network(game, settings, line_features(game, settings.playable), np.ones(0), colour_swap)


def windows_network(
    game: Game,
    settings: NetSettings,
    planes_shape: tuple[int, ...],
    colour_swap: Symmetry | None,
    like: Mapping[str, Any] | None,
) -> SparseNet:
    stored = None if like is None else _stored_windows(game, planes_shape, like)
    features, scales = stored or _new_windows(game, settings)
    return _network(game, settings, features, scales, colour_swap)


def _stored_windows(game: Game, shape: tuple[int, ...], like: Mapping[str, Any]) -> tuple[Features, Array] | None:
    """A checkpoint's windows and scales. None if they do not fit the game, which loading its weights will report."""
    wanted = [name for name in like if name.startswith(STORED) or name == "scales"]
    arrays = {name.removeprefix(STORED): as_array(like[name]) for name in wanted}
    scales = arrays.get("scales", np.ones(0))
    with suppress(KeyError, ValueError, IndexError):
        if len(scales) + math.prod(shape) == math.prod(game.observation_shape):
            return stored_windows(arrays, shape, game.num_actions), scales
    return None


def _new_windows(game: Game, settings: NetSettings) -> tuple[Features, Array]:
    marks = read_marks(game)
    if marks is None:
        raise UserError(
            f'net.kind = "windows" needs board_rows, or observations (planes, rows, columns) of only 0 and 1, '
            f"with at most {MOST_PLANES} planes, {MOST_CELLS:,} cells and {MOST_MARKS} different marks. "
            f"Those of {game.name}, of shape {game.observation_shape}, are not like that."
        )
    if not settings.playable:
        marks = marks._replace(playable=np.tile(marks.plain, 2))
    return window_features(game, marks, settings.patterns, settings.views), marks.scales


def _network(
    game: Game, settings: NetSettings, features: Features, scales: Array, colour_swap: Symmetry | None
) -> SparseNet:
    """`scales` are those of the numbers that follow the board in the observation."""
    if settings.shared and colour_swap is None:
        raise UserError(f"net.shared = true is for Othello and Hex, whose colours can be swapped, and not {game.name}")
    return sparse_network(game, settings, features, scales, colour_swap if settings.shared else None)


def sparse_network(
    game: Game, settings: NetSettings, features: Features, scales: Array, colour_swap: Symmetry | None
) -> SparseNet:
    table = 4 * features.per_player * settings.width // features.views
    blocks = 2 * settings.depth * max(settings.width, settings.head) ** 2
    check_size(game, settings, table + blocks + (settings.head or settings.width) * game.num_actions)
    return SparseNet(features, game.num_actions, settings, scales, colour_swap, game.num_players, values_for(game))
