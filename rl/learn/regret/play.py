"""An iteration of self-play where something is hidden: rounds of sampled games, and then the network's samples."""

import math
from collections import Counter
from collections.abc import Callable
from typing import Any

import numpy as np

from envs.arrays import Array
from envs.game import Game
from rl.learn.phase_times import Clock
from rl.learn.regret.known_states import OVER, KnownStates
from rl.learn.regret.table import MOST_ENTRIES, Table
from rl.learn.regret.views import Views
from rl.learn.regret.walk import Walk
from rl.learn.samples import Samples
from rl.learn.selfplay import Played
from rl.search.cache import Evaluator
from rl.settings.games import SearchSettings, SelfPlaySettings

MOST_SAMPLES = 2**16
"""Of one iteration."""

ROUND_WORK = 50_000
ITERATION_WORK = 100_000
"""In different states reached. These bound the time and the memory, however long or wide the game is."""

GROWTH = 4
"""A run's first round has so many deals for each seat, and a round at most so many times those of the one before."""


class RegretPlay:
    """A trainer's `Games`. Each round has up to `games` deals, which the seats share. No game outlasts its round."""

    def __init__(
        self,
        game: Game,
        evaluate: Evaluator,
        _search: SearchSettings,
        settings: SelfPlaySettings,
        games: int,
        random: np.random.Generator,
        make_walk: Callable[..., Walk] = Walk,
    ) -> None:
        self.clock = Clock()
        self.game = self.clock.timed_rules(game)
        self.evaluate = self.clock.timed("network_seconds", evaluate)
        self.settings = settings
        self.most_deals = math.ceil(games / game.num_players)
        self.deals = min(GROWTH, self.most_deals)
        """For each seat in the next round."""
        self.random = random
        self.make_walk = make_walk
        self.known = KnownStates(self.game)
        self.table = Table()
        self.iteration = 0
        self.spread = 1.0
        """The root mean square of the last iteration's sampled regrets. It is the unit of `settings.caution`."""

    def play(self) -> Played:
        samples, counts = self.clock.timed("search_seconds", self._play)()
        counts.update(self.clock.take())
        return samples, counts

    def advance(self) -> Played:
        """A whole iteration at once."""
        return self.play()

    def state(self) -> list[dict[str, Any]]:
        """A list of one, as that of a `SelfPlay` is."""
        own = {
            "table": self.table._asdict(),
            "iteration": self.iteration,
            "deals": self.deals,
            "spread": self.spread,
            "random": self.random.bit_generator.state,
        }
        return [own]

    def restore(self, state: list[dict[str, Any]]) -> None:
        [own] = state
        self.table = Table(**own["table"])
        self.iteration = own["iteration"]
        self.deals = own["deals"]
        self.spread = own["spread"]
        self.random.bit_generator.state = own["random"]

    def stop_sharing_the_cache(self) -> None:
        """There is no search whose cache could be measured."""

    def close(self) -> None:
        """It holds nothing but memory."""

    def _play(self) -> Played:
        views = Views(self.known, self.evaluate, self.table, self.settings.caution * self.spread)
        known_before = self.known.size
        self.known.restart_count()
        counts = Counter[str]()
        for _ in range(self.settings.moves):
            counts += self._play_round(views)
            if self.known.work > ITERATION_WORK or len(views) * views.width > MOST_ENTRIES:
                break
        counts["evaluations"] = len(views)
        self.spread = views.spread() or self.spread
        samples = self._samples(views)
        self.iteration += 1
        self.table = self.table.updated(views.worth_keeping()).aged(self.iteration)
        were_mostly_new = self.known.size - known_before > counts["simulations"] / 2
        if were_mostly_new or self.known.is_full:
            self.known.clear()
        return samples, counts

    def _play_round(self, views: Views) -> Counter[str]:
        """The seats take turns, so that each answers the others' newest policies."""
        counts = Counter[str]()
        work_before = self.known.work
        for seat in range(self.game.num_players):
            walk = self.make_walk(views, self.settings, seat, self.deals, self.random)
            views.add_regrets(*walk.run())
            counts.update(self._endings(walk), simulations=walk.steps)
        growth = min(GROWTH, ROUND_WORK / max(self.known.work - work_before, 1))
        self.deals = min(math.ceil(growth * self.deals), self.most_deals)
        return counts

    def _samples(self, views: Views) -> Samples:
        """The average policy of the views that have something to teach."""
        rows = self._draw_rows(views)
        chosen = views.rows[rows]
        distinct, which = np.unique(chosen["node"], return_inverse=True)
        states = self.known.states[distinct]
        observations = self.game.observe(states).reshape(len(states), math.prod(self.game.observation_shape))
        mean_values = chosen["value_sum"] / np.maximum(chosen["tried"], 1)
        return {
            "observation": observations[which],
            "to_play": self.known.nodes["mover"][chosen["node"]],
            "actions": self.known.moves(chosen["node"], views.width).astype(np.int16),
            "policy": views.average_policy(rows),
            "value": np.where(chosen["tried"] > 0, mean_values, chosen["network_value"]),
        }

    def _draw_rows(self, views: Views) -> Array:
        """A view comes as often as the root of the times that it was met. The best reply looks for the rare ones."""
        rows = views.rows[: len(views)]
        has_regrets = rows["visits"] > 0
        weights = np.sqrt(rows["tried"] + rows["faced"], dtype=np.float64) * has_regrets
        weights *= MOST_SAMPLES / max(weights.sum(), MOST_SAMPLES)
        ends = np.floor(weights.cumsum() + self.random.random()).astype(np.int64)
        return np.arange(len(rows)).repeat(np.diff(ends, prepend=0))

    def _endings(self, walk: Walk) -> dict[str, int]:
        """Of the main lines."""
        has_ended = self.known.nodes["mover"][walk.last_nodes] == OVER
        scores = self.game.scale.in_units(self.known.results[walk.last_nodes[has_ended], 0])
        return {
            "games": walk.deals,
            "first": int(np.count_nonzero(scores > 0)),
            "draws": int(np.count_nonzero(scores == 0)),
            "second": int(np.count_nonzero(scores < 0)),
            "unfinished": int(np.count_nonzero(~has_ended)),
            "out_of_moves": int(self.game.out_of_moves(self.known.states[walk.last_nodes]).sum()),
            "length": int(walk.lengths.sum()),
        }
