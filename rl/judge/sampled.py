"""Judging by a sample of games against fixed opponents, as many as there is time for."""

from collections.abc import Sequence
from copy import deepcopy
from typing import NamedTuple

import numpy as np

from envs.game import Game
from envs.progress import watching
from rl.judge.judge import Judge, Judgement
from rl.judge.match import Match, against, play_match
from rl.judge.measures import Measure
from rl.players.player import Player, random_among, random_player


class Sampling(NamedTuple):
    measures: Sequence[Measure]
    seed: int
    most_games: int
    fewest_games: int
    """A match of fewer than this would be hardly any quicker."""
    needs_trial: bool
    """Whether one move in each of many games could outlast the allowance, so that the pace is first found from two."""


class SampledJudge(Judge):
    """It plays the random player, and minimax if the `exact` judge knows the best moves.

    That judge goes first and is never cut short, because a proof needs every position.
    """

    group = "random"
    """What the curves of the first match are listed under."""
    cost = 1
    """All its matches take about this many times as long as the first."""

    def __init__(self, game: Game, sampling: Sampling, exact: Judge) -> None:
        super().__init__()
        self.game = game
        self.sampling = sampling
        self.exact = exact
        self._fewest_games = sampling.fewest_games
        self._round = max(2, game.num_players)
        self._pace = 0.0
        """The seconds that all the matches took, for each game of the first."""

    def measure(self, player: Player, judgement: Judgement) -> Player:
        player = self.exact.measure(player, judgement)
        with watching(judgement.allowance.enforce):
            self._play_in_time(player, judgement)
        return player

    def verdict(self, judgement: Judgement) -> str | None:
        return self.exact.verdict(judgement) or self.sampling.measures[0].verdict(self.group, judgement)

    def _play_in_time(self, player: Player, judgement: Judgement) -> None:
        """Play as many games as take `judgement.aim` at the last pace."""
        began = judgement.allowance.spent
        random = self._luck(judgement.iteration)
        games = self._round
        try:
            trial = self._trial(player, random, judgement) if self.sampling.needs_trial and not self._pace else None
            wanted = max(self._fewest_games, self._round, int(self._affordable(judgement)))
            games = min(self.sampling.most_games, wanted // self._round * self._round)
            first = trial if games == self._round else None
            first = first or self._play(player, self.group, random_player(self.game), games, random, judgement)
            self._play_the_rest(player, first, random, judgement)
        except BaseException:
            self._fewest_games = 2
            raise
        finally:
            self._pace = (judgement.allowance.spent - began) / games

    def _luck(self, iteration: int) -> np.random.Generator:
        return np.random.default_rng([self.sampling.seed, iteration])

    def _affordable(self, judgement: Judgement) -> float:
        return judgement.aim / max(self._pace, 1e-9)

    def _trial(self, player: Player, random: np.random.Generator, judgement: Judgement) -> Match:
        """It leaves `random` as it was, so that a resumed run plays the same games as an unbroken one."""
        began = judgement.allowance.spent
        match = self._play(player, self.group, random_player(self.game), self._round, deepcopy(random), judgement)
        self._pace = self.cost * (judgement.allowance.spent - began) / self._round
        return match

    def _play_the_rest(self, player: Player, first: Match, random: np.random.Generator, judgement: Judgement) -> None:
        if self.exact.best_moves is not None:
            self._play(player, "minimax", random_among(self.exact.best_moves), len(first.results), random, judgement)

    def _play(
        self, player: Player, group: str, opponent: Player, games: int, random: np.random.Generator, into: Judgement
    ) -> Match:
        match = play_match(self.game, against(self.game, player, opponent), games, random)
        if match.unfinished:
            into.points[f"{group}/unfinished_rate"] = len(match.unfinished) / games
        for measure in self.sampling.measures:
            measure.note(match, group, into)
        return match
