"""Shards in another process, which has a GIL of its own.

The process is a new Python that runs worker.py. `multiprocessing` would run the user's script again in it.
"""

import queue
import subprocess
import sys
import threading
import time
from contextlib import suppress
from typing import Any

from envs.errors import UserError
from envs.progress import report
from rl.console.messages import say
from rl.learn.selfplay import Played
from rl.parallel.messages import ENDED, receive_all, send_all
from rl.parallel.parcel import Parcel, pack
from rl.parallel.plan import Plan
from rl.parallel.shards import Shard, Shards

LEAST_PATIENCE = 120.0
PATIENCE = 20
"""A worker is given up after this many times its shard's longest iteration, or `LEAST_PATIENCE` seconds if more."""

_SECONDS_TO_END = 5
_START = "import sys; sys.path[:] = sys.argv[1:]; del sys.argv[1:]; from rl.parallel.worker import serve; serve()"


def process_shards(groups: list[list[Plan]], user: Any, slowness: int) -> list[Shard]:
    """A process for each group. The plans differ only in their games and random streams, so one parcel serves all."""
    try:
        parcel = pack(groups[0][0], user, slowness)
    except UserError:
        raise
    except Exception as error:  # pickling the user's objects can raise anything
        _warn_of_no_process(error)
        return [plan.start() for plans in groups for plan in plans]
    return [ProcessShard(plans, parcel) for plans in groups]


class ProcessShard:
    """Plays in this process until the other is ready, and for good if that fails. The games are the same either way."""

    def __init__(self, plans: list[Plan], parcel: Parcel) -> None:
        self._weights = plans[0].weights
        self._here = Shards.on_own_threads(plans)
        self._process: subprocess.Popen[bytes] | None = None
        self._requests: queue.Queue[Any] = queue.Queue()
        self._replies: queue.Queue[Any] = queue.Queue()
        self._requests.put((parcel, [plan.games for plan in plans]))
        self._state: list[dict[str, Any]] | None = None
        """That of the games, while the other process has them."""
        self._started = False
        self._longest = 0.0
        """The seconds of the longest iteration."""

    def play(self) -> Played:
        if not self._started:
            self._start()
        began = time.monotonic()
        played = None
        if self._state is not None or self._is_ready():
            played = self._play_there()
        if played is None:
            played = self._here.play()
        self._longest = max(self._longest, time.monotonic() - began)
        return played

    def advance(self) -> Played:
        """A whole iteration at once."""
        return self.play()

    def state(self) -> list[dict[str, Any]]:
        return self._state or self._here.state()

    def restore(self, state: list[dict[str, Any]]) -> None:
        self._here.restore(state)

    def stop_sharing_the_cache(self) -> None:
        self._here.stop_sharing_the_cache()

    def close(self) -> None:
        self._end_process()
        self._here.workers.close()

    def _end_process(self) -> None:
        if self._process is not None:
            self._process.kill()
            self._requests.put(ENDED)
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(_SECONDS_TO_END)

    def _start(self) -> None:
        self._started = True
        try:
            self._process = subprocess.Popen(
                [sys.executable, "-c", _START, *map(str, sys.path)],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                start_new_session=True,  # Ctrl-C is for the trainer
                creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
            )
        except OSError as error:
            _warn_of_no_process(error)
            return
        # A pipe can block for ever, so only these two threads touch one.
        threading.Thread(target=send_all, args=(self._process.stdin, self._requests), daemon=True).start()
        threading.Thread(target=receive_all, args=(self._process.stdout, self._replies), daemon=True).start()

    def _is_ready(self) -> bool:
        if self._process is None or self._replies.empty():
            return False
        reply = self._replies.get()
        if reply is not None:
            self._give_up("it ended as it started" if reply is ENDED else reply)
        return reply is None

    def _play_there(self) -> Played | None:
        """None if the other process is lost."""
        handed_over = self._here.state() if self._state is None else None
        self._requests.put((handed_over, [array.copy() for array in self._weights()]))
        patience = max(LEAST_PATIENCE, PATIENCE * self._longest)
        reply = self._reply(patience)
        if reply is None or reply is ENDED:
            self._give_up("it was killed or crashed" if reply else f"it gave no answer in {patience:.0f} s")
            return None
        if isinstance(reply, Exception):
            raise reply
        samples, counts, self._state = reply
        return samples, counts

    def _reply(self, seconds: float) -> Any:
        """None if there is none in time."""
        deadline = time.monotonic() + seconds
        while time.monotonic() < deadline:
            report()
            with suppress(queue.Empty):
                return self._replies.get(timeout=0.1)
        return None

    def _give_up(self, cause: object) -> None:
        """Take the games back, as they were after the last whole iteration."""
        _warn_of_no_process(cause)
        self._end_process()
        self._process = None
        if self._state is not None:
            self.restore(self._state)
            self._state = None


def _warn_of_no_process(cause: object) -> None:
    say(f"warning: self-play cannot run in another process, so it may be slower: {str(cause)[:300]}")
