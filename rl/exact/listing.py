"""Listing every position of a game with chance, scores or one player, as a `Graph`. The count of moves is left out."""

from array import array
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, NamedTuple, TypeAlias, cast

import numpy as np

from envs.adapters.nodes import Node
from envs.adapters.rules import BrokenRule, Odds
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

_Answer: TypeAlias = tuple[int, float, tuple[int, ...], Odds]
"""A position's player, outcome, legal actions and events. Most positions have the same as many others."""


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
    children, answers, kinds, known = array("i"), array("i"), dict[_Answer, int](), rows.setdefault
    fit, count, report_at = MOST_BYTES // rules.size(states[0], starts[0].identity), len(states), 0
    try:
        for state in states:  # it grows as positions are found
            player, outcome, legal = rules.describe(state)
            odds = () if legal or abs(outcome) <= 1 else rules.chances(state)
            answers.append(kinds.setdefault((player, outcome, tuple(legal), odds), len(kinds)))
            for move in legal or dict(odds):
                reached = step(state, move)
                if (row := known(identity(reached), count)) == count:
                    states.append(reached)
                    count += 1
                children.append(row)
            if len(children) >= report_at:
                report_at = len(children) + 256
                if too_many(len(states), len(children)) or len(states) > fit:
                    return None
    except BrokenRule as error:
        graph, moves = _spelled_out(list(kinds), answers, children)
        row = next(row for row, listed in enumerate(states) if listed is state)
        raise error.after(_line(starts, row, graph, moves)) from error.__cause__

    def states_at(wanted: Array) -> Array:
        bare = np.array([Node() for _ in wanted], object)
        for node, row in zip(bare, wanted.tolist(), strict=True):
            node.state, node.identity, node.path = states[row], identity(states[row]), None
        return _at_count_zero(game, bare)

    def rows_of(asked: Array) -> Array:
        return np.array([rows.get(node.identity, -1) for node in asked], np.int64)

    return Listing(*_spelled_out(list(kinds), answers, children), rows_of, states_at)


def _spelled_out(kinds: list[_Answer], answers: Sequence[int], children: Sequence[int]) -> tuple[Graph, Array]:
    """The graph and its moves, from each position's place among the `kinds` of answer."""
    ways = [odds or [(action, 0.0) for action in legal] for _, _, legal, odds in kinds]
    moves, probabilities = np.array([way for some in ways for way in some]).reshape(-1, 2).T
    widths, which = np.array([len(some) for some in ways], np.int64), np.array(answers)
    end = widths[which].cumsum()
    places = np.arange(widths[which].sum()) + (widths.cumsum()[which] - end).repeat(widths[which])
    movers = np.array([CHANCE if odds else player for player, _, _, odds in kinds], np.int8)[which]
    outcomes = np.array([outcome for _, outcome, _, _ in kinds], np.float64)[which]
    graph = Graph(end - widths[which], end, np.array(children), probabilities[places], movers, outcomes)
    return graph, moves.astype(np.int16)[places]


def _line(starts: Array, row: int, graph: Graph, moves: Array) -> list[int]:
    """The moves by which a listing in progress first came to `row`."""
    line = []
    while row >= len(starts):
        line.append(int(moves[move := (graph.children == row).argmax()]))
        row = int(np.searchsorted(graph.end, move, side="right"))
    return starts[row].line() + line[::-1]
