"""An Elo rating for a network in training, where nothing exact can judge it: it plays the networks that it was."""

import copy
from collections import deque
from collections.abc import Callable
from typing import Any

import numpy as np

from envs.game import Game, HasLookahead
from rl.judge.elo import Pairing, fit_ratings
from rl.judge.match import Match, play_match
from rl.judge.openings import make_openings
from rl.judge.players import Player, greedy_player
from rl.nets.network import Network

FIXED_PLAYERS = 2
"""The random and the greedy player come first in the numbering, and the rungs follow, oldest first."""

RUNGS_PLAYED = 3
OUTGROWN = 800
"""A lead in Elo at which games against the greedy player have nothing more to say."""


class Ladder:
    """A rung is a snapshot of the network. `player_of` makes a player of one, and `games` is per opponent."""

    def __init__(self, game: Game, network: Network, player_of: Callable[[Network], Player], games: int) -> None:
        self.game, self.network, self.player_of, self.games = game, network, player_of, games
        # An untrained network with a look-ahead sweeps the random player, and sweeps would leave the scale adrift.
        self._greedy, self._random = (0, 1) if isinstance(game, HasLookahead) else (1, 0)
        self.zero = "a random player" if self._greedy else "a player that looks one move ahead"
        """Who is rated 0."""
        self.pairings: list[Pairing] = []
        self.iterations: list[int] = []
        """When each rung was added."""
        self._newest: deque[Network] = deque(maxlen=RUNGS_PLAYED)
        self._lead = 0.0

    def climb(self, iteration: int, against_random: Match, random: np.random.Generator) -> dict[str, float]:
        """Rate the network as it is now, from every game played so far, and make it the next rung."""
        number, player = FIXED_PLAYERS + len(self.iterations), self.player_of(self.network)
        opponents = {number - back: self.player_of(rung) for back, rung in enumerate(reversed(self._newest), start=1)}
        if self._lead < OUTGROWN:
            opponents[self._greedy] = greedy_player(self.game)
        self.pairings.append(Pairing(number, self._random, against_random.points, len(against_random.results)))
        for other, opponent in opponents.items():
            openings = make_openings(self.game, self.games // 2, random)
            games = self.games if other == self._greedy else 2 * len(openings)
            match = play_match(self.game, player, opponent, games, random, openings=openings)
            self.pairings.append(Pairing(number, other, match.points, games))
        self.iterations.append(iteration)
        self._newest.append(copy.deepcopy(self.network))
        ratings, errors = fit_ratings(self.pairings, number + 1)
        self._lead = float(ratings[-1] - ratings[self._greedy])
        return {"ladder/elo": float(ratings[-1]), "ladder/elo_error": float(errors[-1])}

    def state(self) -> dict[str, Any]:
        """It holds the newest rungs' weights, because snapshots on disk may be thinned away."""
        weights = [rung.state_dict() for rung in self._newest]
        return {"pairings": self.pairings, "iterations": self.iterations, "lead": self._lead, "weights": weights}

    def restore(self, state: dict[str, Any]) -> None:
        self.pairings = [Pairing(*pairing) for pairing in state["pairings"]]
        self.iterations, self._lead = state["iterations"], state["lead"]
        for weights in state["weights"]:
            self._newest.append(copy.deepcopy(self.network))
            self._newest[-1].load_state_dict(weights)
