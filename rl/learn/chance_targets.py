"""`value_targets_without_luck` of rl/algorithm/targets.py, compiled, for many games that need not have ended."""

import numpy as np

from envs.arrays import ONGOING, Array
from envs.jit import kernel
from rl.learn.samples import Samples
from rl.learn.value_targets import TDLambda
from rl.search.root import Result

MOST_UNKNOWN = 0.25
"""Games with chance are long, so a target waits only until the moves still to come weigh no more than this."""


class TDLambdaWithoutLuck(TDLambda):
    def notes(self, result: Result, over: Array, results: Array) -> Samples:
        return {"first_value": result.first_value}

    def __call__(self, turns: Samples) -> Array:
        targets = np.empty(len(turns["value"]), np.float32)
        columns = [turns[name] for name in ("game", "to_play", "value", "outcome", "cut", "first_value")]
        _without_luck(*columns, self.td_lambda, np.zeros(self.games), np.ones(self.games), targets)
        return targets


@kernel(_nrt=False)
def _without_luck(
    game: Array,
    to_play: Array,
    value: Array,
    outcome: Array,
    cut: Array,
    first_value: Array,
    td_lambda: float,
    surprise: Array,
    unknown: Array,
    targets: Array,
) -> None:
    """Backwards. `surprise[g]` is player 0's at game g's next turn, and `unknown[g]` the unplayed turns' weight."""
    for i in range(len(game) - 1, -1, -1):
        g = game[i]
        sign = 1 - 2 * to_play[i]
        carried = 0.0 if cut[i] or outcome[i] != ONGOING else td_lambda
        target = value[i] + carried * sign * surprise[g]
        surprise[g] = sign * (target - first_value[i])
        unknown[g] *= carried
        targets[i] = np.nan if unknown[g] > MOST_UNKNOWN else min(max(target, -1), 1)
