"""Self-play in which the network also values *afterstates*: the positions after a move, and before the roll.

The usual search compares two moves by following many events after each, and with slow rules those are most of the
cost. This one stops at the roll and asks the network, so comparing moves takes one position for each, and no luck.

The network has to learn those values. So the roll that a game really comes to is a turn of its own, whose "search" is
the mean value of a few of its events. It has no moves, and so only a value target.
"""

import copy
from collections.abc import Callable

import numpy as np

from envs.arrays import ONGOING, Array
from envs.chance import at_chance, roll
from envs.chance_events import draw_events
from envs.game import Chances, Game, for_mover
from rl.learn.chance_targets import TDLambdaWithoutLuck
from rl.learn.samples import Samples, joined
from rl.learn.selfplay import SelfPlay
from rl.search.cache import Evaluator
from rl.search.root import Result
from rl.search.searcher import Searcher
from rl.search.several import by_seat
from rl.settings.games import SearchSettings, SelfPlaySettings

_NO_CHANCES = Chances(np.empty(0, np.int64), np.empty(0, np.int64), np.empty(0))


class AfterstateSelfPlay(SelfPlay):
    """It takes what a `SelfPlay` does. The game's `observe` has to work where chance moves."""

    def __init__(
        self,
        game: Game,
        evaluate: Evaluator,
        search: SearchSettings,
        settings: SelfPlaySettings,
        games: int,
        random: np.random.Generator,
    ) -> None:
        super().__init__(game, evaluate, search, settings, games, random, TDLambdaWithoutLuck)
        usual = self.searcher
        self.events = usual.settings.chance_events
        self.evaluate: Callable[..., tuple[Array, Array]] = usual.cache.evaluate
        no_events = usual.settings.model_copy(update={"chance_events": 0})
        self.searcher = Searcher(stopping_at_chance(self.game), self.evaluate, no_events)

    def _as_turns(self, states: Array, result: Result, actions: Array, over: Array, cut: Array) -> Samples:
        """The moves' turns, and then those of the rolls that followed them."""
        after = self.game.step(states, actions)
        rolled = at_chance(self.game, after)
        moves = super()._as_turns(states, result, actions, over & ~rolled, cut)
        moves["outcome"] = np.where(rolled, ONGOING, moves["outcome"])  # the roll's turn ends the game
        rows = np.flatnonzero(rolled)
        if not len(rows):
            return moves

        rolls = after[rows]
        searched = self._search_rolls(rolls, result.take(rows))
        turns = self.targets.notes(searched, over[rows], self.env.last_results[rows]) | {
            "observation": self.game.observe(rolls).reshape(len(rows), -1),
            "to_play": self.game.to_play(rolls),
            "actions": np.full((len(rows), 1), -1, np.int16),
            "policy": np.zeros((len(rows), 1), np.float32),
            "value": searched.value,
            "game": rows,
            "outcome": self.env.last_outcomes[rows],
            "cut": over[rows],
            "trained": np.ones(len(rows), bool),
        }
        return joined([moves, turns])

    def _search_rolls(self, rolls: Array, like: Result) -> Result:
        """A result with the values of `rolls`: the network's as the first, and then the mean over some events."""
        first_values = self._values(rolls)
        sampled = self._values(self._after_some_events(rolls))
        values = sampled.reshape(len(rolls), self.events, -1).mean(axis=1)
        movers = np.arange(len(rolls)), self.game.to_play(rolls)
        return like._replace(
            value=values[movers], first_value=first_values[movers], seat_values=values, first_seat_values=first_values
        )

    def _after_some_events(self, rolls: Array) -> Array:
        """For each roll, `events` turns that it may lead to. Their luck is spread evenly from 0 to 1."""
        luck = (self.random.random((len(rolls), 1)) + np.arange(self.events)) / self.events
        repeated = rolls.repeat(self.events, axis=0)
        events = draw_events(self.game, repeated, luck.ravel())
        turns, _ = roll(self.game, self.game.step(repeated, events), self.random)
        return turns

    def _values(self, states: Array) -> Array:
        """`[B, players]`, by seat: the network's, or the results of a game that is over."""
        values = self.game.results(states).astype(np.float32)
        going = ~self.game.is_over(states)
        if going.any():
            self._counts["evaluations"] += int(going.sum())
            values[going] = _for_every_seat(self.game, states[going], self.evaluate(states[going])[1])
        return values


def _for_every_seat(game: Game, states: Array, values: Array) -> Array:
    if values.ndim == 2:
        return by_seat(values, game.to_play(states))
    first = for_mover(game, states, values)
    return np.column_stack([first, -first][: game.num_players])


def stopping_at_chance(game: Game) -> Game:
    """The same game with no events. A search takes a roll for a position with no moves, and asks the network."""
    stopping = copy.copy(game)
    stopping.chances = lambda states: _NO_CHANCES  # type: ignore[method-assign]
    return stopping
