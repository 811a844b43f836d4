"""Games for several players, trained with no settings and judged as the network alone.

python -m benchmarks.tabletop match GAME [--rule FILE.py:function] [--minutes 5] [--games 1000] [--run-dir DIR]
python -m benchmarks.tabletop small [GAME ...]

In a match the network takes every seat in turn, with the same dice. A rule of thumb has all the other seats, or else
random players do. A rule is a function from the class's instance and a state to a move. A run that is already in
`--run-dir` is played as it is. `small` gives what the network gives away in games that can be judged exactly.
"""

import argparse
import tempfile
from pathlib import Path

import numpy as np

from benchmarks.harness import answer, measure
from envs.user_code import load_function
from rl.judge.match import against, play_match
from rl.judge.shares import win_shares
from rl.players.player import BatchPlayer, random_player
from rl.runs.model import load_model

SMALL = [
    "tests/tabletop.py:LastStone(players=3,stones=21)",
    "tests/tabletop.py:LastStone(players=4,stones=30)",
    "tests/tabletop.py:Teams(stones=22)",
    "tests/tabletop.py:Coins(players=3,coins=(3,1,4,1,5,9,2,6,5,3,5,8))",
    "tests/tabletop.py:Coins(players=4,coins=(2,7,1,8,2,8,1,8,2,8,4,5))",
    "tests/tabletop.py:DiceRace(players=3,goal=10)",
    "tests/tabletop.py:DiceRace(players=4,goal=6)",
    "tests/tabletop.py:SlipperyRace(players=3,goal=8)",
]


def train(game, folder, seed, *flags):
    """Gives the seconds that the command took."""
    return measure("-m", "rl.train", "--game", game, "--run-dir", folder, "--seed", seed, *flags).seconds


def rule_player(game, name):
    rule = load_function(name)
    rules = game.facts.user
    actions = {move: action for action, move in enumerate(rules.all_moves)}
    return BatchPlayer(lambda states, random: np.array([actions[rule(rules, node.state)] for node in states]))


def share_of_wins(game, player, opponent, games, seed):
    """The player's share, and half the width of its 95% interval. Games with the same dice count as one sample."""
    rounds = -(-games // game.num_players)
    played = play_match(game, against(game, player, opponent), rounds * game.num_players, np.random.default_rng(seed))
    shares = win_shares(played)[:, 0].reshape(rounds, -1).mean(axis=1)
    return shares.mean(), 1.96 * shares.std(ddof=1) / np.sqrt(rounds)


def match(args, scratch):
    folder = args.run_dir or scratch / "run"
    if not folder.exists():
        train(args.game, folder, args.seed, "--minutes", args.minutes)
    model = load_model(folder, args.game)
    game = model.game
    opponent = rule_player(game, args.rule) if args.rule else random_player(game)
    share, margin = share_of_wins(game, model.player(0), opponent, args.games, args.seed)
    others = args.rule.split(":")[-1] if args.rule else "random"
    print("| Game | Other seats | Games | The network's share of wins | A fair share |\n|---|---|---|---|---|")
    print(f"| `{game.name}` | {others} | {args.games:,} | {share:.1%} ± {margin:.1%} | {1 / game.num_players:.1%} |")


def small(args, scratch):
    print("| Game | Seconds | Exploitability | Of the range of results |\n|---|---|---|---|")
    for number, game in enumerate(args.games):
        folder = scratch / str(number)
        seconds = train(game, folder, args.seed)
        gain = answer("-m", "rl.eval", folder, "--game", game, "--sims", 0, "--json")["network"]["exploitability"]
        low, high = load_model(folder, game).game.scale.score_range or (-1, 1)
        print(f"| `{game}` | {seconds:.0f} | {gain:.4f} | {gain / (high - low):.2%} |", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--seed", type=int, default=0)
    parts = parser.add_subparsers(required=True)
    of_match = parts.add_parser("match")
    of_match.add_argument("game")
    of_match.add_argument("--rule")
    of_match.add_argument("--minutes", type=float, default=5)
    of_match.add_argument("--games", type=int, default=1000)
    of_match.add_argument("--run-dir", type=Path)
    of_match.set_defaults(part=match)
    of_small = parts.add_parser("small")
    of_small.add_argument("games", nargs="*", default=SMALL)
    of_small.set_defaults(part=small)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        arguments.part(arguments, Path(temporary))
