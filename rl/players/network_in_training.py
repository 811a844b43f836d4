"""A network whose weights are changing, as a player with no search."""

from typing import TYPE_CHECKING

from envs.game import Game
from rl.nets.evaluator import make_evaluator
from rl.nets.hardware import Hardware
from rl.nets.network import Network
from rl.players.search_player import SearchPlayer, network_player
from rl.settings.games import Config

if TYPE_CHECKING:
    from rl.players.mixture import Mixture


class NetworkInTraining:
    def __init__(self, game: Game, network: Network, hardware: Hardware, config: Config) -> None:
        self._game = game
        self.network = network
        self._hardware = hardware
        self._config = config
        self._current = self.player_of(network)

    def now(self) -> "SearchPlayer | Mixture":
        if isinstance(self._current, SearchPlayer):
            self._current.searcher.clear()  # its cache has the answers of older weights
        return self._current

    def player_of(self, network: Network) -> "SearchPlayer | Mixture":
        evaluate = make_evaluator(self._game, network, self._hardware)
        return network_player(self._game, evaluate, self._config.search, self._config.judge, 0)
