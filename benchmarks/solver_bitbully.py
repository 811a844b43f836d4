"""Run by `benchmarks.solver` in .venv-bench: print the CPU seconds that bitbully takes over a file of scores."""

import sys
import time
from pathlib import Path

import bitbully


def main(path, count):
    solver = bitbully.BitBully(opening_book=None)
    lines = [line.split() for line in Path(path).read_text(encoding="utf-8").splitlines()[: int(count)]]
    boards = [bitbully.Board([int(move) - 1 for move in moves]) for moves, _ in lines]
    start = time.process_time()
    scores = [solver.mtdf(board) for board in boards]
    seconds = time.process_time() - start
    if scores != [int(score) for _, score in lines]:
        sys.exit("bitbully's scores differ from the published ones")
    print(seconds)


if __name__ == "__main__":
    main(*sys.argv[1:])
