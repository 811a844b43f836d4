"""From settings to a network."""

import math

import numpy as np
import torch

from envs.adapters.code import missing_code
from envs.errors import UserError
from envs.game import Game, InARow, survey_of
from rl.nets.custom import CustomNet
from rl.nets.mlp import MLP
from rl.nets.network import Network
from rl.nets.one_hot import OneHotMLP
from rl.nets.resnet import HEAD_PLANES, ResNet
from rl.nets.sparse.features import Features
from rl.nets.sparse.lines import line_features
from rl.nets.sparse.marks import MOST_CELLS, MOST_MARKS, MOST_PLANES, read_marks
from rl.nets.sparse.network import SparseNet
from rl.nets.sparse.windows import window_features
from rl.settings.games import NetSettings

MAX_PARAMETERS = 200_000_000


def build_network(game: Game, settings: NetSettings, seed: int, net: str | type | None = None) -> Network:
    """A network with random weights that depend on `seed` alone. torch's generator is left as it was.

    Settings can come from a file, so the class of a custom network comes from `net`, which the user gave, alone.
    """
    with torch.random.fork_rng(devices=[]):
        torch.default_generator.manual_seed(seed)
        if settings.custom:
            if net is None:
                raise missing_code("--net", settings.kind)
            return CustomNet(game, net)
        size = game.num_actions, settings.width, settings.depth
        features = _features(game, settings)
        _check_size(game, settings, features)
        if features is not None:
            return SparseNet(features, game.num_actions, settings).eval()
        if settings.kind == "resnet":
            if len(game.observation_shape) != 3:
                raise UserError(
                    f'net.kind = "resnet" needs observations of shape (planes, rows, columns), '
                    f"and those of {game.name} have shape {game.observation_shape}"
                )
            return ResNet(game.observation_shape, *size).eval()
        if settings.kind == "one-hot" and len(levels := survey_of(game).levels):
            return OneHotMLP(game.observation_shape, *size, levels).eval()
        return MLP(game.observation_shape, *size).eval()


def _features(game: Game, settings: NetSettings) -> Features | None:
    """Those of a sparse network, or None for any other kind."""
    if settings.kind == "lines":
        if not isinstance(game, InARow):
            raise UserError(f'net.kind = "lines" is for k-in-a-row games, and {game.name} is not one')
        return line_features(game, settings.playable)
    if settings.kind == "windows":
        if (marks := read_marks(game)) is None:
            raise UserError(
                f'net.kind = "windows" needs observations of shape (planes, rows, columns) that hold only 0 and 1, '
                f"with at most {MOST_PLANES} planes, {MOST_CELLS:,} cells and {MOST_MARKS} different marks. "
                f"Those of {game.name}, of shape {game.observation_shape}, are not like that."
            )
        marks = marks if settings.playable else marks._replace(playable=np.tile(marks.plain, 2))
        return window_features(game, marks, settings.patterns, settings.views)
    return None


def _check_size(game: Game, settings: NetSettings, features: Features | None) -> None:
    width, inputs = max(settings.width, settings.head), math.prod(game.observation_shape)
    if features is not None:
        table = 4 * features.per_player * settings.width // features.views
        parameters = table + 2 * settings.depth * width**2 + (settings.head or width) * game.num_actions
    elif settings.kind == "resnet":
        parameters = (
            18 * settings.depth * width**2 + HEAD_PLANES * math.prod(game.observation_shape[1:]) * game.num_actions
        )
    else:
        parameters = width * (inputs + (settings.depth - 1) * width + game.num_actions)
    if parameters > MAX_PARAMETERS:
        raise UserError(
            f"net.width = {settings.width} and net.depth = {settings.depth} make about {parameters:,} parameters for "
            f"{inputs:,} observed numbers and {game.num_actions:,} actions; the limit is {MAX_PARAMETERS:,}"
        )
