"""Dice, scores and solitaires, with no settings: python -m benchmarks.chance [PART ...]. All parts take 45 minutes."""

import os
import tempfile
from functools import cache

import numpy as np

from benchmarks.harness import figure, measure, run_parts
from rl.exact.best_reply import standing

SEEDS = [int(seed) for seed in os.environ.get("SEEDS", "0").split(",")]
PIG = "examples/pig.py:Pig"
UR = "examples/ur.py:Ur(pieces={})"
SMALL = [
    "examples/pig.py:Pig(goal=20)",
    UR.format(1),
    "examples/shut_the_box.py:ShutTheBox(tiles=9)",
    *(f"tests/chance_games.py:{name}" for name in ("Race", "Coins", "Jugs", "Lottery")),
]


@cache
def table_of(game):
    from envs.registry import make_game
    from rl.exact.choice import exact_solver

    return exact_solver(make_game(game)).whole_game()


def trained(game, *flags):
    """A run folder for each seed, and the seconds that its command took."""
    for seed in SEEDS:
        with tempfile.TemporaryDirectory() as folder:
            usage = measure("-m", "rl.train", "--game", game, "--run-dir", folder + "/run", "--seed", seed, *flags)
            yield folder + "/run", f"{game}, seed {seed}, {usage.seconds:.0f} s"


def report(name, found):
    print(f"  {name}: exact_score {found.score:+.5f}, gives away {found.given_away:.3%}", flush=True)


def judge_exactly(game, *flags):
    from rl.runs.model import load_model

    for run, name in trained(game, *flags):
        table = table_of(game)
        report(f"{name}, {len(table.decisions):,} decisions", standing(table, load_model(run, table.game).player(0)))


def against_random(game):
    from rl.judge.match import play_match
    from rl.judge.match_figures import summary_of
    from rl.players.player import random_player
    from rl.runs.model import load_model

    for run, name in trained(game, "--minutes", 10):
        model = load_model(run, game)
        for sims in (0, 12):
            players = [model.player(sims), random_player(model.game)]
            match = play_match(model.game, players, 200, np.random.default_rng(0))
            print(f"  {name}: with {sims} simulations, {summary_of(match)['wins']} wins in 200 games", flush=True)


def solve():
    """Solving Pig to 100 with rl.solve, start-up included. The first player wins 53.0593% (Neller and Presser)."""
    measure("-m", "rl.solve", "--game", f"{PIG}(goal=5)")  # compiles
    usage = measure("-m", "rl.solve", "--game", PIG)
    print(usage.output)
    figure("seconds", usage.seconds)
    figure("megabytes", usage.megabytes)


def pig():
    """Pig to 100 against best play: the network alone after two minutes, and "hold at 20"."""
    judge_exactly(PIG, "--minutes", 2)
    table = table_of(PIG)
    report("hold at 20", standing(table, lambda states: (table.game.observe(states)[:, 2] >= 20).astype(np.int64)))


def small():
    """Small games of each kind against best play, with the network alone."""
    for game in SMALL:
        judge_exactly(game)


def ur_two():
    """Ur with two pieces against best play, with the network alone after two minutes."""
    judge_exactly(UR.format(2), "--minutes", 2)


def ur_seven():
    """Ur with seven pieces against a random player, after ten minutes."""
    against_random(UR.format(7))


def backgammon():
    """OpenSpiel's backgammon against a random player, after ten minutes."""
    against_random("openspiel:backgammon")


if __name__ == "__main__":
    run_parts([solve, pig, small, ur_two, ur_seven, backgammon])
