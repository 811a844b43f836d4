"""Play a run of an OpenSpiel game, with 200 simulations a move, against MCTS with 1,000 random rollouts a move.

python -m benchmarks.own_game_openspiel RUN [--games N] [--theirs]

The opponent is `mcts:1000`, as in the search row of `rl.eval`. With `--theirs` it is OpenSpiel's own C++ bot, which
shares no code with Nought.
"""

import argparse
from collections import Counter

import numpy as np
import pyspiel

from rl import api
from rl.judge.match import play_match
from rl.judge.match_figures import summary_of
from rl.players.fixed_opponents import rollout_player
from rl.runs.model import load_model

SIMULATIONS = 200
ROLLOUTS = 1000


def against_ours(run, games):
    trained = load_model(run)
    players = trained.player(SIMULATIONS), rollout_player(trained.game, ROLLOUTS)
    return summary_of(play_match(trained.game, players, games, np.random.default_rng(0)))


def against_theirs(run, games):
    game = pyspiel.load_game(load_model(run).game.name.removeprefix("openspiel:"))
    player = api.load_player(run, sims=SIMULATIONS)
    results = Counter()
    for seed in range(games):
        bot = pyspiel.MCTSBot(game, pyspiel.RandomRolloutEvaluator(1, seed), 2, ROLLOUTS, 1000, True, seed, False)
        state = game.new_initial_state()
        side = seed % 2
        while not state.is_terminal():
            state.apply_action(player.move(state.history()) if state.current_player() == side else bot.step(state))
        verdict = np.sign(state.returns()[side])
        results[{1: "wins", 0: "draws", -1: "losses"}[verdict]] += 1
    return dict(results)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run")
    parser.add_argument("--games", type=int, default=100)
    parser.add_argument("--theirs", action="store_true")
    args = parser.parse_args()
    print((against_theirs if args.theirs else against_ours)(args.run, args.games))
