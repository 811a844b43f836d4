"""GRhino as a `Player`, over GTP. It is run with no opening book."""

import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from queue import SimpleQueue

import numpy as np

from envs.errors import UserError

PROCESSES = 2


@contextmanager
def rhino_player(game, level):
    program = shutil.which("gtp-rhino") or shutil.which("gtp-rhino", path="/usr/games")
    if program is None:
        raise UserError("gtp-rhino was not found: install Debian's grhino")
    command, idle = [program, "-l", str(level), "-b", "0"], SimpleQueue()

    def move(state):
        engine = idle.get()
        try:
            return _choose(engine, game, state[None])
        finally:
            idle.put(engine)

    with ExitStack() as stack:
        for _ in range(PROCESSES):
            engine = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
            stack.enter_context(engine)
            stack.callback(engine.kill)
            idle.put(engine)
        threads = stack.enter_context(ThreadPoolExecutor(PROCESSES))
        yield lambda states, random: np.array(list(threads.map(move, states)), np.int64)


def _choose(engine, game, state):
    colour = ("black", "white")[game.to_play(state)[0]]
    board = "".join("-XO"[cell] for cell in game.cells(state).ravel())
    _ask(engine, f"grhino-setup_board {board} {colour}")
    legal = {game.move_name(state[0], action): action for action in np.flatnonzero(game.legal(state))}
    return legal[_ask(engine, f"genmove {colour}").lower()]


def _ask(engine, command):
    print(command, file=engine.stdin, flush=True)
    answer = ""
    while (line := engine.stdout.readline()).strip():
        answer += line
    if not answer.startswith("="):
        raise RuntimeError(f"GRhino answered {command!r} with {answer!r}")
    return answer[1:].strip()
