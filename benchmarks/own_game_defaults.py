"""Train small games with no settings, and judge each on every position.

python -m benchmarks.own_game_defaults [--seed N] [WORD]...   # only the games whose names hold a word
"""

import argparse
import tempfile
import time
from pathlib import Path

from rl import api

ROOT = Path(__file__).parents[1]
EXAMPLES = ("nim.py:Nim", "tictactoe.py:TicTacToe", "dots.py:DotsAndBoxes")
AWKWARD = ("Kalah", "LongRace", "FourHeapNim", "Chomp", "Domineering", "Wythoff", "Corridor")
GAMES = [
    *(f"{ROOT}/examples/{name}" for name in EXAMPLES),
    *(f"{ROOT}/tests/own_games.py:{name}" for name in AWKWARD),
    *(f"openspiel:{name}" for name in ("tic_tac_toe", "dots_and_boxes")),
]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*", default=[""])
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    for game in (game for game in GAMES if any(word in Path(game).name for word in args.words)):
        with tempfile.TemporaryDirectory() as folder:
            began = time.process_time()
            api.train(game, seed=args.seed, settings={"threads": 1}, run_dir=folder)
            seconds = time.process_time() - began
            report = api.evaluate(folder, game=game, games=20, sims=200)
        shares = [
            f"{name} {report[name]['optimal_share']:.2%}{' unbeatable' * report[name]['unbeatable']}"
            for name in ("network", "search", "control")
        ]
        facts = f"{report['unfinished_positions']:,} unfinished", f"{seconds:.0f} CPU s"
        print(report["game"], *facts, *shares, sep=" | ", flush=True)


if __name__ == "__main__":
    main()
