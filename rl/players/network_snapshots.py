"""A network in training as it was: the `Snapshots` of a ladder."""

import copy
from typing import Any

from rl.nets.growing import grown
from rl.players.network_in_training import NetworkInTraining
from rl.players.player import Player


class NetworkSnapshots:
    def __init__(self, training: NetworkInTraining) -> None:
        self._training = training

    def take(self) -> dict[str, Any]:
        return copy.deepcopy(self._training.network.state_dict())

    def player(self, snapshot: dict[str, Any]) -> Player:
        network = copy.deepcopy(self._training.network)
        network.load_state_dict(grown(snapshot, network))  # the run may have grown since
        return self._training.player_of(network)
