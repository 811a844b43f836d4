"""The search: descend in a kernel, step the game and ask the network where the cache ends, and go on."""

from typing import TYPE_CHECKING

import numpy as np

from envs.arrays import Array
from envs.errors import UserError
from envs.game import Game
from envs.progress import report
from rl.search.cache import LINK, POSITION, Evaluator
from rl.search.parts import parts_for, simulation_kernel
from rl.search.root import ROOT_EDGE, Result, empty_result, plant
from rl.search.root import RootRule as RootRule
from rl.search.simulate import DESCENT, ROW, STEP, Searches
from rl.search.tree import EDGE, NODE
from rl.settings.games import SearchSettings

if TYPE_CHECKING:
    from rl.search.tree_view import Node

MAX_SEARCH_BYTES = 4 * 2**30
"""The most that games x simulations may need."""

KEPT_BYTES = 256 * 2**20
"""Past this, the trees and the cache are emptied before the next search."""

FEW_DESCENTS = 4
"""A batch this small leaves the network idle, so it fetches a move's siblings with it."""

FEW_NEW = 1 / 3
"""So does self-play, once under this share of its simulations meet a new position. Other games will want them."""

MOST_DESCENTS = 1024
ROUNDS = 25
"""A search that gathers has as many descents under way as let it finish in about so many rounds."""

ROWS_AT_ONCE = 1024
"""Searches that share the network's batches. The trees of many more would not stay in the CPU's cache."""


def bytes_per_simulation(game: Game) -> int:
    """At most about this much memory is added by a simulation. Of thousands of actions, few are legal at once."""
    moves = min(game.max_legal, 256) * (EDGE.itemsize + LINK.itemsize)
    node = NODE.itemsize + POSITION.itemsize + 16 + game.initial(1).nbytes + moves
    return node * parts_for(game, SearchSettings()).chance.nodes_per_simulation()


def check_size(game: Game, games: int, simulations: int) -> None:
    limit = MAX_SEARCH_BYTES // bytes_per_simulation(game)
    if games * (simulations + 1) > limit:
        raise UserError(
            f"{games:,} games x {simulations:,} simulations is too many for {game.name}: "
            f"the limit is {limit:,} in all, which takes {MAX_SEARCH_BYTES // 2**30} GiB of trees"
        )


