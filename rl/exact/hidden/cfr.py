"""CFR+ (Tammelin, 2014): counterfactual regret minimisation, with regrets that never go below 0.

The seats take turns. Each adds its `counterfactual_regrets` to their sums, and then makes each choice in proportion
to its sum. That policy goes in circles, but its average does not: between two opposed players it tends to an
equilibrium. How near it has come is not guessed, but measured by the best reply to it.
"""

from typing import NamedTuple

import numpy as np

from envs.arrays import Array
from envs.jit import kernel
from envs.progress import part, report
from rl.exact.hidden.best_reply import HiddenGame
from rl.exact.hidden.recall import NO_CHOICE, Past
from rl.exact.hidden.regrets import Steps, counterfactual_regrets
from rl.exact.hidden.views import Views
from rl.exact.seats import Gains

_WORK = 10_000_000
"""The most moves that are followed between two measurements, unless one iteration has more."""


class _Tables(NamedTuple):
    """Each is `[C]`."""

    policy: Array
    regret_sums: Array
    policy_sums: Array


class CFRPlus:
    def __init__(self, listed: HiddenGame) -> None:
        self.listed = listed
        self.iterations = 0
        self.work_per_iteration = len(listed.steps.children) * len(listed.pasts)
        policy = listed.views.uniform_policy()
        self._tables = _Tables(policy, np.zeros_like(policy), np.zeros_like(policy))

    def solve(self, gain: float, most_iterations: int) -> Gains:
        """Iterate until no seat could gain more than `gain`, in the game's units. Returns what has been reached."""
        while True:
            self.iterate(self._next_batch(most_iterations))
            with part():
                reached = self.listed.gains_of(self.average_policy())
            if reached.gains.max() <= gain or self.iterations >= most_iterations:
                return reached
            status = f"iteration {self.iterations:,}, exploitability {reached.exploitability:.2g}"
            report(self.iterations / most_iterations, status)

    def iterate(self, count: int) -> None:
        _iterate(self.listed.steps, self.listed.views, tuple(self.listed.pasts), self._tables, self.iterations, count)
        self.iterations += count

    def average_policy(self) -> Array:
        policy = np.empty_like(self._tables.policy)
        for past in self.listed.pasts:
            _set_in_proportion(self.listed.views, past.views, self._tables.policy_sums, policy)
        return policy

    def _next_batch(self, most_iterations: int) -> int:
        """Batches grow with the run, since a measurement costs as much as an iteration."""
        wanted = 10 + self.iterations // 10
        return max(1, min(wanted, _WORK // self.work_per_iteration, most_iterations - self.iterations))


@kernel
def _iterate(steps: Steps, views: Views, pasts: tuple[Past, ...], tables: _Tables, done: int, count: int) -> None:
    policy, regret_sums, policy_sums = tables
    for iteration in range(done + 1, done + count + 1):
        weight = float(iteration) ** 2  # the early, poor policies soon count for nothing (Brown and Sandholm, 2019)
        for seat in range(len(pasts)):
            _add_policy(views, pasts[seat], policy, weight, policy_sums)
            regrets = counterfactual_regrets(steps, policy, seat)
            for choice in range(len(policy)):
                regret_sums[choice] = max(regret_sums[choice] + regrets[choice], 0)
            _set_in_proportion(views, pasts[seat].views, regret_sums, policy)


@kernel
def _add_policy(views: Views, past: Past, policy: Array, weight: float, policy_sums: Array) -> None:
    """Each choice counts by how likely the seat's own moves are to lead to it and make it."""
    likelihoods = np.empty(len(policy))
    for i, view in enumerate(past.views):
        reach = 1.0 if past.choices[i] == NO_CHOICE else likelihoods[past.choices[i]]
        for choice in range(views.first[view], views.end[view]):
            likelihoods[choice] = reach * policy[choice]
            policy_sums[choice] += weight * likelihoods[choice]


@kernel
def _set_in_proportion(views: Views, which: Array, sums: Array, policy: Array) -> None:
    """In `which` views, make each choice in proportion to its sum. If all are 0, make them equally often."""
    for view in which:
        choices = range(views.first[view], views.end[view])
        total = 0.0
        for choice in choices:
            total += sums[choice]
        for choice in choices:
            policy[choice] = sums[choice] / total if total > 0 else 1 / len(choices)
