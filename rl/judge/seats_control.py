"""The `ControlMatch` of a game in which each seat has its own result or its own view."""

import math
from dataclasses import dataclass

import numpy as np

from envs.arrays import Array
from rl.judge.against_untrained import FEWEST_PAIRS, GAMES, ControlMatch
from rl.judge.match import Match, against, play_match
from rl.judge.shares import is_cooperative, win_shares
from rl.judge.time_limit import allow
from rl.players.player import Player, random_player

MOST_ROUNDS = 1000
"""A deal can matter far more than the play, so it goes on past `GAMES` while the result is unclear."""


@dataclass
class SeatsControl(ControlMatch):
    """In each round the trained player takes every seat, among untrained ones, who also play that deal on their own.

    It has learned if it gets more than they do. Where all win or lose together, it has itself for partners.
    """

    def play(self, trained: Player, untrained: Player, seconds: float) -> tuple[str, bool]:
        random = np.random.default_rng(0)
        openings = self._openings(random)
        most_rounds = MOST_ROUNDS if self.has_dice else len(openings)
        matches: list[Match] = []
        gains = np.empty(0)
        with allow(seconds) as allowance:
            anyone = random_player(self.game)
            together = is_cooperative(self._rounds(anyone, anyone, FEWEST_PAIRS, 0, openings))
            while not matches or (len(gains) < most_rounds and allowance.spent < seconds / 2 and self._is_open(gains)):
                rounds = min(max(self.first_pairs, len(gains)), most_rounds - len(gains))
                unplayed_first = np.roll(openings, -len(gains), axis=0)
                seed = int(random.integers(2**63))
                match = self._rounds(trained, trained if together else untrained, rounds, seed, unplayed_first)
                usual = self._rounds(untrained, untrained, rounds, seed, unplayed_first)
                matches.append(match)
                gains = np.append(gains, (match.results - usual.results)[:, 0].reshape(rounds, -1).mean(axis=1))
        return self._matches_in_words(matches, together), _least_mean(gains) > 0

    def _rounds(self, player: Player, others: Player, rounds: int, seed: int, openings: Array) -> Match:
        games = rounds * self.game.num_players
        return play_match(self.game, against(self.game, player, others), games, np.random.default_rng(seed), openings)

    def _is_open(self, gains: Array) -> bool:
        """Whether more games are wanted."""
        return len(gains) * self.game.num_players < GAMES or _least_mean(gains) <= 0

    def _matches_in_words(self, matches: list[Match], together: bool) -> str:
        scores = np.concatenate([match.scores() for match in matches])
        games = f"{len(scores):,} games"
        if unfinished := sum(len(match.unfinished) for match in matches):
            games += f" ({unfinished:,} of them unfinished)"
        if together:
            return f"its mean result with itself in every seat is {scores.mean():z.3g} in {games}"
        if self.game.scale.score_range:
            return f"its mean score is {scores.mean():z.3g} in {games}"
        shares = np.concatenate([win_shares(match) for match in matches])
        return f"it wins {shares[:, 0].mean():.0%} of {games}, where a fair share is {shares.mean():.0%}"


def _least_mean(gains: Array) -> float:
    """Two standard errors below the mean. So few rounds are all that there are, and no sample."""
    if len(gains) < FEWEST_PAIRS:
        return float(gains.mean())
    return float(gains.mean() - 2 * gains.std(ddof=1) / math.sqrt(len(gains)))
