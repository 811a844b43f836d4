"""Judging a player in training by matches, where each seat has its own result or its own view.

There is no ladder: Elo is for two opposed players who win or lose, and says nothing of a third, a partner or a pot.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from envs.arrays import Array
from envs.game import Game
from rl.console.figures import rough_percent, roughly
from rl.judge.intervals import mean_interval
from rl.judge.judge import Judge, Judgement
from rl.judge.ladder import Snapshots
from rl.judge.match import Match, against, play_match
from rl.judge.measures import Measure
from rl.judge.openings import make_openings
from rl.judge.sampled import SampledJudge, Sampling
from rl.judge.shares import fair_share, is_cooperative, win_shares
from rl.players.player import Player

SNAPSHOT_SPACING = 1.5
"""A snapshot comes this many times as late as the last. The older of two has then had about half of the training."""


class Shares(Measure):
    """The share of the wins and the mean result, in all and in each of the `seats`, which are given by name."""

    def __init__(self, seats: Sequence[str], has_scores: bool) -> None:
        self.seats = seats
        self.mean = "mean_score" if has_scores else "mean_result"

    def note(self, match: Match, group: str, judgement: Judgement) -> None:
        shares = win_shares(match)[:, 0]
        scores = match.scores()
        points = {self.mean: scores.mean()}
        if not is_cooperative(match):
            points |= {"win_share": shares.mean(), "fair_share": fair_share(match)}
        for seat, name in enumerate(self.seats):
            sat_there = match.seats[:, 0] == seat
            if sat_there.any():
                points[f"{self.mean}_as_{name}"] = scores[sat_there].mean()
                points[f"win_share_as_{name}"] = shares[sat_there].mean()
        judgement.points |= {f"{group}/{name}": float(point) for name, point in points.items()}

        span = match.scale.in_units(1) - match.scale.in_units(-1)
        judgement.margins[f"{group}/win_share"] = self._margin(shares)
        judgement.margins[f"{group}/{self.mean}"] = span * self._margin((match.results[:, 0] + 1) / 2)

    def note_seats(self, match: Match, group: str, judgement: Judgement) -> None:
        """For a match in which the players kept their seats."""
        shares = win_shares(match).mean(axis=0)
        for seat, name in enumerate(self.seats):
            judgement.points[f"{group}/win_share_of_{name}"] = float(shares[seat])
            judgement.points[f"{group}/{self.mean}_of_{name}"] = float(match.scores(seat).mean())

    def verdict(self, group: str, judgement: Judgement) -> str | None:
        points = judgement.points
        mean_tag = f"{group}/{self.mean}"
        share_tag = f"{group}/win_share"
        if mean_tag not in points:
            return None
        where = f"with a {group} player in every other seat"
        mean = f"{self.mean.replace('_', ' ')} of {roughly(points[mean_tag], judgement.margins[mean_tag])}"
        if share_tag not in points:
            return f"has a {mean} {where}"
        share = rough_percent(points[share_tag], judgement.margins[share_tag])
        wins = f"wins {share} of its games {where}, where a fair share is {points[f'{group}/fair_share']:.0%}"
        return f"{wins}, and has a {mean}" if self.mean == "mean_score" else wins

    def _margin(self, points: Array) -> float:
        mean, low, high = mean_interval(points, together=len(self.seats))
        return max(mean - low, high - mean)


class SeatsJudge(SampledJudge):
    """It plays random players, itself as it is and, if there are `snapshots`, itself as it was."""

    cost = 4
    least_seconds = 0

    def __init__(
        self,
        game: Game,
        sampling: Sampling,
        exact: Judge,
        shares: Shares,
        snapshots: Snapshots | None,
        games_vary: bool,
    ) -> None:
        rounds = max(1, sampling.most_games // game.num_players)
        super().__init__(game, sampling._replace(measures=[shares], most_games=rounds * game.num_players), exact)
        self._shares = shares
        self._snapshots = snapshots
        self._games_vary = games_vary
        """By chance or by mixtures, so that they need no openings."""
        self._earlier: list[Any] = []
        """Up to two snapshots, the older first."""
        self._newest_iteration = 0

    def verdict(self, judgement: Judgement) -> str | None:
        exact = self.exact.verdict(judgement)
        sampled = self._shares.verdict(self.group, judgement)
        return f"{exact}. It {sampled}" if exact and sampled else exact or sampled

    def state(self) -> dict[str, Any]:
        return {"iteration": self._newest_iteration, "weights": self._earlier}

    def restore(self, state: dict[str, Any]) -> None:
        self._newest_iteration = state["iteration"]
        self._earlier = list(state["weights"])

    def _play_the_rest(self, player: Player, first: Match, random: np.random.Generator, judgement: Judgement) -> None:
        games = len(first.results)
        earlier = self._earlier_self(judgement.iteration)
        if earlier is not None:
            openings = self._openings(games // self.game.num_players, random)
            match = play_match(self.game, against(self.game, player, earlier), games, random, openings)
            self._shares.note(match, "earlier_self", judgement)
        openings = self._openings(games, random)
        match = play_match(self.game, against(self.game, player, player), games, random, openings, rotate=False)
        self._shares.note_seats(match, "seats", judgement)

    def _openings(self, count: int, random: np.random.Generator) -> Array | None:
        return None if self._games_vary else make_openings(self.game, count, random)

    def _earlier_self(self, iteration: int) -> Player | None:
        """It also takes a snapshot, if one is due."""
        if self._snapshots is None:
            return None
        if not self._earlier or iteration >= SNAPSHOT_SPACING * self._newest_iteration:
            self._earlier = [*self._earlier[-1:], self._snapshots.take()]
            self._newest_iteration = iteration
        return self._snapshots.player(self._earlier[0]) if len(self._earlier) > 1 else None
