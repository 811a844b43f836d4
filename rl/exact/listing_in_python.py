"""`list_positions` for rules that are plain Python, several times as fast.

It asks the user's rules directly, one state at a time. Through `Game`, each of millions of moves would make a node.
"""

from array import array
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from envs.adapters.plain.node_game import Node
from envs.adapters.rules import BrokenRule, Odds, Outcome, first_result
from envs.arrays import CHANCE, ONGOING, Array
from rl.exact.graph import Graph, ranges
from rl.exact.listing import MOST_BYTES, Listing, Tally, TooLarge

_MOVES_PER_COUNT = 256


class _Answer(NamedTuple):
    """What the rules say of a position. Most positions get the same as many others, so each is stored once."""

    player: int
    outcome: Outcome
    legal: tuple[int, ...]
    odds: Odds


def list_one_by_one(game: Any, starts: Array, tally: Tally, longest: float) -> Listing:
    uncounted, starts = game.without_count(starts)
    rules = game.rules
    step = rules.step
    identity = rules.identity
    fitting = MOST_BYTES // rules.size(starts[0].state, starts[0].identity)

    states = [node.state for node in starts]
    rows = {node.identity: row for row, node in enumerate(starts)}
    row_of = rows.setdefault
    answers: dict[Any, int] = {}  # each distinct answer, with its number
    answer_numbers = array("i")  # for each row
    children = array("i")  # for each move
    found = len(states)
    depth_ends = [found]  # the row at which each depth ends
    next_count = 0
    try:
        for row, state in enumerate(states):  # it grows as positions are found
            if row == depth_ends[-1]:
                depth_ends.append(found)
            player, outcome, legal = rules.describe(state)
            odds = () if legal or outcome != ONGOING else rules.chances(state)
            if len(depth_ends) > longest:
                legal = odds = ()
            answer_numbers.append(answers.setdefault((player, outcome, tuple(legal), odds), len(answers)))
            for move in legal or dict(odds):
                reached = step(state, move)
                child = row_of(identity(reached), found)
                if child == found:
                    states.append(reached)
                    found += 1
                children.append(child)
            if len(children) >= next_count:
                next_count = len(children) + _MOVES_PER_COUNT
                tally.count(found, len(children))
                tally.check_hope(uncounted, starts[:1])
                if found > fitting:
                    raise TooLarge
    except BrokenRule as error:
        graph, moves = _spell_out(list(answers), answer_numbers, children)
        raise error.after(_line_to(row, starts, graph, moves)) from error.__cause__

    identities = list(rows)  # a dict keeps its keys in the order in which they came

    def rows_of(asked: Array) -> Array:
        return np.array([rows.get(node.identity, -1) for node in asked], np.int64)

    def states_at(wanted: Array) -> Array:
        nodes = np.array([Node() for _ in wanted], object)
        for node, row in zip(nodes, wanted.tolist(), strict=True):
            node.state = states[row]
            node.identity = identities[row]
            node.path = None
        return game.with_moves_played(nodes, np.zeros(len(nodes), np.int64))

    graph, moves = _spell_out(list(answers), answer_numbers, children)
    depths = np.arange(len(depth_ends), dtype=np.int32).repeat(np.diff(depth_ends, prepend=0))
    return Listing(graph, moves, depths, rows_of, states_at)


def _spell_out(distinct: list[Any], numbers: Sequence[int], children: Sequence[int]) -> tuple[Graph, Array]:
    """The graph and its moves, from the number of each row's answer among the `distinct` ones."""
    answers = [_Answer(*answer) for answer in distinct]
    branches = [answer.odds or [(action, 0.0) for action in answer.legal] for answer in answers]
    moves, probabilities = np.array([branch for some in branches for branch in some]).reshape(-1, 2).T
    widths = np.array([len(some) for some in branches], np.int64)
    offsets = widths.cumsum() - widths
    movers = np.array([CHANCE if answer.odds else answer.player for answer in answers], np.int8)
    outcomes = np.array([first_result(answer.outcome) for answer in answers], np.float64)

    by_row = np.array(numbers)
    places = ranges(offsets[by_row], widths[by_row])
    end = widths[by_row].cumsum()
    first = end - widths[by_row]
    graph = Graph(first, end, np.array(children), probabilities[places], movers[by_row], outcomes[by_row])
    return graph, moves.astype(np.int16)[places]


def _line_to(row: int, starts: Array, graph: Graph, moves: Array) -> list[int]:
    """The moves by which a listing in progress first came to `row`."""
    backwards = []
    while row >= len(starts):
        move = (graph.children == row).argmax()
        backwards.append(int(moves[move]))
        row = int(np.searchsorted(graph.end, move, side="right"))
    return starts[row].line() + backwards[::-1]
