"""Reporting on players: what an exact judge finds of each, and its match against one chosen opponent."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from envs.arrays import Array
from envs.game import Game
from envs.progress import part
from rl.judge.judge import Judge
from rl.judge.match import Match, against, play_match
from rl.judge.match_figures import Figures, summary_of
from rl.players.opponent import Opponent
from rl.players.player import Player


@dataclass(frozen=True)
class Arena:
    """Every player gets the same openings and dice, and an opponent that begins with the same seed."""

    game: Game
    exact: Judge
    measures: Sequence[Figures]
    opponent: Opponent
    games: int
    seed: int = 0
    openings: Array | None = None
    has_dice: bool = False

    def report(self, player: Player, searches: bool = True) -> tuple[dict[str, Any], Match]:
        """The player's part of a report, and its games. Only one that `searches` meets another run's search."""
        with part(0, 0.5):
            proven, player = self.exact.report(player, np.random.default_rng(self.seed))
        with part(0.5, 1):
            figures, match = self.play(player, searches)
        return figures | proven, match

    def play(self, player: Player, searches: bool = True) -> tuple[dict[str, Any], Match]:
        """`report`, without the exact judge."""
        players = against(self.game, player, self.opponent.player_for(searches))
        match = play_match(self.game, players, self.games, np.random.default_rng(self.seed), self.openings)
        figures = summary_of(match)
        samples = self._samples(figures["distinct_games"], players)
        for measure in self.measures:
            figures |= measure(match, len(players), samples)
        return figures, match

    def _samples(self, distinct_games: int, players: Sequence[Player]) -> float:
        """Where nothing may have been left to chance, a game that is played again does not narrow an interval."""
        if self.opponent.may_repeat and not self.has_dice and not any(player.mixed for player in players):
            return distinct_games / self.game.num_players
        return math.inf
