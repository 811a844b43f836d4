"""`value_targets` of rl/algorithm/targets.py, compiled, for many games that need not have ended.

Self-play's *turns* are in the order in which they were played. They have the fields of samples, with the search's
value as `value`, and these:

game     which of the games it belongs to
outcome  player 0's after the move, or ONGOING
cut      whether the search's value is the target, since what follows is beside the point or will not be played
trained  whether it becomes a sample, which a forced move does not
"""

import numpy as np

from envs.arrays import ONGOING, Array
from envs.jit import kernel
from rl.learn.samples import FIELDS, Samples
from rl.search.root import Result


class TDLambda:
    def __init__(self, td_lambda: float, games: int) -> None:
        self.td_lambda = float(td_lambda)
        self.games = games

    def policy(self, result: Result) -> Array:
        """The policy's target is the search's own."""
        return result.policy

    def notes(self, result: Result, over: Array, results: Array) -> Samples:
        """Any more fields that it needs of a turn, after which its game may be `over`, with these `results`."""
        return {}

    def __call__(self, turns: Samples) -> Array:
        """A target for each turn. It is NaN where that depends on moves that are still to be played."""
        targets = np.empty(len(turns["value"]), np.float32)
        columns = [turns[name] for name in ("game", "to_play", "value", "outcome", "cut", "trained")]
        _td_lambda(*columns, self.td_lambda, np.full(self.games, np.nan), targets)
        return targets


def settle(turns: Samples, targets: Array) -> tuple[Samples, Samples]:
    """The samples that are ready, and the turns that must wait for their targets."""
    unknown = np.isnan(targets.reshape(len(targets), -1)[:, 0])
    ready = np.flatnonzero(~unknown & turns["trained"])
    samples = {name: turns[name].take(ready, axis=0) for name in FIELDS}
    samples["value"] = targets[ready]
    later = np.flatnonzero(unknown)
    return samples, {name: array.take(later, axis=0) for name, array in turns.items()}


@kernel(_nrt=False)
def _td_lambda(
    game: Array,
    to_play: Array,
    value: Array,
    outcome: Array,
    cut: Array,
    trained: Array,
    td_lambda: float,
    following: Array,
    targets: Array,
) -> None:
    """Last turn first. `following[g]` is player 0's target at game g's next turn, NaN until there is one."""
    for i in range(len(game) - 1, -1, -1):
        sign = 1 - 2 * to_play[i]
        target = following[game[i]] if outcome[i] == ONGOING else outcome[i]
        if cut[i]:
            target = sign * value[i]
        elif trained[i]:  # a forced move had no real search, so it hands the target on as it is
            target = (1 - td_lambda) * sign * value[i] + td_lambda * target
        following[game[i]] = target
        targets[i] = sign * target
