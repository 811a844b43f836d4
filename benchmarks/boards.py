"""What the large-board preset's methods are worth: short runs of Othello, each with one thing changed. Six minutes."""

import multiprocessing

import numpy as np
import torch

from benchmarks.methods import in_turns, trainer_with
from rl.exact.choice import exact_solver
from rl.judge.generated_suite import after_random_moves
from rl.judge.match import play_match
from rl.judge.openings import make_openings
from rl.judge.suite import solved_suite
from rl.nets.evaluator import make_evaluator
from rl.players.search_player import network_player
from rl.runs.presets import resolve

SECONDS = 40
GAMES = 400
BASE = {"game": "othello", "threads": 1}

CHANGES = [
    "seed=1",
    "seed=2",
    "net.kind=mlp net.depth=2",
    "net.views=1 net.width=64",
    "net.playable=false",
    "net.shared=false",
    "learn.centre=false",
    "selfplay.random_opening=8",
    "selfplay.short_openings=0",
    "selfplay.td_lambda=0.93 selfplay.games=4096 learn.batch=4096 learn.steps=12",
]


def endgames(game):
    """Positions with 14 empty squares that allow a mistake."""
    solver = exact_solver(game)
    states = after_random_moves(game, 46, 4000, np.random.default_rng(1))
    values = solver.move_values(states)
    kept = np.nanmin(values, axis=1) < np.nanmax(values, axis=1)
    return solved_suite(solver, states[kept], values[kept])


def compared(changes):
    torch.set_num_threads(1)
    changes = ["seed=0", *changes]
    trainers = [trainer_with(change, None, BASE) for change in changes]
    in_turns(trainers, SECONDS)
    game, usual = resolve(None, BASE, {})
    suite = endgames(game)
    evaluators = [make_evaluator(game, trainer.network) for trainer in trainers]

    def player(evaluate, simulations):
        return network_player(game, evaluate, usual.search, usual.judge, simulations)

    for change, evaluate in zip(changes, evaluators, strict=True):
        rates = [suite.grade(*player(evaluate, n).decide(suite.states))["mistake_rate"] for n in (0, 100)]
        random = np.random.default_rng(0)
        pair = [player(evaluate, 20), player(evaluators[0], 20)]
        match = play_match(game, pair, GAMES, random, openings=make_openings(game, GAMES // 2, random))
        print(" ", *(f"{100 * share:5.1f}" for share in (*rates, match.points() / GAMES)), change, flush=True)
    return len(suite.states)


if __name__ == "__main__":
    print("Percent of endgame mistakes, alone and with 100 simulations, and of the points against seed 0", flush=True)
    with multiprocessing.get_context("spawn").Pool(2) as pool:
        print(f"There were {pool.map(compared, [CHANGES[::2], CHANGES[1::2]])[0]:,} endgames.")
