"""What each seat could gain by its best reply, when it sees only its own views. Nothing is sampled."""

from functools import cached_property

import numpy as np

from envs.arrays import ONGOING, Array
from envs.game import Game
from envs.jit import kernel
from envs.progress import part, report
from rl.exact.budget import Budget
from rl.exact.expected_listing import Lister
from rl.exact.hidden.chance_loops import without_loops
from rl.exact.hidden.recall import NO_CHOICE, Past, checked_past
from rl.exact.hidden.regrets import counterfactual_regrets, expected_results, steps_of
from rl.exact.hidden.views import Views, group_by_view
from rl.exact.moves import moves_of
from rl.exact.seats import Gains, Probabilities, batches, gains_in_units, legal_probabilities, seat_results


class HiddenGame:
    """The whole of a game, listed and checked. Raises `TooLarge`, `OutOfBudget` or `UnsoundViews`."""

    def __init__(self, game: Game, lister: Lister, budget: Budget) -> None:
        self.game = game
        self.listing = lister.list_states(game.initial(1), budget)
        with part(0, 1, "comparing their views"):
            self.views = group_by_view(game, self.listing)
            self.pasts = [checked_past(game, self.listing, self.views, seat) for seat in range(game.num_players)]
        self.decisions = len(self.views.first)
        """Counted by view."""

        results = seat_results(game, self.listing)
        results[results == ONGOING] = game.scale.endless  # for a loop that chance never leaves
        self.steps = steps_of(without_loops(self.listing.graph), self.views, results)

    def gains(self, probabilities: Probabilities) -> Gains:
        """Of a player whose moves depend on its view alone."""
        return self.gains_of(self._policy(probabilities))

    def gains_of(self, policy: Array) -> Gains:
        values = np.empty(self.game.num_players)
        gains = np.empty(self.game.num_players)
        for seat, past in enumerate(self.pasts):
            report()
            values[seat] = expected_results(self.steps, policy, seat)[0]
            regrets = counterfactual_regrets(self.steps, policy, seat)
            gains[seat] = _best_gain(self.views, past, regrets)
        return gains_in_units(self.game.scale, values, gains)

    def peeks(self, probabilities: Probabilities) -> bool:
        """Whether a player answers differently in two positions that have the same view."""
        graph = self.listing.graph
        policy = self._policy(probabilities)
        for rows in batches(np.flatnonzero(graph.is_decision())):
            answers = self._answers(probabilities, rows, self.listing.states_at(rows))
            if not np.allclose(answers, policy[self.views.choices_of(self.views.of_row[rows])]):
                return True
        return False

    def _policy(self, probabilities: Probabilities) -> Array:
        policy = self.views.uniform_policy()
        for views in batches(np.arange(self.decisions)):
            answers = self._answers(probabilities, self.views.examples[views], self._example_states[views])
            policy[self.views.choices_of(views)] = answers
        return policy

    def _answers(self, probabilities: Probabilities, rows: Array, states: Array) -> Array:
        """The player's probability for each move from `rows`."""
        places, moves = moves_of(self.listing.graph, rows)
        return legal_probabilities(self.game, probabilities, states)[places, self.listing.moves[moves]]

    @cached_property
    def _example_states(self) -> Array:
        """They are kept because a state remembers its observation, and a run is judged many times."""
        with part():
            states = [self.listing.states_at(rows) for rows in batches(self.views.examples)]
        return np.concatenate(states)


@kernel
def _best_gain(views: Views, past: Past, regrets: Array) -> float:
    """Take the best choice in each view, from the last to the first. A choice also gets what is gained after it."""
    gains = regrets.copy()
    total = 0.0
    for i in range(len(past.views) - 1, -1, -1):
        view = past.views[i]
        best = gains[views.first[view] : views.end[view]].max()
        if past.choices[i] == NO_CHOICE:
            total += best
        else:
            gains[past.choices[i]] += best
    return total
