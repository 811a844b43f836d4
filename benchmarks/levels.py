"""Measure the levels, and how punctual the clock is.

python -m benchmarks.levels ladder RUN      each level against the one below
python -m benchmarks.levels variety RUN     how many of a level's games differ
python -m benchmarks.levels beginner RUN    a player that only takes wins and blocks, against each level
python -m benchmarks.levels clock RUN       how long 200 timed moves take
"""

import argparse
import time

import numpy as np

from envs.chance import roll
from rl.cli import run_command
from rl.judge.match import play_match
from rl.judge.match_figures import summary_of
from rl.judge.openings import make_openings
from rl.nets.hardware import torch_threads
from rl.players.adjustable_player import AdjustablePlayer
from rl.players.fixed_opponents import greedy_player
from rl.players.levels import BEST_LEVEL
from rl.players.strength import strength_of
from rl.runs.model import load_model


def at_level(model, level):
    return AdjustablePlayer(model.player(0), strength_of(model.simulations(None), None, None, level))


def ladder(model, arguments, random):
    game = model.game
    games = arguments.games
    for level in range(2, BEST_LEVEL + 1):
        player = at_level(model, level)
        below = at_level(model, level - 1)
        openings = None if arguments.from_start else make_openings(game, games // 2, random)
        match = play_match(game, [player, below], games, random, openings=openings)
        print(f"Level {level} against level {level - 1}: {match.points() / games:.1%} of {games} games", flush=True)


def variety(model, arguments, random):
    for level in range(1, BEST_LEVEL):
        player = at_level(model, level)
        distinct = summary_of(play_match(model.game, [player, player], 100, random, rotate=False))["distinct_games"]
        print(f"Level {level} against itself, from the start: {distinct} of 100 games differ", flush=True)


def beginner(model, arguments, random):
    for level in range(1, BEST_LEVEL + 1):
        match = play_match(model.game, [greedy_player(model.game), at_level(model, level)], arguments.games, random)
        print("Against level {}: {wins} wins, {draws} draws, {losses} losses".format(level, **summary_of(match)))


def clock(model, arguments, random):
    game = model.game
    taken = []
    player = AdjustablePlayer(model.player(0), strength_of(0, None, arguments.seconds, None))
    while len(taken) < 200:
        state, _ = roll(game, game.initial(1), random)
        moves = []
        while len(taken) < 200 and not game.is_over(state)[0]:
            start = time.perf_counter()
            moves.append(player.reply(state, moves, random))
            taken.append(time.perf_counter() - start)
            state, _ = roll(game, game.step(state, np.array(moves[-1:])), random)
    shares = np.array(taken) / arguments.seconds
    print(
        f"200 moves of {arguments.seconds:g} s: the median took {np.median(shares):.1%}, the longest {shares.max():.1%}"
    )


def main():
    parts = {part.__name__: part for part in (ladder, variety, beginner, clock)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("part", choices=parts)
    parser.add_argument("run")
    parser.add_argument("--game", help="for a run of your own game")
    parser.add_argument("--games", type=int, default=200, help="in each match (default 200)")
    parser.add_argument("--from-start", action="store_true", help="for the ladder: with no openings")
    parser.add_argument("--seconds", type=float, default=0.1, help="for the clock (default 0.1)")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    with torch_threads(1):
        parts[arguments.part](
            load_model(arguments.run, arguments.game), arguments, np.random.default_rng(arguments.seed)
        )


if __name__ == "__main__":
    run_command(main)
