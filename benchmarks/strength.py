"""How well the presets for other boards play, and what a run spends besides. About fifteen minutes."""

import tempfile
import time
from pathlib import Path

from benchmarks.harness import answer, figure, measure, run_parts
from rl.exact.choice import exact_solver
from rl.players.fixed_opponents import make_opponent
from rl.runs.evaluation_parts import parts_for
from rl.runs.game_job import GameJob
from rl.runs.model import load_model
from rl.runs.training import train
from rl.store.run import RunFolder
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


def overheads():
    """What python -m rl.train connect4 --minutes 1 spends on other things than learning"""
    judging = timed(GameJob, "__init__", "judge")
    saving = timed(RunFolder, "save")
    with tempfile.TemporaryDirectory(dir=".") as folder:  # on the disk where runs go
        seconds = metrics(train("connect4", {"minutes": 1}, folder).folder)[-1]["seconds"]
    figure("percent of the time spent judging", 100 * sum(judging) / seconds)
    figure("percent of the time spent saving", 100 * sum(saving) / seconds)


def gomoku():
    """python -m rl.train --game mnk:9,9,5, then 100 games with 200 simulations against mcts:10000"""
    folder = train(None, {"game": "mnk:9,9,5"}, Path("runs", "benchmarks", "mnk-9-9-5"), resume=True).folder
    trained = load_model(folder)
    solver = exact_solver(trained.game)
    arena = parts_for(trained.game).arena(None, make_opponent("mcts:10000", solver), games=100, seed=0)
    report, _ = arena.report(trained.player(200))
    print(f"  first {report['first']}, second {report['second']}")
    figure("percent of the points", 100 * report["score"])


def small_boards():
    """Small boards with their default settings, in 200 games against exact minimax"""
    for game in ("mnk:4,4,3", "connect4:5,4"):
        with tempfile.TemporaryDirectory() as folder:
            seconds = measure("-m", "rl.train", "--game", game, "--run-dir", folder).seconds
            report = answer("-m", "rl.eval", folder, "--vs", "minimax", "--json")
        figure(f"{game}, seconds of training", seconds)
        tallies = {1: "wins", 0: "draws", -1: "losses"}
        as_first = report["search"]["first"][tallies[report["game_value"]]]
        as_second = report["search"]["second"][tallies[-report["game_value"]]]
        figure("games that got the exact value", as_first + as_second)


if __name__ == "__main__":
    run_parts([overheads, gomoku, small_boards])
