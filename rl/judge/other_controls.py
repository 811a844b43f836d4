"""The `ControlMatch` of a game with scores, those of solitaires, and the choice among them."""

import numpy as np

from envs.arrays import Array
from envs.facts import Facts
from rl.judge.against_untrained import ControlMatch
from rl.judge.match import play_match
from rl.judge.seats_control import SeatsControl
from rl.players.player import Player


def control_for(facts: Facts) -> type[ControlMatch]:
    if facts.players == 1:
        return ScoredSolitaireControl if facts.scores else SolitaireControl
    if facts.several or facts.hidden:
        return SeatsControl
    return ScoredControl if facts.scores else ControlMatch


class ScoredControl(ControlMatch):
    def _lowest_mean(self, points: Array, samples: float) -> float:
        """Two standard errors below the mean. Scores may use so little of their range that no other bound says much."""
        pairs = points.reshape(-1, 2).mean(axis=1)
        return float(pairs.mean() - 2 * pairs.std(ddof=1) / np.sqrt(len(pairs)))


class SolitaireControl(ControlMatch):
    """A pair is a game of each player with the same dice. The trained one wins what the other fails to get."""

    def _points(self, one: Player, other: Player, games: int, random: np.random.Generator, openings: Array) -> Array:
        seed = random.integers(2**63)
        own = play_match(self.game, [one], games // 2, np.random.default_rng(seed)).results
        others = play_match(self.game, [other], games // 2, np.random.default_rng(seed)).results
        return (np.column_stack([own, -others]).ravel() + 1) / 2

    def _in_words(self, points: Array) -> str:
        own = self.game.scale.in_units(2 * points[::2].mean() - 1)
        others = self.game.scale.in_units(1 - 2 * points[1::2].mean())
        return f"its mean result is {own:.4g} to {others:.4g}, in {len(points) // 2} games each"


class ScoredSolitaireControl(SolitaireControl, ScoredControl):
    pass
