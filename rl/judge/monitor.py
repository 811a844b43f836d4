"""What is measured while a network trains. It only ever reaches the curves, never the training."""

from time import perf_counter
from typing import Any

import numpy as np

from envs.batches import random_actions
from envs.game import Array, Game
from rl.exact import book, exact_solver
from rl.judge.exhaustive import Examiner
from rl.judge.ladder import Ladder
from rl.judge.match import play_match
from rl.judge.picture import draw_policy
from rl.judge.players import Player, SearchPlayer, network_player, random_player
from rl.judge.suites import generate_suite
from rl.nets.evaluator import make_evaluator
from rl.nets.hardware import Hardware
from rl.nets.network import Network
from rl.settings.games import Config

LADDER_SHARE = 0.04
"""Of the run's time."""

RUNG_SPACING = 1.05
"""A rung comes at least this many times as late as the one before, so that no run has more than a few hundred."""

_HEADLINES = ("minimax/optimal_share", "minimax/mistake_rate")
"""These get a second name, because the HParams page opens with the first five curves in the alphabet."""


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
        solver = exact_solver(game, use_book=False)
        self.examiner = None if solver.table is None else Examiner(solver.table)
        self.suite = generate_suite(solver, config.judge.positions) if self.examiner is None else None
        # Past the solver's reach, the positions that it can solve are endgames, which say little about a whole game.
        exact = not solver.is_general and (solver.within_reach or game.name == book.GAME)
        self.ladder = None if exact else Ladder(game, network, player_of, max(1, config.judge.games // 5) * 2)
        self._seconds, self._last_cost = map(float, state["seconds"] if state else (0, 0))
        if self.ladder and state and state["ladder"]:
            self.ladder.restore(state["ladder"])

    def is_due(self, iteration: int, seconds: float) -> bool:
        """The ladder waits until the run, `seconds` old, can afford a rung now and another when it ends."""
        if iteration % self.config.judge.every:
            return False
        if self.ladder is None or not self.ladder.iterations:
            return True
        affordable = self._seconds + 2 * self._last_cost <= LADDER_SHARE * seconds
        return affordable and iteration >= RUNG_SPACING * self.ladder.iterations[-1]

    def measure(self, iteration: int) -> dict[str, float]:
        began = perf_counter()
        scalars = self._judge(iteration)
        scalars |= {f"headline/{tag.replace('/', '_')}": scalars[tag] for tag in _HEADLINES if tag in scalars}
        if iteration:  # the first also loads the kernels, before the run's clock starts
            self._last_cost = perf_counter() - began
            self._seconds += self._last_cost
            scalars["speed/judging_seconds"] = self._seconds
        return scalars

    def state(self) -> dict[str, Any]:
        return {"seconds": [self._seconds, self._last_cost], "ladder": self.ladder and self.ladder.state()}

    def _judge(self, iteration: int) -> dict[str, float]:
        self.player.searcher.clear()
        scalars, opponents = {}, {"random": random_player(self.game)}
        player: Player = self.player
        if (examiner := self.examiner) is not None:
            moves, values = self.player.decide(examiner.states)
            scalars["minimax/optimal_share"] = examiner.optimal_share(moves)
            scalars["minimax/value_error"] = float(np.abs(values - examiner.values).mean())
            player = examiner.as_player(moves)
            opponents["minimax"] = lambda states, random: random_actions(examiner.optimal_moves(states), random)
        elif self.suite is not None:
            moves, values = self.player.decide(self.suite.states)
            scalars["minimax/mistake_rate"] = self.suite.grade(moves, values)["mistake_rate"]
            scalars["minimax/value_error"] = float(np.abs(values - self.suite.values).mean())
        random = np.random.default_rng([self.config.seed, iteration])
        for name, opponent in opponents.items():
            match = play_match(self.game, player, opponent, self.config.judge.games, random)
            for rate, result in (("win_rate", 1), ("draw_rate", 0), ("loss_rate", -1)):
                scalars[f"{name}/{rate}"] = float((match.results == result).mean())
            if self.ladder and name == "random":
                scalars |= self.ladder.climb(iteration, match, random)
        return scalars

    def opening_picture(self) -> Array:
        self.player.searcher.clear()
        result = next(self.player.search(self.game.initial(1)))
        return draw_policy(self.game, result.by_action(result.prior, self.game.num_actions)[0])

    def verdict(self, scalars: dict[str, float]) -> str:
        """The latest `measure`, in a sentence."""
        who = "The network with its look-ahead and no search" if self.config.search.lookahead else "The network alone"
        if self.examiner is not None:
            total = len(self.examiner.states)
            right = round(scalars["minimax/optimal_share"] * total)
            beaten = self.examiner.find_defeat(self.player(self.examiner.states))
            share = f"all {total:,}" if right == total else f"{right:,} of {total:,}"
            return f"{who} is optimal in {share} positions, and {'can be beaten' if beaten else 'is unbeatable'}."
        if self.ladder is not None:
            elo, error = scalars["ladder/elo"], scalars["ladder/elo_error"]
            return f"{who} is rated {elo:,.0f} +/- {error:,.0f} Elo, where {self.ladder.zero} is 0."
        if self.suite is not None:
            rate, count = scalars["minimax/mistake_rate"], len(self.suite.states)
            return f"{who} makes a mistake in {rate:.1%} of {count:,} generated positions that allow one."
        return f"{who} wins {scalars['random/win_rate']:.0%} of its games against a random player."
