"""Checking that views are sound: equal views have the same legal moves, and their player has the same past.

The second is called perfect recall. It is enough to compare the player's last choice, since the view in which that
was made is checked in the same way. Where it fails, a best reply cannot be worked out one view at a time.
"""

from typing import NamedTuple

import numpy as np

from envs.arrays import Array
from envs.errors import UserError
from envs.game import Game
from envs.jit import inner, kernel
from envs.notation import notation_for
from envs.progress import report
from rl.exact.graph import Graph
from rl.exact.hidden.views import NO_VIEW, Views
from rl.exact.listing import Listing

NO_CHOICE = -1

_OTHER_MOVES = "has other legal moves there"
_OTHER_PAST = "saw or did something else on the way, which the view forgets"


class UnsoundViews(UserError):
    """Nothing exact can be said of the game."""


class Past(NamedTuple):
    """How one seat's views follow from each other. They form a tree."""

    views: Array
    """The seat's views, each after the one that leads to it."""
    choices: Array
    """For each of those: the seat's last choice before it, or `NO_CHOICE`."""


class _Visits(NamedTuple):
    """Ways through the graph. Each is an earlier one and a move, and the first is the start."""

    rows: Array
    last_choices: Array
    earlier: Array
    moves: Array


def checked_past(game: Game, listing: Listing, views: Views, seat: int) -> Past:
    """Raises `UnsoundViews`, with two lines of play that prove it."""
    report()
    size = 2 * len(listing.graph.movers)
    visits = _Visits(*np.empty((4, size), np.int32))
    first_visits = np.full(len(views.first), -1, np.int32)
    clash = _visit_all(listing.graph, listing.moves, views, seat, visits, first_visits)
    if clash >= 0:
        other = first_visits[views.of_row[visits.rows[clash]]]
        fault = _OTHER_MOVES if visits.last_choices[clash] == visits.last_choices[other] else _OTHER_PAST
        lines = [_line(listing, visits, visit) for visit in (other, clash)]
        raise UnsoundViews(_message(game, seat, fault, lines))
    in_order = np.sort(first_visits[first_visits >= 0])
    return Past(views.of_row[visits.rows[in_order]], visits.last_choices[in_order])


@kernel
def _visit_all(graph: Graph, actions: Array, views: Views, seat: int, visits: _Visits, first_visits: Array) -> int:
    """Walk breadth first with the seat's last choice. Returns a visit that clashes with its view's first, or -1.

    Lines may meet in one row after different choices, which is sound if the seat never moves again. So a row is
    visited a second time if the last choice differs, and two are enough to show a clash.
    """
    times_visited = np.zeros(len(graph.movers), np.int8)
    came_with = np.full(len(graph.movers), NO_CHOICE, np.int32)
    times_visited[0] = 1
    visits.rows[0] = 0
    visits.last_choices[0] = NO_CHOICE
    count = 1
    visit = 0
    while visit < count:
        row = visits.rows[visit]
        view = views.of_row[row]
        own_turn = view != NO_VIEW and graph.movers[row] == seat
        if own_turn:
            if first_visits[view] < 0:
                first_visits[view] = visit
            other = first_visits[view]
            same_past = visits.last_choices[visit] == visits.last_choices[other]
            if not (same_past and _same_actions(graph, actions, row, visits.rows[other])):
                return visit
        for move in range(graph.first[row], graph.end[row]):
            child = graph.children[move]
            choice = views.first[view] + move - graph.first[row] if own_turn else visits.last_choices[visit]
            if times_visited[child] == 0 or (times_visited[child] == 1 and came_with[child] != choice):
                times_visited[child] += 1
                came_with[child] = choice
                visits.rows[count] = child
                visits.last_choices[count] = choice
                visits.earlier[count] = visit
                visits.moves[count] = move
                count += 1
        visit += 1
    return -1


@inner
def _same_actions(graph: Graph, actions: Array, row: int, other: int) -> bool:
    width = graph.end[row] - graph.first[row]
    same = width == graph.end[other] - graph.first[other]
    for k in range(width):
        same = same and actions[graph.first[row] + k] == actions[graph.first[other] + k]
    return same


def _line(listing: Listing, visits: _Visits, visit: int) -> list[int]:
    backwards = []
    while visit > 0:
        backwards.append(int(listing.moves[visits.moves[visit]]))
        visit = visits.earlier[visit]
    return backwards[::-1]


def _message(game: Game, seat: int, fault: str, lines: list[list[int]]) -> str:
    notation = notation_for(game)
    one, other = (notation.by_name(line) if line else "(the start)" for line in lines)
    return (
        f"nothing about {game.name} can be exact, because its views are not sound. "
        f"After each of these two lines {notation.seats.phrases[seat]} has the same view, but {fault}:\n"
        f"  {one}\n  {other}\n"
        "A view must keep all that its player has seen and done, and settle which moves are legal."
    )
