"""The player that a network makes where something is hidden."""

from collections.abc import Iterator

import numpy as np

from envs.arrays import Array
from envs.game import Game
from envs.progress import report
from rl.algorithm.regret import shares
from rl.players.levels import BEST_LEVEL, CARELESS, drawn_moves
from rl.players.player import Decision, Player
from rl.search.cache import Evaluator
from rl.search.root import Result, empty_result

MOST_AT_ONCE = 4096


class Mixture(Player):
    """Draws its move from the network's policy for its own view. It never searches, since a search sees every hand."""

    mixed = True
    sees_count = False

    def __init__(self, game: Game, evaluate: Evaluator, level: int | None = None) -> None:
        self.game = game
        self.evaluate = evaluate
        self.level = level

    def at_level(self, level: int | None) -> "Mixture":
        return Mixture(self.game, self.evaluate, level)

    def decide(self, states: Array, random: np.random.Generator) -> Decision:
        moves = []
        values = []
        for result in self.search(states):
            moves.append(self.choose(result, random))
            values.append(result.value)
        return Decision(np.concatenate(moves), np.concatenate(values))

    def probabilities(self, states: Array, num_actions: int) -> Array:
        return np.concatenate([policy for policy, _ in self._answers(states)])

    def search(self, states: Array) -> Iterator[Result]:
        """Its mixtures and values in the form of a search of no simulations, in chunks, for whoever shows those."""
        for start, (policy, values) in zip(range(0, len(states), MOST_AT_ONCE), self._answers(states), strict=True):
            legal = self.game.legal(states[start : start + MOST_AT_ONCE])
            rows, actions = np.nonzero(legal)
            places = legal.cumsum(axis=1)[rows, actions] - 1
            result = empty_result(len(legal), int(places.max()) + 1, simulations=0)
            result.actions[rows, places] = actions
            for column in (result.prior, result.policy, result.preference):
                column[rows, places] = policy[rows, actions]
            for column in (result.value, result.network_value, result.first_value):
                column[:] = values
            result.proven[:] = False
            yield result

    def choose(self, result: Result, random: np.random.Generator) -> Array:
        """A move drawn from each row of a result of `search`."""
        return drawn_moves(result, result.policy, random.random(len(result.value)))

    def _answers(self, states: Array) -> Iterator[tuple[Array, Array]]:
        """The policy `[B, num_actions]` and the value `[B]`, in chunks that bound the memory."""
        careless = CARELESS.get(self.level or BEST_LEVEL, 0.0)
        for start in range(0, len(states), MOST_AT_ONCE):
            report()
            chunk = states[start : start + MOST_AT_ONCE]
            legal = self.game.legal(chunk)
            logits, values = self.evaluate(chunk)
            logits = np.where(legal, logits.astype(np.float64), -np.inf)
            policy = shares(np.exp(logits - logits.max(axis=1, keepdims=True)))
            yield (1 - careless) * policy + careless * shares(legal), values
