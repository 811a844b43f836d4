"""Say how good a run or a function is: against an opponent, or on positions with known answers. Or how fair a game is.

examples:
  python -m rl.eval --vs minimax
  python -m rl.eval runs/connect4_seed0 --vs mcts:1000 --games 100
  python -m rl.eval runs/new --vs runs/old --save-games games.txt
  python -m rl.eval --all-checkpoints --csv checkpoints.csv --png checkpoints.png
  python -m rl.eval --positions openings.txt --sims 600
  python -m rl.eval pretrained:othello --vs "gtp:gtp-rhino -l 2" --seconds 0.1 --games 20
  python -m rl.eval --balance --png balance.png
  python -m rl.eval runs/poker --vs exploiter --minutes 1
  python -m rl.eval my_player.py:play --game tictactoe

In place of RUN, FILE.py:function is a function from a turn to an action. Its game is tic-tac-toe unless --game says
otherwise, and --sims, --seconds, --level, --net and --method are then for the opponent. For a class of your own, a
function may also be from the game and a state to a move. Where something is hidden, that state is its own view.
"""

import argparse
import json
import sys
from contextlib import closing, redirect_stdout
from pathlib import Path
from typing import Any

from envs.extras import require
from rl import cli, run_flags
from rl.console.messages import say
from rl.players.child_process import split_command
from rl.players.opponent_names import FORMS, is_function, read_opponent
from rl.settings.limits import MAX_GAMES, MAX_NODES, MAX_SEED
from rl.store.outputs import CSV, PNG, TEXT, Outputs


def build_parser() -> argparse.ArgumentParser:
    parser = cli.make_parser("rl.eval", __doc__)
    run_flags.add_player_flags(parser, levels=True)
    add = parser.add_argument
    add(
        "--vs",
        metavar="OPPONENT",
        help=f"the opponent: {FORMS} or a RUN (default: minimax, or else random)",
    )
    add("--balance", action="store_true", help="play the run against itself, to see if the game is fair")
    games = cli.whole_number(1, MAX_GAMES)
    add("--games", type=games, default=200, metavar="N", help="how many games, split between the seats (default 200)")
    add("--positions", nargs="+", default=[], metavar="FILE", help="count mistakes on these positions")
    nodes = cli.whole_number(1, MAX_NODES)
    add(
        "--max-nodes",
        type=nodes,
        metavar="N",
        help="give up solving a position, or listing the game, after this much work",
    )
    add("--all-checkpoints", action="store_true", help="judge every snapshot, from the untrained network on")
    seeds = cli.whole_number(0, MAX_SEED)
    add("--seed", type=seeds, default=0, metavar="N", help="the seed of openings, dice and levels (default 0)")
    waits = "how long an engine may take to answer (default: 60, and ten times --seconds)"
    add("--timeout", type=cli.positive_number, metavar="S", help=waits)
    add("--minutes", type=cli.positive_number, metavar="M", help="how long to train the exploiter")
    add("--save-games", metavar="FILE", help="write the games played with search, for rl.analyze")
    add("--json", action="store_true", help="a JSON object per checkpoint")
    add("--csv", metavar="FILE", help="write a row for each checkpoint and player")
    add("--png", metavar="FILE", help="draw the wins, draws and losses of each checkpoint")
    return parser


def main(argv: list[str] | None = None) -> None:
    parser = build_parser()
    args = parser.parse_args(argv)
    _check(parser, args)
    outputs = Outputs(args.run, args.game, args.net, args.method, *args.positions, *_opponent_inputs(args.vs))
    sheet = outputs.add(args.csv, CSV)
    picture = outputs.add(args.png, PNG)
    games_file = outputs.add(args.save_games, TEXT)
    if picture:
        require("matplotlib", "plot")
    shared = {name: getattr(args, name) for name in ("game", "net", "method", "games", "level", "seed")}
    shared |= {"simulations": args.sims, "save_games": games_file, "outputs": outputs}
    job = _balance if args.balance else _evaluate
    if is_function(args.run):
        job = _evaluate_function
    job(args, shared, sheet, picture)


