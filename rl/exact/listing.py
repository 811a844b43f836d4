"""Listing every position of a game with chance, scores or one player, as a `Graph`. The count of moves is left out."""

from array import array
from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple, TypeAlias, cast

import numpy as np

from envs.adapters.nodes import Node
from envs.adapters.rules import BrokenRule
from envs.chance import at_chance
from envs.game import Array, Game, counting, in_python
from envs.walk import walk
from rl.exact.iteration import CHANCE, Graph
from rl.exact.table import surely_exceeds

MOST_DECISIONS = 2_000_000
"""Positions in which a player moves. There may be twice as many again where chance moves or the game is over."""

MOST_MOVES, MOST_BYTES = 40_000_000, 3 * 2**30
_SAMPLE_FROM = 50_000

OnListing: TypeAlias = Callable[[int, int], None]
"""Is told often how many positions and moves have been listed. It may raise to abandon the work."""


class Listing(NamedTuple):
    """The positions that some starts lead to. Those starts come first."""

    graph: Graph
    moves: Array
    """`[M]` int16: the action or the event of each of the graph's moves."""
    rows_of: Callable[[Array], Array]
    """From states to their rows, or -1."""
    states_at: Callable[[Array], Array]
    """From rows to states, with no moves counted."""


def list_positions(game: Game, starts: Array, on_progress: OnListing, most: int = MOST_DECISIONS) -> Listing | None:
    """None if there are more than `most` decisions, or too many other positions or moves."""
    counter = counting(game)
    rules, found = game if counter is None else counter.uncounted, (0, 0)

    def uncounted(states: Array) -> Array:
        return _at_count_zero(rules, states)

    starts = uncounted(starts)
    starts = starts[np.sort(np.unique(rules.keys(starts), return_index=True)[1])]
    hopeless = cache(lambda: surely_exceeds(rules, starts[:1], 3 * most, lambda: on_progress(*found)))

    def too_many(positions: int, moves: int) -> bool:
        nonlocal found
        on_progress(*(found := (positions, moves)))
        return positions > 3 * most or moves > MOST_MOVES or (positions > _SAMPLE_FROM and hopeless())

    listing = _one_by_one(game, starts, too_many) if in_python(game) else _in_batches(rules, starts, too_many)
    if listing is None or np.count_nonzero(decisions_of(listing.graph)) > most:
        return None
    return listing


def decisions_of(graph: Graph) -> Array:
    """`[N]` bool: where a player moves."""
    return (graph.movers != CHANCE) & (graph.end > graph.first)


def _at_count_zero(game: Any, states: Array) -> Array:
    if not hasattr(game, "with_moves_played"):
        return states
    return game.with_moves_played(states, np.zeros(len(states), np.int64))


def _in_batches(rules: Game, starts: Array, too_many: Callable[[int, int], bool]) -> Listing | None:
    fit = MOST_BYTES // (2 * starts[:1].nbytes)
    walked = walk(rules, lambda positions, moves: too_many(positions, moves) or positions > fit, 65_536, starts)
    if walked is None:
        return None
    states, (parents, moves, children) = walked.states, walked.moves
    parts = np.array_split(states, len(states) // 65_536 + 1)
    movers = np.concatenate([np.where(at_chance(rules, part), CHANCE, rules.to_play(part)) for part in parts])
    outcomes = np.concatenate([rules.outcome(part) for part in parts]).astype(np.float64)
    bounds = np.searchsorted(parents, np.arange(len(states) + 1))
    graph = Graph(bounds[:-1], bounds[1:], children, walked.probabilities, movers.astype(np.int8), outcomes)

    def rows_of(asked: Array) -> Array:
        return walked.rows_of(rules.keys(_at_count_zero(rules, asked)))

    return Listing(graph, moves.astype(np.int16), rows_of, lambda rows: states[rows])


def _one_by_one(game: Game, starts: Array, too_many: Callable[[int, int], bool]) -> Listing | None:
    """Ask Python's rules directly. Through `Game`, each of millions of moves would cost several times as much."""
    rules = cast(Any, game).rules
    step, identity = rules.step, rules.identity
    states, rows = [node.state for node in starts], {node.identity: row for row, node in enumerate(starts)}
    bounds, children, moves, probabilities = array("q", [0]), array("i"), array("h"), array("d")
    movers, outcomes, known = array("b"), array("d"), rows.setdefault
    fit, report_at = MOST_BYTES // rules.size(states[0], starts[0].identity), 0
    try:
        for state in states:  # it grows as positions are found
            player, outcome, legal = rules.describe(state)
            odds = () if legal or abs(outcome) <= 1 else rules.chances(state)
            for move, probability in odds or [(action, 0.0) for action in legal]:
                reached = step(state, move)
                if (row := known(identity(reached), len(states))) == len(states):
                    states.append(reached)
                children.append(row)
                moves.append(move)
                probabilities.append(probability)
            movers.append(CHANCE if odds else player)
            outcomes.append(outcome)
            bounds.append(len(children))
            if len(children) >= report_at:
                report_at = len(children) + 256
                if too_many(len(states), len(children)) or len(states) > fit:
                    return None
    except BrokenRule as error:
        raise error.after(_line(starts, len(movers), bounds, children, moves)) from error.__cause__

    def states_at(wanted: Array) -> Array:
        bare = np.array([Node() for _ in wanted], object)
        for node, row in zip(bare, wanted.tolist(), strict=True):
            node.state, node.identity, node.path = states[row], identity(states[row]), None
        return _at_count_zero(game, bare)

    def rows_of(asked: Array) -> Array:
        return np.array([rows.get(node.identity, -1) for node in asked], np.int64)

    ends = np.array(bounds)
    graph = Graph(ends[:-1], ends[1:], *map(np.array, (children, probabilities, movers, outcomes)))
    return Listing(graph, np.array(moves), rows_of, states_at)


def _line(starts: Array, row: int, bounds: "array[int]", children: "array[int]", moves: "array[int]") -> list[int]:
    """The moves by which a listing in progress first came to `row`."""
    line, ends = [], np.array(bounds)
    while row >= len(starts):
        line.append(moves[move := children.index(row)])
        row = int(np.searchsorted(ends, move, side="right")) - 1
    return starts[row].line() + line[::-1]
