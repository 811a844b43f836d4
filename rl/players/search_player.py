"""The player that a network makes, alone or with its search."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from envs.arrays import Array
from envs.game import Game
from envs.progress import part
from rl.players.player import Decision, Player
from rl.search.cache import Evaluator
from rl.search.root import Result
from rl.search.searcher import KEPT_BYTES, RootRule, Searcher, bytes_per_simulation, check_size
from rl.search.simulate import STEP
from rl.settings.games import JudgeSettings, SearchSettings

if TYPE_CHECKING:
    from rl.players.mixture import Mixture

MOST_AT_ONCE = 8192


class SearchPlayer(Player):
    """Searches each position with a new tree and no noise. With no simulations it is the network alone."""

    repeatable = True

    def __init__(self, searcher: Searcher, rule: RootRule, chunk_bytes: int = KEPT_BYTES) -> None:
        check_size(searcher.game, 1, rule.simulations)
        self.searcher = searcher
        self.rule = rule
        self.chunk_bytes = chunk_bytes
        self.simulations = rule.simulations
        self.sees_count = rule.simulations > 0  # the count is no input of a network

    def __call__(self, states: Array, random: np.random.Generator | None = None) -> Array:
        return self.decide(states).moves

    def decide(self, states: Array, random: np.random.Generator | None = None) -> Decision:
        moves = []
        values = []
        for result in self.search(states):
            moves.append(result.moves)
            values.append(result.value)
        return Decision(np.concatenate(moves), np.concatenate(values))

    def moves_and_horizon(self, states: Array, random: np.random.Generator) -> tuple[Array, float]:
        from rl.players.horizon import moves_and_horizon

        return moves_and_horizon(self.searcher, self.search(states))

    def search(self, states: Array) -> Iterator[Result]:
        """The results for `states` in order, in chunks that bound the memory."""
        size = self._chunk_size()
        for start in range(0, len(states), size):
            chunk = states[start : start + size]
            with part(start / len(states), (start + len(chunk)) / len(states)):
                result = self.searcher.search(chunk, self.rule)
            yield result

    def _chunk_size(self) -> int:
        game = self.searcher.game
        tree_bytes = bytes_per_simulation(game) * (self.rule.simulations + 1)
        path_bytes = self.searcher.descents(self.rule) * game.max_moves * STEP.itemsize
        fitting = self.chunk_bytes // (tree_bytes + path_bytes)
        return min(max(fitting, 1), MOST_AT_ONCE)


def network_player(
    game: Game, evaluate: Evaluator, search: SearchSettings, judge: JudgeSettings, simulations: int
) -> "SearchPlayer | Mixture":
    if game.facts.hidden:  # a search would see every hand
        from rl.players.mixture import Mixture

        return Mixture(game, evaluate)
    rule = RootRule(simulations, judge.uniform_share, judge.caution, gather=True)
    return SearchPlayer(Searcher(game, evaluate, search), rule)
