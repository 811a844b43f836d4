"""What is special at the root: noise on the way in, and the policy and the move on the way out."""

from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from envs.game import ONGOING, Array, Game, HasLookahead, for_mover
from envs.jit import kernel
from rl.search.cache import UNPROVEN
from rl.search.tree import WINS_AT_ONCE

VALUES, VISITS, GUMBEL = range(3)
"""Where the policy comes from."""


@dataclass(frozen=True)
class Result:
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
    proven: Array
    """`[B]` bool: `value` is exact."""
    simulations: int
    """How many descended. Those left over at a proven root do not count."""

    @property
    def moves(self) -> Array:
        """`[B]` int64: the best action."""
        return self.actions[np.arange(len(self.actions)), self.preference.argmax(axis=1)].astype(np.int64)

    def take(self, rows: Array) -> "Result":
        """These rows, with the simulations of the whole."""
        arrays = {name: array for name, array in vars(self).items() if name != "simulations"}
        return replace(self, **{name: array.take(rows, axis=0) for name, array in arrays.items()})

    def by_action(self, columns: Array, num_actions: int, fill: float = 0) -> Array:
        """One of the `[B, W]` arrays as `[B, num_actions]`."""
        dense = np.full((len(columns), num_actions + 1), fill, columns.dtype)
        np.put_along_axis(dense, self.actions, columns, axis=1)
        return dense[:, :-1]


def winning_moves(game: Game, states: Array) -> Array:
    """`[B, num_actions]` bool. A search that samples 16 moves of 81 would usually miss a win in one."""
    if hasattr(game, "lookahead"):
        seeing: HasLookahead = game  # type: ignore[assignment]
        moves, verdicts = seeing.lookahead(states)
        return moves & (verdicts == 1)[:, None]
    wins = game.legal(states).copy()
    rows, actions = np.nonzero(wins)
    outcomes = game.outcome(game.step(states[rows], np.ascontiguousarray(actions, np.int64)))
    wins[rows, actions] = (outcomes != ONGOING) & (for_mover(game, states[rows], outcomes) == 1)
    return wins


@lru_cache(maxsize=8)
def halving_schedule(most_actions: int, simulations: int) -> Array:
    """`[most_actions + 1, simulations]`: with m actions considered, the visits that simulation t's action has had."""
    table = np.zeros((most_actions + 1, simulations), np.int32)
    table[1] = np.arange(simulations)
    for m in range(2, most_actions + 1):
        phases, left, level = (m - 1).bit_length(), m, 0
        due: list[int] = []
        while len(due) < simulations:
            for _ in range(max(1, simulations // (phases * left))):
                due += [level] * left
                level += 1
            left = max(2, left // 2)
        table[m] = due[:simulations]
    return table


@kernel(_nrt=False)
def add_noise(
    nodes: Array, edges: Array, rows: Array, own: Array, gumbel: bool, uniform: float, dirichlet: float, noise: Array
) -> None:
    """Fill the roots' own edges. `noise` `[B, W]` holds Gumbel samples or gamma samples, or has no rows."""
    for b in range(len(rows)):
        node = nodes[rows[b].root]
        total = 1e-300
        for i in range(node.count if len(noise) else 0):
            total += noise[b, i]
        for i in range(node.count):
            prior = (1 - uniform) * edges[node.first + i].prior + uniform / node.count
            if gumbel:
                own[b, i].gumbel, own[b, i].visits = np.log(prior) + (noise[b, i] if len(noise) else 0.0), 0
            else:
                own[b, i].prior = (1 - dirichlet) * prior + dirichlet * noise[b, i] / total if len(noise) else prior


@kernel(_nrt=False)
def summarise(
    nodes: Array,
    edges: Array,
    positions: Array,
    links: Array,
    rows: Array,
    own: Array,
    filled: Array,
    source: int,
    prior_weight: float,
    value_weight: float,
    caution: float,
    counts: Array,
    columns: Array,
    values: Array,
    proven: Array,
) -> None:
    """Fill a `Result`: `counts` is actions and visits, `columns` prior to preference, and `values` the two values."""
    for b in range(len(rows)):
        node = nodes[rows[b].root]
        position, unvisited, slope = positions[node.position], filled[b, 0], filled[b, 1]
        policy, preference = columns[2, b], columns[3, b]
        at_once, most = False, 0
        for i in range(node.count):
            at_once |= edges[node.first + i].node == WINS_AT_ONCE
            most = max(most, own[b, i].visits if source == GUMBEL and edges[node.first + i].proof != -1 else 0)
        top, best = -np.inf, 0
        for i in range(len(policy)):
            if i >= node.count:
                counts[0, b, i], counts[1, b, i], columns[0, b, i], columns[1, b, i] = -1, 0, 0, np.nan
                policy[i] = preference[i] = -np.inf
                continue
            edge = edges[node.first + i]
            known = edge.visits > 0 or edge.proof != UNPROVEN
            counts[0, b, i], counts[1, b, i] = links[position.first + i].action, edge.visits
            columns[0, b, i], columns[1, b, i] = edge.prior, edge.q if known else np.nan
            q, logit = edge.q if known else unvisited, np.log(edge.prior)
            if node.proof == 1:
                allowed = edge.node == WINS_AT_ONCE if at_once else edge.proof == 1
            else:
                allowed = edge.proof != -1 or node.proof == -1
            if not allowed:
                policy[i] = preference[i] = -np.inf
            elif node.visits == 0:
                policy[i] = preference[i] = logit
            elif source == VISITS:
                policy[i] = preference[i] = np.log(edge.visits + 1e-6 * edge.prior)
            elif source == GUMBEL:
                policy[i] = logit + slope * q
                preference[i] = own[b, i].gumbel + slope * q if own[b, i].visits == most or most == 0 else -np.inf
            else:
                policy[i] = prior_weight * logit + value_weight * q
                if edge.proof != UNPROVEN:  # of lost moves, the one that took longest to refute
                    preference[i] = q + 1e-4 * (edge.visits if q < 0 else edge.prior)
                else:
                    preference[i] = q - caution / np.sqrt(edge.visits) if known else edge.prior - caution - 3
            if source == GUMBEL and node.proof != UNPROVEN:  # the halving was cut short
                preference[i] = policy[i]
            top = max(top, policy[i])
            best = i if preference[i] > preference[best] else best
        total = expected = 0.0
        for i in range(len(policy)):
            policy[i] = np.exp(policy[i] - top) if policy[i] > -np.inf else 0.0
            total += policy[i]
            expected += policy[i] * (unvisited if np.isnan(columns[1, b, i]) else columns[1, b, i])
        for i in range(len(policy)):
            policy[i] /= total
        proven[b] = node.proof != UNPROVEN
        if proven[b]:
            values[0, b] = node.proof
        elif node.visits == 0 or np.isnan(columns[1, b, best]):
            values[0, b] = position.value
        else:
            values[0, b] = expected / total if source == GUMBEL else columns[1, b, best]
        values[1, b] = np.nan if position.forced or position.proof != UNPROVEN else position.value
