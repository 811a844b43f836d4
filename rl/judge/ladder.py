"""Judging by a ladder: where nothing is exact, a player in training gets its Elo from the players that it was."""

from collections import deque
from typing import Any, Protocol

import numpy as np

from envs.game import Game
from rl.console.figures import roughly
from rl.judge.judge import Judge, Judgement
from rl.judge.match import Match, against, play_match
from rl.judge.openings import FROM_THE_START, make_openings
from rl.judge.ratings import Pairing, fit_ratings
from rl.judge.sampled import SampledJudge, Sampling
from rl.judge.time_limit import OutOfTime
from rl.players.fixed_opponents import greedy_player
from rl.players.player import Player

FIXED_PLAYERS = 2
"""The random and the greedy player come first in the numbering, and the rungs follow, oldest first."""

RUNGS_PLAYED = 3

RUNG_SPACING = 1.05
"""A rung comes at least this many times as late as the one before, so that no run has more than a few hundred."""

OUTGROWN = 800
"""A lead in Elo at which games against the greedy player have nothing more to say."""

LEAN_GAMES = 10
"""With time for fewer games than this, only the last rung and whoever is rated 0 are played."""


class Snapshots(Protocol):
    """Keeps a player that is learning as it was."""

    def take(self) -> Any:
        """The player as it is now, as data that a checkpoint can hold."""

    def player(self, snapshot: Any) -> Player: ...


class Ladder:
    """A rung is a snapshot of the player.

    A player with a look-ahead sweeps the random one even untrained, and sweeps would leave the scale adrift. For such a
    game, `greedy_is_zero`. Where a game `has_dice`, an opening that is played again gives new games.
    With no `snapshots` there are no old selves to play, and the ratings come from the fixed players alone.
    """

    def __init__(self, game: Game, snapshots: Snapshots | None, greedy_is_zero: bool, has_dice: bool) -> None:
        self.game = game
        self.zero = "a player that looks one move ahead" if greedy_is_zero else "a random player"
        """Who is rated 0."""
        self.pairings: list[Pairing] = []
        self.iterations: list[int] = []
        """When each rung was added."""
        self._snapshots = snapshots
        self._has_dice = has_dice
        self._greedy_is_zero = greedy_is_zero
        self._greedy = 0 if greedy_is_zero else 1
        self._random = 1 - self._greedy
        self._newest: deque[Any] = deque(maxlen=RUNGS_PLAYED)
        self._lead = 0.0
        self._greedy_is_slow = False

    def climb(
        self, player: Player, iteration: int, against_random: Match, random: np.random.Generator, lean: bool = False
    ) -> dict[str, float]:
        """Rate the player as it is now, from every game played so far, and make it the next rung.

        It plays each opponent 40% as often as it played the random one. If it is stopped, no rung is added.
        """
        number = FIXED_PLAYERS + len(self.iterations)
        games = len(against_random.results)
        pairings = [Pairing(number, self._random, against_random.points(), games)]
        for other, opponent in self._opponents(number, lean).items():
            try:
                match = self._play(player, other, opponent, max(1, games // 5), random)
                pairings.append(Pairing(number, other, match.points(), len(match.results)))
            except OutOfTime:
                # With no look-ahead the greedy player tries every move, which can cost more than all the rest.
                if other != self._greedy or self._greedy_is_zero:
                    raise
                self._greedy_is_slow = True
        self.pairings += pairings
        self.iterations.append(iteration)
        if self._snapshots is not None:
            self._newest.append(self._snapshots.take())
        ratings, errors = fit_ratings(self.pairings, number + 1)
        self._lead = float(ratings[-1] - ratings[self._greedy])
        return {"ladder/elo": float(ratings[-1]), "ladder/elo_error": float(errors[-1])}

    def _opponents(self, number: int, lean: bool) -> dict[int, Player]:
        """By their numbers: the rungs from the newest down, and then the greedy player."""
        rungs = list(reversed(self._newest))[: 1 if lean else RUNGS_PLAYED]
        opponents = {}
        if self._snapshots is not None:
            opponents = {number - back: self._snapshots.player(rung) for back, rung in enumerate(rungs, 1)}
        is_wanted = self._greedy_is_zero or not lean
        is_outgrown = bool(opponents) and self._lead >= OUTGROWN
        if is_wanted and not is_outgrown and not self._greedy_is_slow:
            opponents[self._greedy] = greedy_player(self.game)
        return opponents

    def _play(self, player: Player, other: int, opponent: Player, pairs: int, random: np.random.Generator) -> Match:
        openings = FROM_THE_START if self._has_dice else make_openings(self.game, pairs, random)
        replays_differ = other == self._greedy or self._has_dice
        games = 2 * (pairs if replays_differ else len(openings))
        return play_match(self.game, against(self.game, player, opponent), games, random, openings)

    def state(self) -> dict[str, Any]:
        """It holds the newest rungs, because snapshots on disk may be thinned away."""
        rungs = list(self._newest)
        return {"pairings": self.pairings, "iterations": self.iterations, "lead": self._lead, "weights": rungs}

    def restore(self, state: dict[str, Any]) -> None:
        self.pairings = [Pairing(*pairing) for pairing in state["pairings"]]
        self.iterations = state["iterations"]
        self._lead = state["lead"]
        self._newest.extend(state["weights"])


class LadderJudge(SampledJudge):
    """Each judgement adds a rung."""

    cost = 5
    least_seconds = 0

    def __init__(self, game: Game, sampling: Sampling, exact: Judge, ladder: Ladder) -> None:
        super().__init__(game, sampling, exact)
        self.ladder = ladder

    def is_ready(self, iteration: int) -> bool:
        return iteration >= RUNG_SPACING * max(self.ladder.iterations, default=0)

    def verdict(self, judgement: Judgement) -> str | None:
        if "ladder/elo" not in judgement.points:
            return super().verdict(judgement)
        elo = roughly(judgement.points["ladder/elo"], judgement.points["ladder/elo_error"])
        return f"is rated {elo} Elo, where {self.ladder.zero} is 0"

    def state(self) -> dict[str, Any]:
        return self.ladder.state()

    def restore(self, state: dict[str, Any]) -> None:
        self.ladder.restore(state)

    def _play_the_rest(self, player: Player, first: Match, random: np.random.Generator, judgement: Judgement) -> None:
        lean = self._affordable(judgement) < LEAN_GAMES
        judgement.points |= self.ladder.climb(player, judgement.iteration, first, random, lean)