class Searcher:
    """Searches batches of positions, for one thread. Call `clear` when the evaluator's weights change.

    A search calls `report` between the network's batches, so whoever is watching can stop it.
    """

    def __init__(self, game: Game, evaluate: Evaluator, settings: SearchSettings, share_cache: bool = True) -> None:
        self.game = game
        self.settings = settings
        self.share_cache = share_cache
        self.parts = parts_for(game, settings)
        self.trees = self.parts.seats.stores(game, evaluate, settings, share_cache)
        self.cache = self.trees.cache
        self._few_new = False

    @property
    def nbytes(self) -> int:
        """The memory that the trees and the cache are using."""
        return self.trees.nbytes + self.cache.nbytes

    def clear(self) -> None:
        self.trees.clear()

    def forget(self, games: Array) -> None:
        """These games are over, so whatever is next played under their numbers starts a new tree."""
        self.trees.forget(games)

    def search(
        self, states: Array, rule: RootRule, games: Array | None = None, random: np.random.Generator | None = None
    ) -> Result:
        """Search `states`, in which a player is to move.

        `games` `[B]` numbers them, so that each may reuse its tree from its last move. There is noise only if `random`
        is given.
        """
        if self.nbytes > KEPT_BYTES or self.trees.next_tree + len(states) >= 2**31:
            self.clear()
        evaluations_before = self.cache.evaluations
        rows = self._plant(states, rule, games)
        result = self._search(rows, rule, random)
        if self.share_cache and not rule.gather:
            self._few_new = self.cache.evaluations - evaluations_before < FEW_NEW * result.simulations
        return result

    def grow(self, state: Array, rule: RootRule, games: Array | None = None) -> tuple[Result, "Node"]:
        """Search a batch of one state, and give its tree's root as well. The tree is new unless `games` numbers it.

        It never empties the cache to save memory, so the roots of earlier calls can still be read.
        """
        from rl.search.tree_view import Node

        rows = self._plant(state, rule, games)
        result = self._search(rows, rule, None)
        forest = self.trees.forest(self.trees.room)
        return result, Node(forest, self.cache, self.trees.size, int(rows["root"][0]))

    def descents(self, rule: RootRule, visits: int = 0) -> int:
        """How many may be under way at once in a tree that already has `visits`. A roll counts its events exactly."""
        if not rule.gather or self.parts.selection.needs_exact_visits or self.parts.chance.events:
            return 1
        return max(1, min((visits + rule.simulations) // ROUNDS, rule.simulations, MOST_DESCENTS))

    def _plant(self, states: Array, rule: RootRule, games: Array | None) -> Array:
        """A `ROW` for each state, with its root and its budget."""
        settings = self.settings
        trees = self.trees.trees_for(games if settings.reuse_tree and rule.simulations else None, len(states))
        groups = np.zeros(len(states), np.int64) if self.share_cache else trees.astype(np.int64)
        positions = self.cache.find(states, groups)

        rows = np.zeros(len(states), ROW)
        rows["budget"] = rule.simulations if rule.stop_after is None else min(rule.simulations, rule.stop_after)
        if settings.lookahead and (rule.skip_forced or not rule.simulations):
            rows["budget"][self.cache.positions["forced"][positions]] = 1

        wins = np.empty((0, 0), bool)
        if rule.root_wins and rule.simulations and settings.proofs and not settings.lookahead:
            wins = self.game.winning_moves(states)  # a search that samples 16 of 81 moves would usually miss one
        new_nodes = len(states) * (max(rule.simulations, 1) + 1)
        plant(self.trees.forest(self.trees.size + new_nodes + 1), rows, trees, positions, wins)
        return rows

    def _search(self, rows: Array, rule: RootRule, random: np.random.Generator | None) -> Result:
        """Add noise at the roots, run the simulations, and read the result."""
        selection = self.parts.selection
        width = self.trees.nodes["count"][rows["root"]].max()
        root_edges = np.empty((len(rows), width), ROOT_EDGE)
        if random is not None:
            self.parts.chance.draw_luck(rows, random)
        selection.add_noise(self.trees.forest(self.trees.room), rows, root_edges, rule, random)

        first_values = self.parts.seats.root_values(self.trees, rows)
        at_once = self.descents(rule, int(self.trees.nodes["visits"][rows["root"]].min()))
        try:
            for start in range(0, len(rows), ROWS_AT_ONCE):
                some = slice(start, start + ROWS_AT_ONCE)
                self.simulate(rows[some], root_edges[some], max(rule.simulations, 1), at_once)
        except BaseException:  # the trees are left with descents half done
            self.clear()
            raise

        result = empty_result(len(rows), width, int(rows["done"].sum()))
        selection.summarise(self.trees.forest(self.trees.room), rows, root_edges, rule, result)
        return self.parts.seats.completed(self.trees, rows, result, first_values)

    def simulate(self, rows: Array, root_edges: Array, simulations: int, at_once: int) -> None:
        """Take turns: the kernel descends as far as the cache reaches, and the cache follows the moves asked for."""
        chance = self.parts.chance
        seats = self.parts.seats
        choice = self.parts.selection.choice(simulations)
        simulate = simulation_kernel(type(choice).__name__, type(chance).__name__, type(seats).__name__)
        descents = np.zeros((len(rows), at_once), DESCENT)
        paths = np.empty((*descents.shape, self.game.max_moves + 1), STEP)
        siblings = self.parts.siblings if descents.size <= FEW_DESCENTS or self._few_new else 0
        asked = np.empty((4, descents.size * max(siblings, chance.events, 1)), np.int64)
        searches = Searches(rows, root_edges, descents, paths, asked, siblings, choice, chance, seats)
        room = self.trees.room
        while True:
            count = simulate(self.trees.forest(room), searches)
            if self.trees.size == room:
                room += room // 2 + len(rows)
            elif not count:
                return
            report()
            if count:
                self.cache.follow(asked[0, :count], asked[1, :count], asked[2, :count], asked[3, :count])
