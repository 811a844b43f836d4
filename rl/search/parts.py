"""The parts of a search that depend on its settings and on the kind of game. Each is imported and compiled when chosen.

To add a selection rule, write a `Selection`, as selection.py describes it, and choose it in `parts_for`.
"""

from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from envs.arrays import Array
from envs.errors import UserError
from envs.game import Game
from envs.jit import kernel
from rl.search.cache import Cache, Evaluator
from rl.search.methods import inner_method
from rl.search.puct import Puct
from rl.search.root import Result
from rl.search.simulate import Searches, simulate
from rl.search.tree import NODE, Forest, visit
from rl.search.tree_store import TreeStore
from rl.settings.games import SearchSettings

if TYPE_CHECKING:
    from rl.search.selection import Selection

FEW_MOVES = 16
"""A network call costs little more for this many positions than for one."""


class NoChance(NamedTuple):
    """The part for a game without chance, which has nothing to do. chance.py has the other."""

    events: int = 0
    """The most that a simulation follows at a roll."""

    def nodes_per_simulation(self) -> int:
        """About the most that one adds."""
        return 1

    def draw_luck(self, rows: Array, random: np.random.Generator) -> None:
        """Decide which events each search samples."""

    @inner_method
    def choose_event(self, forest: Forest, node: Any, path: Array, depth: int, luck: float) -> int:
        """The place of the event to follow."""
        return 0

    @inner_method
    def events_due(self, forest: Forest, path: Array, depth: int) -> int:
        """How many events the node at `depth` has to follow before it has a value."""
        return 0

    @inner_method
    def average_events(self, forest: Forest, node: Any) -> None:
        """Give a node its value, from those of its events."""


class TwoSides(NamedTuple):
    """The part for a game in which one number says how it stands for everyone. several.py has the other."""

    players: int = 2

    def stores(self, game: Game, evaluate: Evaluator, settings: SearchSettings, shared: bool) -> TreeStore:
        """Empty trees, with their cache."""
        return TreeStore(Cache(game, evaluate, settings.lookahead), shared, settings.proofs, NODE)

    def root_values(self, trees: TreeStore, rows: Array) -> Array | None:
        """Each seat's value at each row's root."""
        return None

    def completed(self, trees: TreeStore, rows: Array, result: Result, first_values: Array | None) -> Result:
        """The result, with each seat's values. `first_values` were the `root_values` before the search."""
        return result

    @inner_method
    def back_up(self, forest: Forest, node: Any, edge: Any, chance: Any) -> None:
        visit(forest, node, edge, chance)


class Parts(NamedTuple):
    selection: "Selection"
    chance: Any
    """A `NoChance` or a `Chance`."""
    seats: Any
    """A `TwoSides` or an `EachSeat`."""
    siblings: int
    """How many moves of one position are cheap enough to step and evaluate before they are needed."""


def parts_for(game: Game, settings: SearchSettings) -> Parts:
    facts = game.facts
    if settings.lookahead and not facts.lookahead:
        raise UserError(f"{game.name} has no look-ahead, so it needs search.lookahead = false")
    rule = settings.code or Puct
    parts = Parts(rule(settings), NoChance(), TwoSides(), siblings=0 if facts.in_python else FEW_MOVES)
    if settings.algorithm == "gumbel":
        from rl.search.gumbel import Gumbel

        parts = parts._replace(selection=Gumbel(settings, game.max_legal))
    if facts.chance and settings.chance_events:
        from rl.search.chance import Chance

        parts = parts._replace(chance=Chance(settings.chance_events))
    if facts.several:
        from rl.search.several import EachSeat

        parts = parts._replace(seats=EachSeat(facts.players))
    return parts


@cache
def simulation_kernel(choice: str, chance: str, seats: str) -> Callable[[Forest, Searches], int]:
    """`simulate`, compiled for the parts whose classes have these names.

    It is made here, because a kernel's cache on disk is renewed when a file that its module imports has changed. Each
    has a name and so a cache of its own, since reading a shared one would import the classes of all the others.
    """

    def run(forest: Forest, searches: Searches) -> int:
        return simulate(forest, searches)

    run.__qualname__ = f"simulate_{choice}_{chance}_{seats}"
    return kernel(run, _nrt=False)
