"""From settings to a network."""

import torch

from envs.adapters.code import missing_code
from envs.errors import UserError
from envs.game import Game, InARow, survey_of
from rl.nets.custom import CustomNet
from rl.nets.mlp import MLP
from rl.nets.network import Network
from rl.nets.one_hot import OneHotMLP
from rl.nets.resnet import ResNet
from rl.nets.sparse.lines import line_features
from rl.nets.sparse.network import SparseNet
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
        _check_size(game, settings)
        if settings.kind == "lines":
            if not isinstance(game, InARow):
                raise UserError(f'net.kind = "lines" is for k-in-a-row games, and {game.name} is not one')
            return SparseNet(line_features(game, settings.playable), game.num_actions, settings).eval()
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


def _check_size(game: Game, settings: NetSettings) -> None:
    per_layer = {"mlp": 1, "one-hot": 1, "lines": 2, "resnet": 18}[settings.kind]
    parameters = per_layer * settings.depth * max(settings.width, settings.head) ** 2
    if settings.kind == "lines" and isinstance(game, InARow):
        parameters += line_features(game, settings.playable).per_player * 4 * settings.width
    if parameters > MAX_PARAMETERS:
        raise UserError(
            f"net.width = {settings.width} and net.depth = {settings.depth} make about {parameters:,} parameters; "
            f"the limit is {MAX_PARAMETERS:,}"
        )
