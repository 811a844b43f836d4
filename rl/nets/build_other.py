"""From settings to any network but the plain MLP. Each kind is imported when it is chosen."""

import math
from collections.abc import Mapping
from typing import Any

from envs.code_spelling import missing_code
from envs.errors import UserError
from envs.facts import Survey
from envs.game import Game
from rl.nets.mlp import build_mlp, check_mlp_size
from rl.nets.network import Network, check_size, values_for
from rl.settings.games import NetSettings


def build_other(game: Game, settings: NetSettings, net: str | type | None, like: Mapping[str, Any] | None) -> Network:
    facts = game.facts
    if settings.custom:
        return _custom(game, settings, net)
    if settings.kind == "lines":
        from rl.nets.build_sparse import lines_network

        if facts.in_a_row is None:
            raise UserError(f'net.kind = "lines" is for k-in-a-row games, and {game.name} is not one')
        return lines_network(game, settings, facts.colour_swap)
    if settings.kind == "windows":
        from rl.nets.build_sparse import windows_network

        return windows_network(game, settings, facts.planes_shape, facts.colour_swap, like)
    if settings.kind == "state":
        from rl.nets.build_state import state_network

        return state_network(game, settings, like)
    if settings.kind == "resnet":
        return _resnet(game, settings)
    return _one_hot(game, settings, facts.survey, like)


def _one_hot(game: Game, settings: NetSettings, survey: Survey, like: Mapping[str, Any] | None) -> Network:
    from rl.nets.one_hot import OneHotMLP, levels_of, stored_levels

    check_mlp_size(game, settings)
    levels = levels_of(game, survey) if like is None else stored_levels(game, like)
    if not len(levels):
        return build_mlp(game, settings)
    return OneHotMLP(game.observation_shape, game.num_actions, settings.width, settings.depth, levels, values_for(game))


def _custom(game: Game, settings: NetSettings, net: str | type | None) -> Network:
    from rl.nets.custom import CustomNet

    if net is None:
        raise missing_code("--net", settings.kind)
    return CustomNet(game, net)


def _resnet(game: Game, settings: NetSettings) -> Network:
    from rl.nets.resnet import HEAD_PLANES, ResNet

    blocks = 18 * settings.depth * max(settings.width, settings.head) ** 2  # two 3 x 3 convolutions each
    policy_head = HEAD_PLANES * math.prod(game.observation_shape[1:]) * game.num_actions
    check_size(game, settings, blocks + policy_head)
    if len(game.observation_shape) != 3:
        raise UserError(
            f'net.kind = "resnet" needs observations of shape (planes, rows, columns), '
            f"and those of {game.name} have shape {game.observation_shape}"
        )
    return ResNet(game.observation_shape, game.num_actions, settings.width, settings.depth, values_for(game))
