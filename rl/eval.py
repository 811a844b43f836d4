"""Say how good a trained run is: against an opponent, or on positions with known answers.

examples:
  python -m rl.eval --vs minimax
  python -m rl.eval runs/connect4_seed0 --vs mcts:1000 --games 100
  python -m rl.eval runs/new --vs runs/old --save-games games.txt
  python -m rl.eval --positions openings.txt --sims 600
"""

import json

from rl import cli
from rl.settings.limits import MAX_GAMES, MAX_SEED


def main(argv: list[str] | None = None) -> None:
    parser = cli.make_parser("rl.eval", __doc__)
    cli.add_player_flags(parser)
    parser.add_argument(
        "--vs", metavar="OPPONENT", help="minimax (the default), minimax:DEPTH, random, mcts:SIMS or a RUN"
    )
    games, seeds = cli.whole_number(1, MAX_GAMES), cli.whole_number(0, MAX_SEED)
    parser.add_argument("--games", type=games, default=200, metavar="N", help="split between the sides (default 200)")
    parser.add_argument("--positions", nargs="+", default=[], metavar="FILE", help="count mistakes on these positions")
    parser.add_argument("--all-checkpoints", action="store_true", help="a row for each, from the untrained network on")
    parser.add_argument("--seed", type=seeds, default=0, metavar="N", help="for openings and opponents (default 0)")
    parser.add_argument("--save-games", metavar="FILE", help="write the games played with search, for rl.analyze")
    parser.add_argument("--json", action="store_true", help="a JSON object per checkpoint")
    args = parser.parse_args(argv)

    with cli.quick_imports():
        from rl.judge import report
        from rl.runs.evaluation import evaluate

    reports = evaluate(
        args.run,
        game=args.game,
        net=args.net,
        vs=args.vs,
        positions=args.positions,
        games=args.games,
        simulations=args.sims,
        seed=args.seed,
        all_checkpoints=args.all_checkpoints,
        save_games=args.save_games,
    )
    for number, result in enumerate(reports):
        if args.json:
            print(json.dumps(result), flush=True)
        elif args.all_checkpoints:
            print(report.checkpoint_row(result, header=number == 0), flush=True)
        else:
            print(report.describe(result))


if __name__ == "__main__":
    cli.run_command(main)
