"""What each seat could gain by its best reply, when one player takes all the others.

Once the others' moves are given, they are no different from dice. So a seat's best reply is the best play of a
solitaire, which `value_iteration` solves. Nothing is sampled.
"""

import numpy as np

from envs.arrays import CHANCE, Array
from envs.game import Game
from envs.progress import part
from rl.exact.best_reply import spread
from rl.exact.budget import Budget
from rl.exact.expected_table import EXACT
from rl.exact.graph import Graph
from rl.exact.listing import Listing
from rl.exact.moves import moves_of
from rl.exact.seats import Gains, Probabilities, batches, gains_in_units, legal_probabilities, seat_results
from rl.exact.value_iteration import solve_graph


class SeveralGame:
    """A `Listing`, with every seat's results."""

    def __init__(self, game: Game, listing: Listing) -> None:
        self.game = game
        self.listing = listing
        self.graph = listing.graph
        self.results = seat_results(game, listing)
        """`[players, N]`."""
        self.decisions = int(self.graph.is_decision().sum())

    def gains(self, probabilities: Probabilities) -> Gains | None:
        """From the first position. None if the games take so long to end that the values do not converge."""
        players = self.game.num_players
        with part(0, 0.5):
            played = self._as_played(probabilities)
        values = np.empty(players)
        best = np.empty(players)
        for seat in range(players):
            with part(0.5 + 0.5 * seat / players):
                values[seat] = self.values_as_played(played, seat, roots=1)[0]
                best[seat] = self.values_of_best_reply(played, seat, roots=1)[0]
        if np.isnan(best - values).any():
            return None
        return gains_in_units(self.game.scale, values, best - values)

    def values_as_played(self, played: Graph, seat: int, roots: int = 0) -> Array:
        """What `seat` gets where every move is made with its probability in `played`."""
        all_dice = played._replace(movers=np.full_like(played.movers, CHANCE), outcomes=self.results[seat])
        return self._values(all_dice, roots)

    def values_of_best_reply(self, played: Graph, seat: int, roots: int = 0) -> Array:
        return self._values(self._solitaire(played, seat), roots)

    def unplayed(self) -> Graph:
        """A copy of the graph, for `set_probabilities` to change."""
        graph = self.graph
        return graph._replace(children=graph.children.copy(), probabilities=graph.probabilities.copy())

    def _values(self, graph: Graph, roots: int) -> Array:
        """`[N]`, with NaN where they do not converge. With `roots`, only for what the first so many lead to."""
        low, high, _ = solve_graph(graph, self.game.scale.endless, Budget(), roots)
        return np.where(high - low <= 2 * EXACT, (low + high) / 2, np.nan)

    def _solitaire(self, played: Graph, seat: int) -> Graph:
        """The game in which `seat` is player 0 and may make any move, and all else is chance."""
        own_turns = self.graph.movers == seat
        own_moves = own_turns[self.graph.parents()]
        return played._replace(
            children=np.where(own_moves, self.graph.children, played.children),
            movers=np.where(own_turns, 0, CHANCE).astype(np.int8),
            outcomes=self.results[seat],
        )

    def _as_played(self, probabilities: Probabilities) -> Graph:
        """The graph with the player's probabilities, wherever a game can come if at most one seat departs from them.

        That is far fewer positions than all, and the player is asked about each only once.
        """
        graph = self.graph
        played = self.unplayed()
        decisions = graph.is_decision()
        unasked = decisions.copy()
        for seat in range(self.game.num_players):
            met = np.zeros(len(graph.movers), bool)
            front = np.zeros(1, np.int32)
            while len(front):
                waiting = spread(graph, decisions, met, front)
                with part():
                    for rows in batches(waiting[unasked[waiting]]):
                        self._ask(played, rows, probabilities)
                unasked[waiting] = False
                places, moves = moves_of(graph, waiting)
                followed = (graph.movers[waiting][places] == seat) | (played.probabilities[moves] > 0)
                front = graph.children[moves[followed]]
        return played

    def _ask(self, played: Graph, rows: Array, probabilities: Probabilities) -> None:
        answer = legal_probabilities(self.game, probabilities, self.listing.states_at(rows))
        places, moves = moves_of(self.graph, rows)
        set_probabilities(played, rows, answer[places, self.listing.moves[moves]])


def set_probabilities(played: Graph, rows: Array, probabilities: Array) -> None:
    """Give each move from `rows` its probability.

    A move that is never made is led to where another goes. It would otherwise look like a way out of a cycle.
    """
    places, moves = moves_of(played, rows)
    played.probabilities[moves] = probabilities
    made = probabilities > 0
    some_child = np.empty(len(rows), np.int32)
    some_child[places[made]] = played.children[moves[made]]
    played.children[moves[~made]] = some_child[places[~made]]
