"""This checkout's speed against a commit's, on one core: python -m benchmarks.speedup COMMIT. About three minutes."""

import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median

from benchmarks.harness import answer, spread
from benchmarks.tuning import ROOT, files_of, full_name

ROUNDS = 3

# It uses only the public API, which every commit has. Each position gets a new player, so that none is cached.
ONE_MOVE = """
import statistics, sys, time
from rl import api

guide = api.load_player(sys.argv[1], sims=0)
moves, seconds = [], []
while len(moves) < 44:
    moves.append(guide.move(moves))
    if len(moves) % 2 == 0:
        player = api.load_player(sys.argv[1], sims=800)
        player.move([19, 18, 17])  # so that its weights are loaded
        began = time.perf_counter()
        player.move(moves)
        seconds.append(time.perf_counter() - began)
print(1000 * statistics.median(seconds))
"""


def simulations_a_second(game: str, code: Path) -> float:
    found = answer("-P", "-m", "rl.bench", "--game", game, "--seconds", 1, "--json", core=0, PYTHONPATH=str(code))
    return found["simulations_per_second"]


def milliseconds_a_move(network: Path, code: Path) -> float:
    return answer("-P", "-c", ONE_MOVE, network, core=0, PYTHONPATH=str(code))


def compare(title: str, measure: Callable[[Path], float], other: Path) -> None:
    """A shared machine's speed drifts, so the two take turns."""
    ours, theirs = zip(*((measure(ROOT), measure(other)) for _ in range(ROUNDS)), strict=True)
    ratio = median(ours) / median(theirs)
    print(f"{title}: {spread(ours, ',.1f')} against {spread(theirs, ',.1f')}, or {ratio:.2f} times", flush=True)


if __name__ == "__main__":
    files = files_of(full_name(sys.argv[1]))
    for name in ("tictactoe", "connect4", "othello"):
        compare(f"{name}, simulations a second", partial(simulations_a_second, name), files)
    othello = files / "rl" / "pretrained" / "othello"
    compare("Milliseconds for an Othello move at 800 simulations", partial(milliseconds_a_move, othello), files)
