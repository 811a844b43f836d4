"""What is special at the root, whatever the selection rule: the way into a search, and its result on the way out."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from envs.arrays import Array
from envs.jit import inner, kernel
from rl.search.cache import LOST, UNPROVEN, WON
from rl.search.tree import WINS_AT_ONCE, Forest, find_node, open_node, value_of

ROOT_EDGE = np.dtype([("prior", "f4"), ("noisy_logit", "f4"), ("visits", "i4")], align=True)
"""The root's own copy of a move, which alone has noise in it. PUCT uses the prior, and Gumbel the other two."""


@dataclass(frozen=True)
class RootRule:
    """How the root differs between self-play and evaluation."""

    simulations: int
    uniform_share: float = 0.0
    caution: float = 1.0
    dirichlet_share: float = 0.0
    dirichlet_alpha: float = 1.0
    gumbel_noise: float = 0.0
    skip_forced: bool = False
    """Spend one simulation, and no more, where the look-ahead leaves one move."""
    stop_after: int | None = None
    """Break off after this many of the simulations, to look at the tree as it then is."""
    root_wins: bool = True
    """Step each of the root's moves, to see whether it wins at once. With slow rules that can double the cost."""
    gather: bool = False
    """Have several descents under way in a tree, where the search allows it."""


class Result(NamedTuple):
    """A search of B positions. A row's moves fill the first of W columns; values are for the player to move."""

    actions: Array
    """`[B, W]` int32, padded with -1."""
    prior: Array
    """`[B, W]` the network's policy, with no noise."""
    visits: Array
    """`[B, W]` int32, with those of earlier searches of a reused tree."""
    q: Array
    """`[B, W]`, NaN where nothing is known."""
    policy: Array
    """`[B, W]` the improved policy, which training aims at."""
    preference: Array
    """`[B, W]`: the best move has the highest, and one that must not be played has -inf."""
    value: Array
    """`[B]`"""
    network_value: Array
    """`[B]`, NaN where the look-ahead made the network needless."""
    first_value: Array
    """`[B]`: the root's value before this search, which is the network's unless the tree was reused."""
    proven: Array
    """`[B]` bool: `value` is exact."""
    simulations: int
    """How many descended. Those left over at a proven root do not count."""
    seat_values: Array | None = None
    """`[B, players]`, by seat, where each has a result of its own. The mover's is `value`."""
    first_seat_values: Array | None = None

    @property
    def moves(self) -> Array:
        """`[B]` int64: the best action."""
        return self.actions[np.arange(len(self.actions)), self.preference.argmax(axis=1)].astype(np.int64)

    def take(self, rows: Array) -> "Result":
        """These rows, with the simulations of the whole."""
        return Result._make(each.take(rows, axis=0) if isinstance(each, np.ndarray) else each for each in self)

    def by_action(self, columns: Array, num_actions: int, fill: float = 0) -> Array:
        """One of the `[B, W]` arrays as `[B, num_actions]`."""
        dense = np.full((len(columns), num_actions + 1), fill, columns.dtype)  # the padding goes to the last column
        np.put_along_axis(dense, self.actions, columns, axis=1)
        return dense[:, :-1]


def empty_result(count: int, width: int, simulations: int) -> Result:
    """A result in which every column is padding."""
    shape = count, width
    return Result(
        actions=np.full(shape, -1, np.int32),
        prior=np.zeros(shape, np.float32),
        visits=np.zeros(shape, np.int32),
        q=np.full(shape, np.nan, np.float32),
        policy=np.zeros(shape, np.float32),
        preference=np.full(shape, -np.inf, np.float32),
        value=np.empty(count, np.float32),
        network_value=np.empty(count, np.float32),
        first_value=np.empty(count, np.float32),
        proven=np.empty(count, bool),
        simulations=simulations,
    )


@kernel(_nrt=False)
def plant(forest: Forest, rows: Array, trees: Array, positions: Array, wins: Array) -> None:
    """Find or make each row's root. `wins` is from `Game.winning_moves`, or has no rows if nobody looked."""
    for b in range(len(rows)):
        rows[b].root = find_node(forest, trees[b], positions[b])
        node = forest.nodes[rows[b].root]
        rows[b].first_value = value_of(node)
        open_node(forest, node)
        for i in range(node.count):
            if len(wins) and wins[b, forest.links[node.link + i].action]:
                edge = forest.edges[node.first + i]
                edge.node = WINS_AT_ONCE
                edge.q = edge.proof = node.proof = WON


@inner
def spread_prior(forest: Forest, node: Any, place: int, uniform_share: float) -> float:
    return (1 - uniform_share) * forest.edges[node.first + place].prior + uniform_share / node.count


@inner
def is_known(edge: Any) -> bool:
    return edge.visits > 0 or edge.proof != UNPROVEN


@inner
def write_moves(forest: Forest, node: Any, result: Result, b: int) -> int:
    """Fill row `b`, in which a rule has put each move's logit and preference. Returns the place of the best move.

    Proofs overrule the rule, and so does the prior where nothing was searched.
    """
    edges = forest.edges[node.first :]
    can_win_at_once = False
    for i in range(node.count):
        can_win_at_once |= edges[i].node == WINS_AT_ONCE
    best = 0
    for i in range(node.count):
        edge = edges[i]
        result.actions[b, i] = forest.links[node.link + i].action
        result.prior[b, i] = edge.prior
        result.visits[b, i] = edge.visits
        result.q[b, i] = edge.q if is_known(edge) else np.nan
        if not _may_be_played(node, edge, can_win_at_once):
            result.policy[b, i] = result.preference[b, i] = -np.inf
        elif node.visits == 0:
            result.policy[b, i] = result.preference[b, i] = np.log(edge.prior)
        if result.preference[b, i] > result.preference[b, best]:
            best = i
    return best


@inner
def _may_be_played(node: Any, edge: Any, can_win_at_once: bool) -> bool:
    if node.proof == UNPROVEN:
        return edge.proof != LOST
    return edge.node == WINS_AT_ONCE if can_win_at_once else edge.proof == node.proof


@inner
def softmax_policy(node: Any, result: Result, b: int, unvisited: float) -> float:
    """Turn the logits in row `b`'s policy into probabilities. Returns the mean of Q under them."""
    policy = result.policy[b]
    top = -np.inf
    for i in range(node.count):
        top = max(top, policy[i])
    total = 0.0
    total_q = 0.0
    for i in range(node.count):
        policy[i] = np.exp(policy[i] - top) if policy[i] > -np.inf else 0.0
        total += policy[i]
        total_q += policy[i] * (unvisited if np.isnan(result.q[b, i]) else result.q[b, i])
    for i in range(node.count):
        policy[i] /= total
    return total_q / total


@inner
def write_values(forest: Forest, row: Any, result: Result, b: int, best: int, value: float) -> None:
    """`value` is the rule's. A proof overrules it, and so does the network where the `best` move was not searched."""
    node = forest.nodes[row.root]
    position = forest.positions[node.position]
    result.first_value[b] = row.first_value
    result.proven[b] = node.proof != UNPROVEN
    if result.proven[b]:
        result.value[b] = node.proof
    elif node.visits == 0 or np.isnan(result.q[b, best]):
        result.value[b] = position.value
    else:
        result.value[b] = value
    network_was_asked = not position.forced and position.proof == UNPROVEN
    result.network_value[b] = position.value if network_was_asked else np.nan
