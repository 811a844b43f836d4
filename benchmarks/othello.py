"""Measure an Othello network, and check the rules and the solver that judge it.

python -m benchmarks.othello endgames RUN      mistakes with 18 empty squares, alone and with search
python -m benchmarks.othello rhino RUN         a match against GRhino (Debian's `grhino`)
python -m benchmarks.othello ffo               the solver against the FFO suite's published scores
python -m benchmarks.othello rules             10,000 random games beside OpenSpiel
"""

import argparse
import json
import shutil
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

import numpy as np

from envs.errors import UserError
from envs.games.othello import Othello
from envs.progress import report
from rl.cli import run_command
from rl.console.progress import progress_bar
from rl.exact.choice import exact_solver
from rl.judge.generated_suite import after_random_moves
from rl.judge.match import play_match
from rl.judge.match_figures import summary_of
from rl.judge.openings import make_openings
from rl.judge.suite import solved_suite
from rl.players.gtp_engine import GtpEngine
from tests.endgame_data import ffo_positions
from tests.peer_rules import assert_same_games

DATA = Path(__file__).parents[2] / "shared" / "data"
GAME = Othello()
RANDOM_MOVES = 42


def endgame_suite(seed, count, folder):
    """The first `count` positions after 42 random moves that allow a mistake. `folder` keeps those already solved."""
    solver = exact_solver(GAME)
    path = folder / f"othello-endgames-{seed}.jsonl"
    folder.mkdir(parents=True, exist_ok=True)
    path.touch()
    solved = [json.loads(line) for line in path.read_text("utf-8").splitlines()]
    states = []
    move_values = []
    with progress_bar("Solving"), path.open("a", encoding="utf-8") as file:
        for number, state in enumerate(random_endgames(seed)):
            if number == len(solved):
                solved.append({"state": state.tolist(), "values": solver.move_values(state[None])[0].tolist()})
                print(json.dumps(solved[-1]), file=file, flush=True)
            if solved[number]["state"] != state.tolist():
                raise UserError(f"{path} holds other positions: delete it")
            values = solved[number]["values"]
            if np.nanmin(values) < np.nanmax(values):
                states.append(state)
                move_values.append(values)
            if len(states) == count:
                break
            report(len(states) / count, f"{len(states):,} positions")
    return solved_suite(solver, np.array(states), np.array(move_values))


def random_endgames(seed):
    random = np.random.default_rng([RANDOM_MOVES, seed])
    while True:
        yield from after_random_moves(GAME, RANDOM_MOVES, 256, random)


def load_player(run, simulations):
    from rl.runs.model import load_model  # the other parts need no torch

    return load_model(run, GAME).player(simulations)


def endgames(arguments):
    suite = endgame_suite(arguments.positions_seed, arguments.count, arguments.cache)
    wrong = (suite.move_values < suite.values[:, None]).sum(axis=1) / GAME.legal(suite.states).sum(axis=1)
    print(f"Mistakes in {arguments.count:,} endgames of seed {arguments.positions_seed}")
    print(f"  a random move: {wrong.mean():.1%}")
    for simulations in (0, arguments.sims) if arguments.run else ():
        grade = suite.grade(*load_player(arguments.run, simulations).decide(suite.states))
        who = f"{simulations:,} simulations" if simulations else "the network alone"
        print(f"  {who}: {grade['mistake_rate']:.1%}", flush=True)


def rhino(arguments):
    """`rl.eval --vs gtp:...` plays the same match, and two more: the network alone and the control."""
    program = shutil.which("gtp-rhino") or "/usr/games/gtp-rhino"
    random = np.random.default_rng(arguments.seed)
    player = load_player(arguments.run, arguments.sims)
    games = arguments.games
    openings = make_openings(GAME, (games + 1) // 2, random)
    engine = GtpEngine(GAME, f"{program} -l {arguments.level} -b 0", seconds=None, timeout=600)  # with no opening book
    with closing(engine), progress_bar("Playing"):
        engine.start()
        match = play_match(GAME, [player, engine], games, random, openings)
    results = "{wins} wins, {draws} draws, {losses} losses; {distinct_games} distinct games".format(**summary_of(match))
    share = match.points() / games
    print(f"{arguments.sims:,} simulations against GRhino level {arguments.level}: {share:.1%} ({results})")


def ffo(arguments):
    exact_solver(GAME).values(GAME.initial(1), budget=1)  # compiles
    print("FFO  empty  score  published          nodes  CPU seconds")
    wrong = 0
    for number, empty, state, published in ffo_positions(GAME, DATA, arguments.most_empty):
        solver = exact_solver(GAME)
        start = time.process_time()
        score = solver.scores(state)[0]
        best = np.nanmax(published)
        seconds = time.process_time() - start
        print(f"{number:3}  {empty:5}  {score:5.0f}  {best:9.0f}  {solver.nodes:13,}  {seconds:11.2f}", flush=True)
        wrong += score != best
    if wrong:
        sys.exit(f"{wrong} scores are wrong")


def rules(arguments):
    import pyspiel

    moves = assert_same_games(GAME, pyspiel.load_game("othello"), arguments.games)
    print(f"othello: {arguments.games:,} games and {moves:,} moves agree with OpenSpiel")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    choices = parser.add_subparsers(required=True)
    parts = {}
    for part in (endgames, rhino, ffo, rules):
        parts[part] = choices.add_parser(part.__name__, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
        parts[part].set_defaults(part=part)
    for part in (endgames, rhino):
        parts[part].add_argument("--sims", type=int, default=800, help="simulations a move")
    parts[endgames].add_argument("run", nargs="?", help="without one, the positions are only solved and kept")
    parts[endgames].add_argument("--positions-seed", type=int, default=0, help="0 to report, and 1 to tune")
    parts[endgames].add_argument("--count", type=int, default=1000, help="how many positions")
    cache = Path(tempfile.gettempdir()) / "nought-benchmarks"
    parts[endgames].add_argument("--cache", type=Path, default=cache, help="the folder for solved positions")
    parts[rhino].add_argument("run")
    parts[rhino].add_argument("--level", type=int, choices=range(1, 6), default=3, help="GRhino's level")
    parts[rhino].add_argument("--games", type=int, default=100, help="two from each opening")
    parts[rhino].add_argument("--seed", type=int, default=0, help="picks the openings")
    parts[ffo].add_argument("--most-empty", type=int, default=22, help="skip positions with more empty squares")
    parts[rules].add_argument("--games", type=int, default=10_000, help="how many games")
    arguments = parser.parse_args()
    arguments.part(arguments)


if __name__ == "__main__":
    run_command(main)
