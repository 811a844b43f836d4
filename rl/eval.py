"""Say how good a trained run is: against an opponent, or on positions with known answers.

examples:
  python -m rl.eval --vs minimax
  python -m rl.eval runs/connect4_seed0 --vs mcts:1000 --games 100
  python -m rl.eval runs/new --vs runs/old --save-games games.txt
  python -m rl.eval --all-checkpoints --csv checkpoints.csv --png checkpoints.png
  python -m rl.eval --positions openings.txt --sims 600
"""

import json

from envs.extras import require
from rl import cli
from rl.settings.limits import MAX_GAMES, MAX_SEED
from rl.store.outputs import output_path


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
    parser.add_argument("--csv", metavar="FILE", help="write a row for each checkpoint and player")
    parser.add_argument("--png", metavar="FILE", help="draw the wins, draws and losses of each checkpoint")
    args = parser.parse_args(argv)
    sheet = None if args.csv is None else output_path(args.csv)
    picture = None if args.png is None else output_path(args.png, ".png")
    if picture:
        require("matplotlib", "plot")

    with cli.quick_imports():
        from rl.experiments.checkpoints import saving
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
    with saving(sheet, picture) as judged:
        for result in reports:
            judged.append(result)
            if args.json:
                print(json.dumps(result), flush=True)
            elif args.all_checkpoints:
                print(report.checkpoint_row(result, header=len(judged) == 1), flush=True)
            else:
                print(report.describe(result), flush=True)


if __name__ == "__main__":
    cli.run_command(main)
