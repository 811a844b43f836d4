"""The network that a checkpoint of a run on a game holds."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from envs.errors import UserError
from envs.game import Game
from rl.nets.build import build_network
from rl.nets.growing import grown, has_grown
from rl.nets.network import Network
from rl.settings.base import build, flatten
from rl.settings.games import Config, NetSettings
from rl.store.layout import GAME_RUN

KIND = GAME_RUN


def network_with(weights: dict[str, Any], game: Game, config: Config, net: str | type | None, source: Path) -> Network:
    """A network with stored `weights`, and with the inputs that they were trained with."""
    network = build_network(game, config.net, config.seed, net, like=weights)
    load_weights(network, weights, source)
    return network


def grown_network(
    weights: dict[str, Any], was: NetSettings, game: Game, config: Config, net: str | type | None, source: Path
) -> Network:
    """The same, where `config` may ask for a larger network than that of the weights `was`."""
    if not has_grown(was, config.net):
        return network_with(weights, game, config, net, source)
    smaller = network_with(weights, game, config.model_copy(update={"net": was}), net, source)
    network = build_network(game, config.net, config.seed, net, like=weights)
    load_weights(network, grown(smaller.state_dict(), network), source)
    return network


def net_settings(checkpoint: Mapping[str, Any]) -> NetSettings:
    """Those of this checkpoint's own network. Its run may have grown since."""
    return build(Config, flatten(checkpoint["settings"])).net


def load_weights(network: Network, weights: dict[str, Any], source: Path) -> None:
    try:
        network.load_state_dict(weights)
    except (RuntimeError, TypeError) as error:
        cause = str(error).strip().splitlines()[-1].strip()
        raise UserError(f"the weights in {source} do not fit the network: {cause}") from None
