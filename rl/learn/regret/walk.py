"""`sampled_value` of rl/algorithm/regret.py for many deals at once: forward a move at a time, and then back.

Trying every move at every turn is too much in a long game. So a move that is only tried, at a view that is seldom met,
is *played out*: nothing after it is tried, and after `HORIZON` moves the network's value stands for the rest.
"""

from typing import NamedTuple

import numpy as np

from envs.arrays import CHANCE, Array
from envs.progress import report
from rl.algorithm.regret import shares
from rl.learn.regret.known_states import OVER, START
from rl.learn.regret.table import padded
from rl.learn.regret.views import Views
from rl.settings.games import SelfPlaySettings

OFTEN = 8
"""After this many visits to a view, none of its moves is merely played out."""

HORIZON = 24


class Lines(NamedTuple):
    """The lines of play that have made the same number of moves."""

    nodes: Array
    deals: Array
    events: Array
    """How many of its moves were chance's."""
    played_out: Array
    """How many of its moves were, or 0 while the seat still tries its moves."""
    is_main: Array
    """One line of each deal is the game that is really played."""

    def take(self, rows: Array) -> "Lines":
        return Lines._make(column[rows] for column in self)


class Level(NamedTuple):
    """How some `Lines` went on. The next ones are those after the `followed`, and then after each move `tried`."""

    values: Array
    """For the seat. At first it is known only for the lines that end here."""
    followed: Array
    branched: Array
    views: Array
    """Of the lines that `branched`."""
    tried: Array
    """`[branched, width]` bool."""


class Walk:
    """`deals` games, in which `seat` tries its moves."""

    def __init__(
        self, views: Views, settings: SelfPlaySettings, seat: int, deals: int, random: np.random.Generator
    ) -> None:
        self.views = views
        self.known = views.known
        self.game = self.known.game
        self.settings = settings
        self.seat = seat
        self.deals = deals
        self.random = random
        self.steps = 0
        self.last_nodes = np.zeros(deals, np.int64)
        """Where each main line ended."""
        self.lengths = np.zeros(deals, np.int64)
        self._luck = np.empty((deals, 0))
        """For each deal's first event, its second and so on. Moves that are compared thus get the same cards."""

    def run(self) -> tuple[Array, Array, Array]:
        """For each visit at which the seat tried its moves: the view's row, each move's regret, and the value."""
        zeros = np.zeros(self.deals, np.int64)
        lines = Lines(zeros + START, np.arange(self.deals), zeros, zeros, np.ones(self.deals, bool))
        levels: list[Level] = []
        while len(lines.nodes):
            report()
            level, lines = self._forward(lines, len(levels))
            levels.append(level)
            self.steps += len(lines.nodes)
        return self._back_up(levels)

    def others_moves(self, lines: Lines) -> Array:
        """The place of another seat's move in each line."""
        rows = self.views.find(lines.nodes)
        self.views.add_played(rows[lines.played_out == 0])
        return self._draw(self.views.rows["policy"][rows], lines.deals)

    def _forward(self, lines: Lines, moves_made: int) -> tuple[Level, Lines]:
        self.last_nodes[lines.deals[lines.is_main]] = lines.nodes[lines.is_main]
        self.lengths[lines.deals[lines.is_main]] = moves_made
        movers = self.known.nodes["mover"][lines.nodes]
        values = self.known.results[lines.nodes, self.seat]
        if moves_made >= self.game.max_moves:
            values[movers != OVER] = self.game.scale.endless
            movers[:] = OVER
        goes_on = movers != OVER
        places = np.zeros(len(movers), np.int64)  # which is right for a forced move

        rolling = np.flatnonzero(movers == CHANCE)
        if len(rolling):
            places[rolling] = self._events(lines.take(rolling))
        others = np.flatnonzero((movers >= 0) & (movers != self.seat))
        if len(others):
            places[others] = self.others_moves(lines.take(others))
        own = np.flatnonzero(movers == self.seat)
        views = self.views.find(lines.nodes[own])
        places[own] = self._draw(self.views.rows["policy"][views], lines.deals[own])

        at_horizon = lines.played_out[own] > HORIZON
        values[own[at_horizon]] = self.views.rows["network_value"][views[at_horizon]]
        goes_on[own[at_horizon]] = False
        trying = self._that_fit(lines, own)
        goes_on[own[trying]] = False

        level = Level(values, np.flatnonzero(goes_on), own[trying], views[trying], self.views.legal(views[trying]))
        followed = self._follow(lines.take(level.followed), places[goes_on], movers[goes_on] == CHANCE)
        tried = self._try_all(lines.take(level.branched), level)
        return level, Lines._make(map(np.concatenate, zip(followed, tried, strict=True)))

    def _that_fit(self, lines: Lines, own: Array) -> Array:
        """Places in `own`: the lines in which the seat tries its moves now, as far as there is room for more lines."""
        wanting = self.random.permutation(np.flatnonzero(lines.played_out[own] == 0))
        more = self.known.nodes["count"][lines.nodes[own[wanting]]] - 1
        lines_before = len(lines.nodes) + more.cumsum() - more
        return wanting[lines_before < (1 + self.settings.simulations) * self.deals]

    def _follow(self, lines: Lines, places: Array, by_chance: Array) -> Lines:
        return lines._replace(
            nodes=self.known.follow(lines.nodes, places),
            events=lines.events + by_chance,
            played_out=lines.played_out + (lines.played_out > 0),
        )

    def _try_all(self, lines: Lines, level: Level) -> Lines:
        """A line for each move. One of them is drawn to go on as before, and may be a move that the policy shuns."""
        exploring = self.settings.random_moves
        policy = (1 - exploring) * self.views.rows["policy"][level.views] + exploring * shares(level.tried)
        parents, places = np.nonzero(level.tried)
        is_drawn = places == self._draw(policy, lines.deals)[parents]
        is_met_often = self.views.rows["visits"][level.views[parents]] >= OFTEN
        lines = lines.take(parents)
        return lines._replace(
            nodes=self.known.follow(lines.nodes, places),
            played_out=np.where(is_drawn | is_met_often, 0, 1),
            is_main=lines.is_main & is_drawn,
        )

    def _events(self, lines: Lines) -> Array:
        if lines.events.max() == self._luck.shape[1]:
            self._luck = np.hstack([self._luck, self.random.random((self.deals, 1))])
        return self.known.draw_events(lines.nodes, self._luck[lines.deals, lines.events])

    def _draw(self, policy: Array, deals: Array) -> Array:
        """The lines of a deal share their luck here too."""
        luck = self.random.random(self.deals)[deals]
        sums = policy.cumsum(axis=1)
        return (sums > luck[:, None] * sums[:, -1:]).argmax(axis=1)

    def _back_up(self, levels: list[Level]) -> tuple[Array, Array, Array]:
        found = []
        below = np.empty(0, np.float32)
        for level in reversed(levels):
            tried = padded(level.tried, self.views.width)
            q = np.zeros(tried.shape, np.float32)
            q[tried] = below[len(level.followed) :]
            values = (self.views.rows["policy"][level.views] * q).sum(axis=1)
            found.append((level.views, (q - values[:, None]) * tried, values))
            level.values[level.followed] = below[: len(level.followed)]
            level.values[level.branched] = values
            below = level.values
        views, regrets, values = map(np.concatenate, zip(*found, strict=True))
        return views, regrets, values
