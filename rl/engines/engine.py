"""What both protocols share: a player whose time a controller may limit."""

from dataclasses import replace
from importlib import metadata

import numpy as np

from envs.arrays import Array
from envs.errors import UserError
from envs.game import Game
from rl.players.adjustable_player import AdjustablePlayer
from rl.players.strength import Strength, strength_of
from rl.players.timed_search import MOST_BYTES
from rl.runs.model import Model

NAME = "Nought"

MOVES_PLANNED = 25
"""A clock for the whole game is shared among at most so many moves. What is left is shared again, so it never ends."""

SHARE_USED = 0.9
"""How much of a time limit a move takes."""

LAG = 0.02
"""Seconds that are left for the answer to arrive."""


class Refusal(Exception):
    """A command that gets the protocol's error, with this message."""


class Engine:
    def __init__(
        self, model: Model, simulations: int | None, seconds: float | None, level: int | None, seed: int | None
    ) -> None:
        if model.game.scale.several or model.player(0).mixed:
            raise UserError(
                f"an engine's protocol is for two opposed players who see the whole board, and {model.game.name} is "
                "not such a game. Play it with rl.play, or from Python with rl.api.load_player."
            )
        self._model = model
        self._default_simulations = model.simulations(None)
        self._simulations = simulations
        self._seconds = seconds
        self._level = level
        self._random = np.random.default_rng(seed)
        self.play_by(model.game)

    def play_by(self, game: Game) -> None:
        """Search by these rules, whose observations and actions are those that the network knows."""
        self.game = game
        search = replace(self._model, game=game).player(self._simulations)
        self.player = AdjustablePlayer(search, self._strength(self._seconds))
        self.player.clock.new_game()  # a time limit may come with any move, too late to make the clock then

    def move(self, state: Array, moves: list[int], limit: float | None) -> int:
        """The action to play within `limit` seconds. It fills that time, unless a flag asks for less."""
        seconds = self._seconds
        if limit is not None:
            usable = max(limit * SHARE_USED - LAG, 0)
            seconds = usable if seconds is None else min(seconds, usable)
        self.player.strength = self._strength(seconds)
        return self.player.reply(state, moves, self._random)

    def _strength(self, seconds: float | None) -> Strength:
        return strength_of(self._default_simulations, self._simulations, seconds, self._level)

    def limit_memory(self, most_bytes: float) -> None:
        """For the tree of a timed search. With 0 it has its usual limit."""
        self.player.clock.most_bytes = min(int(most_bytes), MOST_BYTES) if most_bytes > 0 else MOST_BYTES

    def moves_planned(self, moves_played: int) -> int:
        """Among how many moves to share a clock that has to last the game. One of them is a reserve."""
        if self.game.facts.unlimited:
            return MOVES_PLANNED
        own_moves_left = (self.game.max_moves - moves_played + 1) // 2
        return min(own_moves_left + 1, MOVES_PLANNED)


def version() -> str:
    try:
        return metadata.version("nought-rl")
    except metadata.PackageNotFoundError:  # a checkout that was never installed
        return "0"
