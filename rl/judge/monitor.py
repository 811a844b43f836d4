"""What is measured while a network trains. It only ever reaches the curves, never the training."""

from collections.abc import Callable
from time import perf_counter
from typing import Any

import numpy as np

from envs.batches import random_actions
from envs.game import Adapted, Array, Game, in_python, survey_of
from rl.exact import Solver, book, enumerate_positions, exact_solver
from rl.exact.alphabeta import AlphaBeta
from rl.judge.allowance import Allowance, allow
from rl.judge.exhaustive import Examiner
from rl.judge.ladder import Ladder
from rl.judge.match import Match, play_match
from rl.judge.picture import draw_policy
from rl.judge.players import Player, SearchPlayer, network_player, random_player
from rl.judge.suites import Suite, generate_suite
from rl.nets.evaluator import make_evaluator
from rl.nets.hardware import Hardware
from rl.nets.network import Network
from rl.settings.games import Config

SHARE = 0.04
"""Of the run's time, for all the judgements. Setting up may take as much again."""

MATCH_SHARE = 0.01
"""Of the run's time, for the matches of one judgement."""

LEAST_SECONDS = 3
"""However short the run, this much is allowed for setting up, for one judgement, and for the exact curves."""

SETUP_SECONDS = 60
"""For setting up, where the budget is in iterations and so says nothing of the time."""

RUNG_SPACING = 1.05
"""A rung comes at least this many times as late as the one before, so that no run has more than a few hundred."""

RUNG_COST = 5
"""A rung takes about this many times as long as its match against the random player."""

_HEADLINES = ("minimax/optimal_share", "minimax/mistake_rate")
"""These get a second name, because the HParams page opens with the first five curves in the alphabet."""


def best_opponent(game: Game, solver: Solver | None) -> str:
    """The best judge of a run that answers in good time, found without a search. `solver` is the monitor's, if any."""
    if solver is None and not isinstance(game, Adapted):
        solver = exact_solver(game, use_book=False)
    if solver is None:
        exact = survey_of(game).positions is not None
    else:
        exact = _within_reach(solver) or (game.name == book.GAME and book.installed())
    return "minimax" if exact else "mcts:1000"


def _solver_in_time(game: Game, allowance: Allowance) -> Solver:
    """A game that was too large to survey may take minutes to list, so the allowance can end that."""
    if isinstance(game, Adapted) and survey_of(game).positions is None:
        table = enumerate_positions(game, on_progress=lambda positions: allowance.check())
        return Solver(game, table or AlphaBeta(game))
    return exact_solver(game, use_book=False)


def _within_reach(solver: Solver) -> bool:
    return not solver.is_general and solver.within_reach