def _balance(args: argparse.Namespace, shared: dict[str, Any], sheet: Path | None, picture: Path | None) -> None:
    with cli.quick_imports():
        from rl.reports.balance.plot import draw_balance
        from rl.reports.balance.sheet import balance_rows
        from rl.reports.balance.text import describe_balance
        from rl.reports.files import saving
        from rl.runs.evaluation import balance

    with saving(sheet, picture, balance_rows, draw_balance) as saved:
        report = balance(args.run, **shared)
        saved.append(report)
        print(json.dumps(report) if args.json else describe_balance(report), flush=True)


def _evaluate(args: argparse.Namespace, shared: dict[str, Any], sheet: Path | None, picture: Path | None) -> None:
    with cli.quick_imports():
        from rl.reports.evaluation.plot import draw
        from rl.reports.evaluation.sheet import evaluation_rows
        from rl.reports.evaluation.text import checkpoint_row, describe
        from rl.reports.files import saving
        from rl.runs.evaluation import evaluate

    reports = evaluate(args.run, **shared, **_match_flags(args))
    with saving(sheet, picture, evaluation_rows, draw) as saved, closing(reports):
        for report in reports:
            saved.append(report)
            if args.json:
                print(json.dumps(report), flush=True)
            elif args.all_checkpoints:
                print(checkpoint_row(report, header=len(saved) == 1), flush=True)
            else:
                print(describe(report), flush=True)


def _evaluate_function(
    args: argparse.Namespace, shared: dict[str, Any], sheet: Path | None, picture: Path | None
) -> None:
    with cli.quick_imports():
        from rl.reports.evaluation.plot import draw
        from rl.reports.evaluation.sheet import evaluation_rows
        from rl.reports.evaluation.text import describe
        from rl.reports.files import saving
        from rl.runs.function_evaluation import evaluate_function

    with saving(sheet, picture, evaluation_rows, draw) as saved:
        with redirect_stdout(sys.stderr):  # what the function prints is no part of the report
            report = evaluate_function(args.run, **shared, **_match_flags(args))
        saved.append(report)
        print(json.dumps(report) if args.json else describe(report), flush=True)


def _match_flags(args: argparse.Namespace) -> dict[str, Any]:
    names = ("vs", "positions", "seconds", "all_checkpoints", "timeout", "max_nodes", "minutes")
    return {name: getattr(args, name) for name in names}


def _check(parser: argparse.ArgumentParser, args: argparse.Namespace) -> None:
    """Everything that can be found wrong without a game, so that nobody waits to hear of it."""
    for name in ("vs", "positions", "seconds", "all_checkpoints", "minutes", "max_nodes"):
        if args.balance and getattr(args, name) not in (None, [], False):
            parser.error(f"argument --balance: not allowed with argument --{name.replace('_', '-')}")
    if is_function(args.run) and args.balance:
        parser.error("--balance needs a run, whose levels and search it uses, and not a function")
    kind = None if args.vs is None else read_opponent(args.vs).kind
    if args.timeout is not None and kind not in ("gtp", "gomocup"):
        parser.error("--timeout is for --vs gtp:COMMAND and --vs gomocup:COMMAND")
    if kind == "exploiter" and args.games != parser.get_default("games"):
        say("warning: --games does not apply to the exploiter, which plays as many games as it trained on")
    run_flags.require_files(*args.positions)


def _opponent_inputs(vs: str | None) -> list[str]:
    """What the opponent may read: its run, its code, or any file on its command line."""
    if vs is None:
        return []
    named = read_opponent(vs)
    if named.kind in ("gtp", "gomocup"):
        return [word.rpartition("=")[2] for word in split_command(named.argument)]
    return [vs]


if __name__ == "__main__":
    cli.run_command(main)
