"""How well the presets for larger games play. About eight minutes."""

import tempfile
import time
from pathlib import Path

from rl.evaluation import evaluate
from rl.judge.monitor import Monitor
from rl.store.run import Run
from rl.training import train
from tests.benchmarks.harness import answer, check, measure, run_parts
from tests.benchmarks.solver_answers import DATA
from tests.runs import metrics


def timed(owner, *names):
    """A list that gets the seconds of every later call of these methods."""
    spent = []
    for name in names:

        def wrapper(*arguments, method=getattr(owner, name), **options):  # noqa: B008
            began = time.perf_counter()
            result = method(*arguments, **options)
            spent.append(time.perf_counter() - began)
            return result

        setattr(owner, name, wrapper)
    return spent


def connect4():
    """python -m rl.train connect4 --minutes 4, then mistakes on the public sets at 600 simulations"""
    if not DATA.is_dir():
        return print("  skipped: the public reference data is not at ../shared/data")
    judging, saving = timed(Monitor, "__init__", "measure", "opening_picture"), timed(Run, "save")
    folder = train("connect4", {"minutes": 4}).folder
    last = metrics(folder)[-1]
    print(f"  {folder}: {last['iteration']} iterations, {last['games']:,} games, {last['simulations']:,} simulations")
    check("percent of the time spent judging", 100 * sum(judging) / last["seconds"], most=5)
    check("percent of the time spent saving", 100 * sum(saving) / last["seconds"], most=5)
    files = sorted(DATA.glob("connect4/Test_*.moves"))
    (report,) = evaluate(folder, positions=files, simulations=600)
    for file in (*report["positions"]["files"], {"file": "mean", **report["positions"]["mean"]}):
        alone, searching = (file[name]["mistake_rate"] for name in ("network", "search"))
        print(f"  {Path(file['file']).stem}: {searching:.2%}, and {alone:.2%} with no search")
    return check("mean percent of mistakes", 100 * report["positions"]["mean"]["search"]["mistake_rate"], most=1.5)


def small_boards():
    """Small boards with their default settings, in 200 games against exact minimax"""
    for game in ("mnk:4,4,3", "connect4:5,4"):
        with tempfile.TemporaryDirectory() as folder:
            seconds = measure("-m", "rl.train", "--game", game, "--run-dir", folder).seconds
            report = answer("-m", "rl.eval", folder, "--vs", "minimax", "--json")
        check(f"{game}, seconds of training", seconds, most=120)
        best = (
            ("losses", "draws", "wins")[1 + report["game_value"]],
            ("wins", "draws", "losses")[1 + report["game_value"]],
        )
        check(
            "games that got the exact value",
            report["search"]["first"][best[0]] + report["search"]["second"][best[1]],
            least=200,
        )


if __name__ == "__main__":
    run_parts([connect4, small_boards])
