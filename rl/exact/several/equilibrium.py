"""An equilibrium of a game for several: each mover takes what is best for itself.

This is backward induction, also called max-n. A mover who is indifferent may yet decide between the others, so how
ties are broken matters. They go to the moves that do most for some `favour`, and what is left is split evenly.

Where positions come back, the backups are repeated. Nothing promises that they settle, or settle on the truth, so
what they give is checked by playing it out exactly.
"""

from contextlib import suppress

import numpy as np

from envs.arrays import CHANCE, ONGOING, Array
from envs.errors import UserError
from envs.jit import inner, kernel
from envs.progress import part, report
from rl.exact.budget import Budget
from rl.exact.components import Components, find_components
from rl.exact.expected_table import EXACT
from rl.exact.graph import Graph
from rl.exact.several.best_reply import SeveralGame, set_probabilities

TIE = 1e-10
"""Results that are this close are equal to their mover."""

_SETTLED = 1e-14
_MOST_SWEEPS = 20_000
_MOST_WORK = 300_000_000
"""Both are for one cycle. Work is counted in backups."""
_WORK = 2_000_000
"""Between two reports of progress."""


class NotSettled(UserError):
    def __init__(self, name: str) -> None:
        super().__init__(
            f"the values of {name} do not settle: its positions come back, and the players' best moves keep changing "
            "or hold each other up. So Nought has no equilibrium to give. With a max_moves, they would settle."
        )


class Equilibrium:
    """`favour` has a weight for each player's result. With all at 0, every tie is split evenly."""

    def __init__(self, listed: SeveralGame, favour: Array, budget: Budget) -> None:
        self.listed = listed
        graph = listed.graph
        self.values = np.where(listed.results == ONGOING, float(listed.game.scale.endless), listed.results).T.copy()
        """`[N, players]`, from -1 to 1."""
        self.probabilities = graph.probabilities.copy()
        """`[M]`: of each move and each event."""

        components = Components(*find_components(graph.first, graph.end, graph.children, len(graph.movers)))
        with part(0, 0.5):
            self._solve(components, favour, budget)
        has_cycles = len(components.starts) <= len(graph.movers) or (graph.parents() == graph.children).any()
        if has_cycles:
            with part(0.5):
                self._check()

    def _solve(self, components: Components, favour: Array, budget: Budget) -> None:
        graph = self.listed.graph._replace(probabilities=self.probabilities)
        component = 0
        sweeps = 0
        while component < len(components.starts) - 1:
            report(components.starts[component] / len(components.order))
            budget.spend(1)
            component, sweeps = _settle(graph, components, component, sweeps, favour, self.values)
            if sweeps < 0:
                raise NotSettled(self.listed.game.name)

    def _check(self) -> None:
        """The moves must really give the values, and no seat may have a better reply."""
        listed = self.listed
        played = listed.unplayed()
        set_probabilities(played, np.arange(len(played.movers)), self.probabilities)
        for seat, values in enumerate(self.values.T):
            for true_values in (listed.values_as_played(played, seat), listed.values_of_best_reply(played, seat)):
                if not np.allclose(values, true_values, rtol=0, atol=EXACT):
                    raise NotSettled(listed.game.name)


def depends_on_ties(even: Equilibrium, budget: Budget) -> Array:
    """`[N]` bool: where another equilibrium has other values. Ties are tried for each player, and against each."""
    listed = even.listed
    depends = np.zeros(len(even.values), bool)
    by_a_player = listed.graph.probabilities == 0
    if np.isin(even.probabilities[by_a_player], (0, 1)).all():
        return depends
    for_each = np.eye(listed.game.num_players)
    favours = [*for_each, *-for_each]
    for i, favour in enumerate(favours):
        with part(i / len(favours), (i + 1) / len(favours)), suppress(NotSettled):
            other = Equilibrium(listed, favour, budget)
            depends |= np.abs(other.values - even.values).max(axis=1) > EXACT
    return depends


@kernel(_nrt=False)
def _settle(
    graph: Graph, components: Components, component: int, sweeps: int, favour: Array, values: Array
) -> tuple[int, int]:
    """Sweep each component until it stays as it is, for a while. `sweeps` have been spent on this one already.

    Returns the next component and the sweeps spent on it, or -1 for those if it has had too many.
    """
    work = 0
    while component < len(components.starts) - 1 and work < _WORK:
        members = components.order[components.starts[component] : components.starts[component + 1]]
        change = 0.0
        for n in members:
            if graph.outcomes[n] == ONGOING:
                if graph.movers[n] != CHANCE:
                    _choose(graph, n, favour, values)
                change = max(change, _back_up(graph, n, values))
        work += len(members)
        sweeps += 1
        if change <= _SETTLED:
            component += 1
            sweeps = 0
        elif sweeps > _MOST_SWEEPS or sweeps * len(members) > _MOST_WORK:
            return component, -1
    return component, sweeps


@inner
def _choose(graph: Graph, n: int, favour: Array, values: Array) -> None:
    """Set the probabilities of the moves from row `n`."""
    moves = range(graph.first[n], graph.end[n])
    mover = graph.movers[n]
    best = -np.inf
    for move in moves:
        best = max(best, values[graph.children[move], mover])

    most_favour = -np.inf
    for move in moves:
        if values[graph.children[move], mover] >= best - TIE:
            most_favour = max(most_favour, _favour_of(values[graph.children[move]], favour))

    chosen = 0
    for move in moves:
        results = values[graph.children[move]]
        is_chosen = results[mover] >= best - TIE and _favour_of(results, favour) >= most_favour - TIE
        graph.probabilities[move] = is_chosen
        chosen += is_chosen
    for move in moves:
        graph.probabilities[move] /= chosen


@inner
def _favour_of(results: Array, favour: Array) -> float:
    total = 0.0
    for seat in range(len(favour)):
        total += favour[seat] * results[seat]
    return total


@inner
def _back_up(graph: Graph, n: int, values: Array) -> float:
    """Each seat's value in row `n` is the mean of what its moves give. Returns the most that any of them changed."""
    change = 0.0
    for seat in range(values.shape[1]):
        total = 0.0
        mass = 0.0
        for move in range(graph.first[n], graph.end[n]):
            total += graph.probabilities[move] * values[graph.children[move], seat]
            mass += graph.probabilities[move]
        change = max(change, abs(total / mass - values[n, seat]))
        values[n, seat] = total / mass
    return change