class Monitor:
    """Judges the network alone: on every position of a small game, else on generated ones, else on a ladder.

    `state` is what `state()` gave when the run was saved.
    """

    def __init__(
        self, game: Game, network: Network, hardware: Hardware, config: Config, state: dict[str, Any] | None = None
    ) -> None:
        def player_of(network: Network) -> SearchPlayer:
            return network_player(game, make_evaluator(game, network, hardware), config.search, config.judge, 0)

        self.game, self.config, self.player = game, config, player_of(network)
        self.solver: Solver | None = None
        self.examiner: Examiner | None = None
        self.suite: Suite | None = None
        exact = False
        with allow(max(LEAST_SECONDS, SHARE * 60 * config.minutes) if config.minutes else SETUP_SECONDS) as allowance:
            exact = self._set_up(allowance)
        self.ladder = None if exact else Ladder(game, network, player_of)
        self._seconds, self._last_cost = map(float, state["seconds"] if state else (0, 0))
        if self.ladder and state and state["ladder"]:
            self.ladder.restore(state["ladder"])
        self._pace = 0.0
        """The seconds that a rung takes, for each game that it has against the random player."""
        self._scalars: dict[str, float] = {}
        self._moves = np.empty(0, np.int64)

    def _set_up(self, allowance: Allowance) -> bool:
        """Solve what the network will be asked. Returns whether that says enough, so that no ladder is needed."""
        self.solver = solver = _solver_in_time(self.game, allowance)
        if solver.table is not None:
            self.examiner = Examiner(solver.table)
            return True
        solver.on_nodes = lambda nodes: allowance.check()
        try:
            self.suite = generate_suite(solver, self.config.judge.positions)
        finally:
            solver.on_nodes = None
        # Past the solver's reach, the positions that it can solve are endgames, which say little about a whole game.
        return _within_reach(solver) or self.game.name == book.GAME

    def is_due(self, iteration: int, seconds: float) -> bool:
        """A judgement waits until the run, `seconds` old, can afford one now and another when it ends."""
        if iteration % self.config.judge.every:
            return False
        if iteration == 0:
            return True
        cost = self._seconds + 2 * self._last_cost
        if self.ladder is None:
            return cost <= max(LEAST_SECONDS, SHARE * seconds)
        return cost <= SHARE * seconds and iteration >= RUNG_SPACING * max(self.ladder.iterations, default=0)

    def measure(self, iteration: int, seconds: float = 0, check: Callable[[], None] = lambda: None) -> dict[str, float]:
        """Points for the curves, less those of matches that ran out of time. `check` is called often, and may raise."""
        began, self._scalars = perf_counter(), {}
        self.player.searcher.clear()
        with allow(max(LEAST_SECONDS, MATCH_SHARE * max(seconds, 60 * self.config.minutes))) as allowance:
            self._judge(iteration, allowance, check)
        scalars, self._last_cost = self._scalars, allowance.spent
        scalars |= {f"headline/{tag.replace('/', '_')}": scalars[tag] for tag in _HEADLINES if tag in scalars}
        if iteration:  # the first comes before the run's clock starts
            self._seconds += perf_counter() - began
            scalars["speed/judging_seconds"] = self._seconds
        return scalars

    def state(self) -> dict[str, Any]:
        return {"seconds": [self._seconds, self._last_cost], "ladder": self.ladder and self.ladder.state()}

    def _judge(self, iteration: int, allowance: Allowance, check: Callable[[], None]) -> None:
        """The exact measures come first, and are never cut short, because a proof needs every position."""

        def in_time(_share: float) -> None:
            check()
            allowance.check()

        scalars, opponents = self._scalars, {"random": random_player(self.game)}
        player: Player = self.player
        if (examiner := self.examiner) is not None:
            self._moves, values = self._decide(examiner.states, check)
            scalars["minimax/optimal_share"] = examiner.optimal_share(self._moves)
            scalars["minimax/value_error"] = float(np.abs(values - examiner.values).mean())
            player = examiner.as_player(self._moves)
            opponents["minimax"] = lambda states, random: random_actions(examiner.optimal_moves(states), random)
        elif self.suite is not None:
            moves, values = self._decide(self.suite.states, check)
            scalars["minimax/mistake_rate"] = self.suite.grade(moves, values)["mistake_rate"]
            scalars["minimax/value_error"] = float(np.abs(values - self.suite.values).mean())
        random = np.random.default_rng([self.config.seed, iteration])
        if self.ladder is None:
            for name, opponent in opponents.items():
                self._record(name, play_match(self.game, player, opponent, self.config.judge.games, random, in_time))
        else:
            self._climb(self.ladder, iteration, allowance, random, in_time)

    def _decide(self, states: Array, check: Callable[[], None]) -> tuple[Array, Array]:
        moves, values = [], []
        for result in self.player.search(states):
            check()
            moves.append(result.moves)
            values.append(result.value)
        return np.concatenate(moves), np.concatenate(values)

    def _climb(
        self,
        ladder: Ladder,
        iteration: int,
        allowance: Allowance,
        random: np.random.Generator,
        in_time: Callable[[float], None],
    ) -> None:
        """Add a rung, of as many games as would take half the allowance at the pace of the last one."""

        def against_random(games: int) -> Match:
            match = play_match(self.game, self.player, random_player(self.game), games, random, in_time)
            self._record("random", match)
            return match

        trial = None
        if in_python(self.game) and not self._pace:  # one move in each of many games could outlast the allowance
            trial = against_random(2)
            self._pace = RUNG_COST * allowance.spent / 2
        affordable = allowance.seconds / 2 / max(self._pace, 1e-9)
        games = min(self.config.judge.games, max(2, int(affordable) // 2 * 2))
        try:
            match = trial if trial and games == 2 else against_random(games)
            self._scalars |= ladder.climb(iteration, match, random, in_time)
        finally:
            self._pace = allowance.spent / games

    def _record(self, opponent: str, match: Match) -> None:
        for rate, result in (("win_rate", 1), ("draw_rate", 0), ("loss_rate", -1)):
            self._scalars[f"{opponent}/{rate}"] = float((match.results == result).mean())

    def opening_picture(self) -> Array:
        self.player.searcher.clear()
        result = next(self.player.search(self.game.initial(1)))
        return draw_policy(self.game, result.by_action(result.prior, self.game.num_actions)[0])

    def verdict(self) -> str:
        """The latest `measure`, in a sentence."""
        scalars = self._scalars
        who = "The network with its look-ahead and no search" if self.config.search.lookahead else "The network alone"
        if self.examiner is not None:
            total = len(self.examiner.states)
            right = round(scalars["minimax/optimal_share"] * total)
            beaten = self.examiner.find_defeat(self._moves)
            share = f"all {total:,}" if right == total else f"{right:,} of {total:,}"
            return f"{who} is optimal in {share} positions, and {'can be beaten' if beaten else 'is unbeatable'}."
        if self.ladder is not None and "ladder/elo" in scalars:
            elo, error = scalars["ladder/elo"], scalars["ladder/elo_error"]
            return f"{who} is rated {elo:,.0f} +/- {error:,.0f} Elo, where {self.ladder.zero} is 0."
        if self.suite is not None:
            rate, count = scalars["minimax/mistake_rate"], len(self.suite.states)
            return f"{who} makes a mistake in {rate:.1%} of {count:,} generated positions that allow one."
        if "random/win_rate" in scalars:
            return f"{who} wins {scalars['random/win_rate']:.0%} of its games against a random player."
        return "The network was not judged: a match takes longer than the judge's share of so short a run."
