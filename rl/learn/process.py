"""A shard in a process of its own, for a user's rules, which hold the GIL much of the time.

The process is a new Python that runs this module. `multiprocessing` would run the user's script again in it.
Messages are pickles on its standard input and output, and it ends when its input does, so it cannot be left behind.
"""

import gc
import io
import linecache
import marshal
import os
import pickle
import queue
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from types import CodeType
from typing import IO, Any

import cloudpickle
import torch

from envs.adapters.code import load_module, loaded_file
from envs.adapters.rows import OneAtATime, Uncompiled
from envs.errors import UserError
from rl.console.messages import say
from rl.learn.selfplay import Played
from rl.learn.shard import Plan, Shard, collector_paused

_ENDED = object()
_START = "import pickle, sys; sys.path[:] = pickle.load(sys.stdin.buffer); from rl.learn.process import serve; serve()"


class ProcessShard(Shard):
    """Plays in this process until the other is ready, and for good if that fails. The games are the same either way."""

    def __init__(self, plan: Plan) -> None:
        super().__init__(plan)
        self._process: subprocess.Popen[bytes] | None = None
        self._replies: queue.Queue[Any] = queue.Queue()
        self._state: dict[str, Any] | None = None
        """That of the games, once the other process has them."""
        self._started = False

    def play(self, check: Callable[[], None] = lambda: None) -> Played:
        if not self._started:
            self._start()
        handed_over = self.games.state() if self._state is None and self._is_ready() else None
        if handed_over is None and self._state is None:
            return super().play(check)
        assert self._process is not None and self._process.stdin is not None
        with suppress(OSError):  # the reply says that it has ended
            _send(self._process.stdin, (handed_over, [array.copy() for array in self.plan.weights()]))
        samples, counts, self._state = self._reply(check)
        return samples, counts

    def advance(self, check: Callable[[], None]) -> Played:
        return self.play(check)

    def state(self) -> dict[str, Any]:
        return self._state or super().state()

    def close(self) -> None:
        if self._process is not None:
            self._process.kill()
            self._process.wait()

    def _start(self) -> None:
        self._started, user = True, getattr(getattr(self.plan.game, "rules", None), "user", None)
        user = user.user if isinstance(user, OneAtATime | Uncompiled) else user
        try:
            # A notebook's cells are in no file, and an error has to show their lines.
            cells = {name: lines for name, lines in linecache.cache.copy().items() if lines[1:2] == (None,)}
            messages = sys.path, (loaded_file(type(user)), cells, _pickled(self.plan))
            self._process = process = subprocess.Popen(
                [sys.executable, "-c", _START],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                start_new_session=True,  # Ctrl-C is for the trainer
                creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
            )
        except Exception as error:  # pickling the user's objects can raise anything
            return _carry_on(error)
        threading.Thread(target=self._converse, args=(process, messages), daemon=True).start()
        return None

    def _converse(self, process: Any, messages: tuple[Any, ...]) -> None:
        with suppress(OSError), process.stdin, process.stdout:
            for message in messages:
                _send(process.stdin, message)
            _receive(process.stdout, self._replies)
        self._replies.put(_ENDED)

    def _is_ready(self) -> bool:
        if self._process is None or self._replies.empty():
            return False
        if (reply := self._replies.get()) is not None:
            _carry_on("it ended as it started" if reply is _ENDED else reply)
            self.close()
            self._process = None
        return reply is None

    def _reply(self, check: Callable[[], None]) -> Any:
        reply = None
        while reply is None:
            check()
            with suppress(queue.Empty):
                reply = self._replies.get(timeout=0.1)
        if reply is _ENDED:
            raise ChildProcessError("a self-play worker was killed or crashed. --resume goes on from the last save.")
        if isinstance(reply, Exception):
            raise reply
        return reply


class _Pickler(cloudpickle.Pickler):
    """It can send a class that was made in a notebook. This one also keeps the names of the cells."""

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, CodeType):
            return marshal.loads, (marshal.dumps(value),)
        return super().reducer_override(value)


def _pickled(plan: Plan) -> bytes:
    _Pickler(file := io.BytesIO()).dump(plan)
    return file.getvalue()


def _carry_on(cause: object) -> None:
    say(f"warning: the rules cannot run in a second process, so self-play uses one core: {str(cause)[:300]}")


def _send(pipe: IO[bytes], message: Any) -> None:
    pipe.write(pickle.dumps(message, pickle.HIGHEST_PROTOCOL))
    pipe.flush()


def _receive(pipe: IO[bytes], messages: queue.Queue[Any]) -> None:
    """Until the other end is closed."""
    with suppress(EOFError, pickle.UnpicklingError):
        while True:
            messages.put(pickle.load(pipe))


def serve() -> None:
    """The other process. Whatever the user's code prints goes to standard error."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    requests, replies = queue.Queue[Any](), os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)

    def listen(pipe: IO[bytes]) -> None:
        _receive(pipe, requests)
        os._exit(0)  # even in the middle of the user's code

    threading.Thread(target=listen, args=(sys.stdin.buffer,), daemon=True).start()
    try:
        shard = _set_up(*requests.get())
        _send(replies, None)
        while True:
            _send(replies, _play(shard, *requests.get()))
    except BaseException as error:  # the user's own exception class may not unpickle
        plain = isinstance(error, MemoryError) or type(error) is UserError
        with suppress(OSError):
            _send(replies, error if plain else RuntimeError(f"{type(error).__name__}: {error}"))
        os._exit(1)


def _set_up(file: Path | None, cells: dict[str, Any], plan: bytes) -> Shard:
    torch.set_num_threads(1)
    linecache.cache.update(cells)
    if file is not None:
        load_module(file)
    shard = Shard(pickle.loads(plan))
    gc.freeze()
    return shard


def _play(shard: Shard, state: dict[str, Any] | None, weights: list[Any]) -> Any:
    began = time.process_time()
    shard.plan.take_weights(weights)
    if state is not None:
        shard.restore(state)
    with collector_paused():
        samples, counts = shard.play()
    counts["worker_cpu_seconds"] += time.process_time() - began  # type: ignore[assignment]
    return samples, counts, shard.state()
