"""The other process of a `ProcessShard`. It ends when its standard input does, so it cannot be left behind."""

import gc
import os
import queue
import signal
import threading
import time
from contextlib import suppress
from typing import IO, Any

import numpy as np
import torch

from envs.errors import UserError
from rl.learn.trainer import collector_paused
from rl.parallel.messages import ENDED, receive_all, send
from rl.parallel.parcel import Parcel, unpack
from rl.parallel.plan import Plan
from rl.parallel.shards import Shards
from rl.search.standard_input import take_standard_input


def serve() -> None:
    """Unpack a plan, and play an iteration for each message. What the user's code prints goes to standard error."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    requests = queue.Queue[Any]()
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)

    def listen(pipe: IO[bytes]) -> None:
        receive_all(pipe, requests)
        os._exit(0)  # even in the middle of the user's code

    threading.Thread(target=listen, args=(take_standard_input(),), daemon=True).start()
    messages = iter(requests.get, ENDED)
    try:
        plan, games = _set_up(*next(messages))
        send(replies, None)  # it is ready
        for state, weights in messages:
            send(replies, _play(plan, games, state, weights))
    except BaseException as error:  # the user's own exception class may not unpickle
        with suppress(OSError):
            send(replies, _plainly(error))
        os._exit(1)
    os._exit(0)


def _plainly(error: BaseException) -> Exception:
    """A user's mistake stays one, as it would in the trainer."""
    for kind in (UserError, MemoryError):
        if isinstance(error, kind):
            return kind(str(error))
    return RuntimeError(f"{type(error).__name__}: {error}")


def _set_up(parcel: Parcel, counts: list[int]) -> tuple[Plan, Shards]:
    """A shard for each of the `counts` of games. Its own random stream comes later, with their state."""
    torch.set_num_threads(1)
    plan = unpack(parcel)
    games = Shards.on_own_threads([plan._replace(games=count, random=np.random.default_rng(0)) for count in counts])
    gc.freeze()
    return plan, games


def _play(plan: Plan, games: Shards, state: list[dict[str, Any]] | None, weights: list[Any]) -> Any:
    began = time.process_time()
    plan.take_weights(weights)
    if state is not None:
        games.restore(state)
    with collector_paused():
        samples, counts = games.play()
    counts["worker_cpu_seconds"] += time.process_time() - began  # type: ignore[assignment]
    return samples, counts, games.state()
