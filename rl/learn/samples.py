"""Training samples as a dictionary of arrays, a row per position, and their value targets.

observation  [n, size]  flat, as the game gives it
to_play      [n]        int8
actions      [n, W]     int16: the moves that the search considered, padded with -1
policy       [n, W]     float32: the target for each
value        [n]        float32: the target, for the player to move
"""

from collections.abc import Sequence
from typing import TypeAlias

import numpy as np

from envs.game import ONGOING, Array
from envs.jit import kernel

Samples: TypeAlias = dict[str, Array]

FIELDS = ("observation", "to_play", "actions", "policy", "value")
MOST_UNKNOWN = 0.25
_PADDING = {"actions": -1, "policy": 0}


def widened(samples: Samples, width: int) -> Samples:
    """The same samples with room for `width` moves."""
    rows, had = samples["actions"].shape
    if had >= width:
        return samples
    wider = {name: np.full((rows, width), fill, samples[name].dtype) for name, fill in _PADDING.items()}
    for name, array in wider.items():
        array[:, :had] = samples[name]
    return samples | wider


def joined(parts: Sequence[Samples]) -> Samples:
    width = max(part["actions"].shape[1] for part in parts)
    parts = [widened(part, width) for part in parts]
    return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}


def settle(moves: Samples, games: int, td_lambda: float) -> tuple[Samples, Samples]:
    """Split self-play's record, oldest first, into samples with their value targets and moves that must wait.

    Besides the samples' fields, with the search's value as `value`, a move has its `game`, the `outcome` after it
    (for player 0), whether the chain of targets is `cut` there, and whether it is `trained` on. In a game with
    chance it also has the search's `first_value`.
    """
    targets = np.empty(len(moves["value"]), np.float32)
    chain = (moves[name] for name in ("game", "to_play", "value", "outcome", "cut"))
    if "first_value" in moves:
        _luckless_targets(*chain, moves["first_value"], float(td_lambda), np.zeros(games), np.ones(games), targets)
    else:
        _td_targets(*chain, moves["trained"], float(td_lambda), np.full(games, np.nan), targets)
    waiting = np.isnan(targets)
    ready, later = np.flatnonzero(~waiting & moves["trained"]), np.flatnonzero(waiting)
    samples = {name: moves[name].take(ready, axis=0) for name in FIELDS} | {"value": targets[ready]}
    return samples, {name: array.take(later, axis=0) for name, array in moves.items()}


@kernel(_nrt=False)
def _td_targets(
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
    """TD(lambda), backwards. `following[g]` is player 0's target at game g's next move, NaN until there is one."""
    for i in range(len(game) - 1, -1, -1):
        sign = 1 - 2 * to_play[i]
        after = following[game[i]] if outcome[i] == ONGOING else outcome[i]
        if cut[i]:
            after = sign * value[i]
        elif trained[i]:  # a forced move had no real search, so it hands the target on as it is
            after = (1 - td_lambda) * sign * value[i] + td_lambda * after
        following[game[i]] = after
        targets[i] = sign * after


@kernel(_nrt=False)
def _luckless_targets(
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
    """TD(lambda) with the luck taken out: target = value + lambda (the next target - what was expected of it).

    A search's value is already a mean over the rolls. So the position that the dice led to hands back only how much
    better it proved than that search took it to be, its `first_value`, and not how good a roll it was.
    `surprise[g]` is that difference for player 0 at game g's next move. `unknown[g]` is the weight of the moves that
    are still to be played. Such games are long, so a target waits only until that is small.
    """
    for i in range(len(game) - 1, -1, -1):
        sign = 1 - 2 * to_play[i]
        g, carried = game[i], 0.0 if cut[i] or outcome[i] != ONGOING else td_lambda
        target = value[i] + carried * sign * surprise[g]
        surprise[g], unknown[g] = sign * (target - first_value[i]), carried * unknown[g]
        targets[i] = np.nan if unknown[g] > MOST_UNKNOWN else min(max(target, -1), 1)
