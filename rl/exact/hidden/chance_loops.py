"""Taking the loops out of a graph in which only chance goes in circles, as when a tied roll is rolled again.

Sound views allow no other loop, since a player who came back to a decision would have forgotten making it.
"""

import numpy as np

from envs.arrays import Array
from envs.progress import report
from rl.exact.components import Components, find_components
from rl.exact.graph import Graph
from rl.exact.listing import TooLarge
from rl.exact.moves import moves_of

MOST_IN_A_LOOP = 2_000


class LoopTooLarge(TooLarge):
    """Chance can go in circles among more than `MOST_IN_A_LOOP` positions."""


def without_loops(graph: Graph) -> Graph:
    """Each position of a loop leads straight to where chance leaves the loop. If it never does, it has no moves."""
    components = Components(*find_components(graph.first, graph.end, graph.children, 1))
    component_of = np.searchsorted(components.starts, components.places, side="right") - 1
    left = component_of[graph.parents()]
    loops = np.unique(left[left == component_of[graph.children]])
    first = graph.first.copy()
    end = graph.end.copy()
    children = [graph.children]
    probabilities = [graph.probabilities]
    count = len(graph.children)
    for loop in loops.tolist():
        report()
        members = np.sort(components.order[components.starts[loop] : components.starts[loop + 1]])
        exits, odds = _ways_out(graph, members)
        first[members] = count + len(exits) * np.arange(len(members))
        end[members] = first[members] + len(exits)
        children.append(np.tile(exits, len(members)))
        probabilities.append(odds.ravel())
        count += odds.size
    return graph._replace(
        first=first, end=end, children=np.concatenate(children), probabilities=np.concatenate(probabilities)
    )


def _ways_out(graph: Graph, members: Array) -> tuple[Array, Array]:
    """The rows that a loop leads out to, and `[members, exits]`: how likely each is to be the one."""
    places, moves = moves_of(graph, members)
    children = graph.children[moves]
    exits = np.setdiff1d(children, members)
    if len(members) * (len(members) + len(exits)) > 2 * MOST_IN_A_LOOP**2 or len(members) > MOST_IN_A_LOOP:
        raise LoopTooLarge
    stays = np.isin(children, members)
    columns = np.where(stays, np.searchsorted(members, children), len(members) + np.searchsorted(exits, children))
    steps = np.zeros((len(members), len(members) + len(exits)))
    np.add.at(steps, (places, columns), graph.probabilities[moves])
    inside, out = np.hsplit(steps, [len(members)])
    if not len(exits):
        return exits, out
    # Chance leaves at once, or takes a step inside and leaves from there: odds = out + inside @ odds.
    return exits, np.linalg.solve(np.eye(len(members)) - inside, out)
