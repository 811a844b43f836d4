"""Whether an encoded state learns as well as an `observe` that was written by hand.

python -m benchmarks.encoding [--seed N] [--set KEY=VALUE]... [--only hand|encoded] [WORD]...

Each small game is trained twice for the same number of iterations: as it is, and without its `observe`, `board_rows`
and `symmetries`. The figure is what a best reply gains against the network alone, as a share of the range of results,
and for games without chance also the share of all positions in which its move is a best one.
"""

import argparse
import tempfile
import time
from pathlib import Path

from envs.code_spelling import arguments_in, read_arguments
from envs.user_code import load_class
from rl import api
from rl.exact.best_reply import standing
from rl.exact.choice import exact_solver
from rl.runs.model import load_model
from rl.settings.base import parse_overrides

ROOT = Path(__file__).parents[1]
GAMES = [
    "examples/nim.py:Nim",
    "examples/tictactoe.py:TicTacToe",
    "examples/dots.py:DotsAndBoxes",
    "examples/pig.py:Pig(goal=20)",
    "examples/shut_the_box.py:ShutTheBox",
    "examples/ur.py:Ur(pieces=1)",
    *(f"tests/own_games.py:{name}" for name in ("Kalah", "FourHeapNim", "Chomp", "Wythoff")),
]


def instance(spec, encoded):
    original = load_class(f"{ROOT}/{spec}")
    taken_away = {"observe": None, "board_rows": None, "symmetries": None} if encoded else {}
    given, named = read_arguments(arguments_in(spec))
    return type(original.__name__, (original,), {"__module__": original.__module__, **taken_away})(*given, **named)


def figures(game, folder):
    model = load_model(folder, game)
    if not model.game.facts.classic:
        found = standing(exact_solver(model.game).whole_game(), model.player(0))
        return f"gives away {found.given_away:.3%}"
    network = api.evaluate(folder, game=game, games=2, sims=0)["network"]
    return f"best move in {network['optimal_share']:.2%}" + (", unbeatable" if network["unbeatable"] else "")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*", default=[""])
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--set", action="append", default=[])
    parser.add_argument("--only", choices=["hand", "encoded"])
    args = parser.parse_args()
    settings = {"threads": 1, "judge.every": 0} | parse_overrides(args.set)
    for spec in (spec for spec in GAMES if any(word in spec for word in args.words)):
        for form in [args.only] if args.only else ["hand", "encoded"]:
            game = instance(spec, form == "encoded")
            with tempfile.TemporaryDirectory() as folder:
                began = time.process_time()
                api.train(game, seed=args.seed, settings=settings, run_dir=folder)
                seconds = time.process_time() - began
                print(spec, form, f"{seconds:.0f} CPU s", figures(game, folder), sep=" | ", flush=True)


if __name__ == "__main__":
    main()
