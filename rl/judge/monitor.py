"""What is measured while a network trains. It only ever reaches the curves, never the training."""

import numpy as np

from envs.batches import random_actions
from envs.game import Array, Game
from rl.config import Config
from rl.exact import exact_solver
from rl.judge.exhaustive import Examiner
from rl.judge.match import play_match
from rl.judge.picture import draw_policy
from rl.judge.players import Player, network_player, random_player
from rl.judge.suites import generate_suite
from rl.search.cache import Evaluator


class Monitor:
    """Judges the network alone: on every position of a small game, or else on generated ones that can be solved."""

    def __init__(self, game: Game, evaluate: Evaluator, config: Config) -> None:
        self.game, self.config = game, config
        self.player = network_player(game, evaluate, config.search, config.judge, 0)
        solver = exact_solver(game, use_book=False)
        self.examiner = None if solver.table is None else Examiner(solver.table)
        self.suite = generate_suite(solver, config.judge.positions) if self.examiner is None else None

    def measure(self, iteration: int) -> dict[str, float]:
        self.player.searcher.clear()
        scalars, opponents = {}, {"random": random_player(self.game)}
        player: Player = self.player
        if (examiner := self.examiner) is not None:
            moves, values = self.player.decide(examiner.states)
            scalars["minimax/optimal_share"] = examiner.optimal_share(moves)
            scalars["minimax/value_error"] = float(np.abs(values - examiner.values).mean())
            player = examiner.as_player(moves)
            opponents["minimax"] = lambda s, random: random_actions(examiner.optimal[examiner.places(s)], random)
        elif self.suite is not None:
            moves, values = self.player.decide(self.suite.states)
            scalars["minimax/mistake_rate"] = self.suite.grade(moves, values)["mistake_rate"]
            scalars["minimax/value_error"] = float(np.abs(values - self.suite.values).mean())
        random = np.random.default_rng([self.config.seed, iteration])
        for name, opponent in opponents.items():
            results = play_match(self.game, player, opponent, self.config.judge.games, random).results
            for rate, result in (("win_rate", 1), ("draw_rate", 0), ("loss_rate", -1)):
                scalars[f"{name}/{rate}"] = float((results == result).mean())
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
        if self.suite is not None:
            rate, count = scalars["minimax/mistake_rate"], len(self.suite.states)
            return f"{who} makes a mistake in {rate:.1%} of {count:,} generated positions that allow one."
        return f"{who} wins {scalars['random/win_rate']:.0%} of its games against a random player."
