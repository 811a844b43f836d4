"""Play a run of an OpenSpiel game against OpenSpiel's own C++ MCTS, a judge that shares no code with Nought.

python -m tests.benchmarks.own_game_openspiel RUN [--games N]
"""

import argparse
from collections import Counter

import pyspiel

from rl import api
from rl.trained import load_trained

SIMULATIONS, ROLLOUTS = 200, 1000


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run")
    parser.add_argument("--games", type=int, default=100)
    args = parser.parse_args()
    game = pyspiel.load_game(load_trained(args.run).game.name.removeprefix("openspiel:"))
    player, results = api.load_player(args.run, sims=SIMULATIONS), Counter()
    for seed in range(args.games):
        bot = pyspiel.MCTSBot(game, pyspiel.RandomRolloutEvaluator(1, seed), 2, ROLLOUTS, 1000, True, seed, False)
        state, side = game.new_initial_state(), seed % 2
        while not state.is_terminal():
            state.apply_action(player.move(state.history()) if state.current_player() == side else bot.step(state))
        own = state.returns()[side]
        results["wins" if own > 0 else "losses" if own < 0 else "draws"] += 1
    print(dict(results))


if __name__ == "__main__":
    main()
