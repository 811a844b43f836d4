"""Whether training worked: a match between a player and what it was before any training."""

import math
from dataclasses import dataclass

import numpy as np

from envs.arrays import Array
from envs.game import Game
from rl.judge.intervals import mean_interval
from rl.judge.match import against, play_match
from rl.judge.openings import FROM_THE_START, make_openings
from rl.judge.time_limit import allow
from rl.players.player import Player

GAMES = 200
FEWEST_PAIRS = 4


@dataclass
class ControlMatch:
    game: Game
    first_pairs: int
    """It begins with so many pairs of games, and plays more at a time while there is time."""
    openings: int
    has_dice: bool
    """Neither player uses chance, so without dice an opening that comes round again gives the same games."""

    def play(self, trained: Player, untrained: Player, seconds: float) -> tuple[str, bool]:
        """The result in words, and whether it shows that something was learned. It takes about `seconds` at most."""
        random = np.random.default_rng(0)
        openings = self._openings(random)
        points = np.empty(0)
        with allow(seconds) as allowance:
            while len(points) < GAMES and allowance.spent < seconds / 2:
                games = min(2 * self.first_pairs + len(points), GAMES - len(points))
                unplayed_first = np.roll(openings, -len(points) // 2, axis=0)
                points = np.append(points, self._points(trained, untrained, games, random, unplayed_first))
        samples = math.inf if self.has_dice else len(openings)
        is_a_sample = samples > 4 * FEWEST_PAIRS
        at_least = self._lowest_mean(points, samples) if is_a_sample else points.mean()
        return self._in_words(points), bool(at_least > 0.5)

    def _openings(self, random: np.random.Generator) -> Array:
        from_start = self.has_dice or self.game.num_players == 1
        return FROM_THE_START if from_start else make_openings(self.game, self.openings, random)

    def _points(self, one: Player, other: Player, games: int, random: np.random.Generator, openings: Array) -> Array:
        """From 0 to 1, for `one`."""
        match = play_match(self.game, against(self.game, one, other), games, random, openings)
        return (match.results[:, 0] + 1) / 2

    def _lowest_mean(self, points: Array, samples: float) -> float:
        return mean_interval(points, 2, samples)[1]

    def _in_words(self, points: Array) -> str:
        return f"it scores {points.mean():.0%} in {len(points)} games"
