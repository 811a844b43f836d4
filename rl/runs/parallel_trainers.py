"""Putting together a trainer whose games are played in shards, by threads or by other processes."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from rl.learn.trainer import Trainer
from rl.parallel.overlap import OverlappedTrainer
from rl.parallel.plan import Plan
from rl.parallel.shards import Shard, Shards
from rl.threads import Workers, shares

THREADS_A_PROCESS = 4
"""The Python between the kernels holds the GIL. With more threads than this, they would often wait for it."""


def parallel_trainer(
    plan: Plan,
    randoms: Sequence[np.random.Generator],
    workers: Workers,
    overlap: bool,
    other_parts: tuple[Any, ...],
    user: Any,
    slowness: int,
) -> Trainer:
    """`plan` is for all the games, and each of `randoms` gets a shard. `user` and `slowness` are the game's facts."""
    playing = plan.with_own_weights() if overlap else plan
    plans = [
        playing._replace(games=share.stop - share.start, random=random)
        for share, random in zip(shares(plan.games, len(randoms)), randoms, strict=True)
    ]
    here, *elsewhere = [plans[share] for share in shares(len(plans), _processes(plan, len(plans)))]
    shards: list[Shard] = [each.start() for each in here]
    if elsewhere:
        from rl.parallel.processes import process_shards

        shards += process_shards(elsewhere, user, slowness)
    games = Shards(shards, workers)
    if overlap:
        return OverlappedTrainer(games, *other_parts, learning=plan, playing=playing)
    return Trainer(games, *other_parts)


def _processes(plan: Plan, shards: int) -> int:
    """How many share the shards, with this one."""
    config = plan.config
    if plan.hardware.device != "cpu" or config.threads == 1 or config.survey == "small":
        return 1
    if config.survey == "large":  # a user's rules, or the checks on them, hold the GIL most of the time
        return shards
    return math.ceil(min(config.threads, shards) / THREADS_A_PROCESS)
