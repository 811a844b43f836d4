"""How an iteration's work is divided among threads. A run keeps its split, because the weights depend on it."""

from collections.abc import Sequence
from typing import Any

from envs.facts import Facts
from rl.settings.games import Config
from rl.threads import Split

GAMES_PER_THREAD = 256
SAMPLES_PER_THREAD = 512
"""With less than these to do, a thread spends its time waiting for the GIL."""

GAMES_PER_PROCESS = 16


def choose_split(config: Config, on_cpu: bool, facts: Facts) -> Split:
    if config.net.custom:  # it may have batch norm, dropout or state of its own, so torch's threads do the work
        return Split(1, 1)
    threads = config.threads
    if facts.hidden and config.selfplay.moves > 1:  # each round needs all the regrets of the one before
        games = 1
    elif not facts.in_python:
        games = config.selfplay.games // GAMES_PER_THREAD
    elif config.survey == "large" and on_cpu:
        games = config.selfplay.games // GAMES_PER_PROCESS
    else:  # a small game's answers are remembered in this process
        games = 1
    batch = config.learn.batch // SAMPLES_PER_THREAD if on_cpu else 1
    # Other people's rules hold the GIL, and would keep the gradient steps waiting for it.
    if config.learn.overlap and threads > 1 and on_cpu and not facts.adapted:
        return Split(_up_to(threads, games), _up_to(threads // 2, batch), overlap=True)
    return Split(_up_to(threads, games), _up_to(threads, batch))


def resumed_split(saved: Sequence[Any], on_cpu: bool) -> Split:
    """The games stay in their shards. On a GPU one thread takes the gradient steps, once the games are over."""
    split = Split(*saved)
    return split if on_cpu else Split(split.games, batch=1)


def _up_to(threads: int, parts: int) -> int:
    return max(1, min(parts, threads))
