"""Train a network by self-play. With no arguments it learns tic-tac-toe.

examples:
  python -m rl.train --seed 3
  python -m rl.train connect4 --minutes 4
  python -m rl.train --from pretrained:connect4 --minutes 5 --set learn.rate=0.0003
  python -m rl.train --game mnk:4,4,3 --set learn.rate=0.002
  python -m rl.train --game nim.py:Nim --net my_net.py:Net
  python -m rl.train --method examples/methods/uct.py
"""

import argparse

from rl import cli
from rl.console.messages import command_line, say
from rl.console.streams import expendable_stdout
from rl.settings.limits import MAX_THREADS


def build_parser() -> argparse.ArgumentParser:
    parser = cli.make_parser("rl.train", __doc__)
    parser.add_argument("preset", nargs="?", metavar="PRESET | FILE.toml", help="settings (default: the game's preset)")
    cli.add_game_flag(parser)
    cli.add_net_flag(parser)
    cli.add_method_flag(parser)
    cli.add_training_flags(parser)
    parser.add_argument(
        "--from", dest="start_from", metavar="RUN", help="begin with this run's network, on its game or a variant"
    )
    parser.add_argument("--from-games", metavar="FILE", help="begin by learning from these recorded games")
    parser.add_argument(
        "--threads",
        type=cli.whole_number(1, MAX_THREADS),
        metavar="N",
        help="how many threads to use (default: all cores)",
    )
    parser.add_argument(
        "--device", metavar="D", help="where the network runs: cpu (the default), cuda, cuda:N, mps or auto"
    )
    return parser


@expendable_stdout()
def main(argv: list[str] | None = None) -> int:
    args = build_parser().parse_args(argv)
    with cli.quick_imports():
        from rl.search import compile_ahead as ahead

        ahead.start()
        from rl.runs.training import train
        from rl.settings.base import parse_overrides

    names = ("game", "seed", "minutes", "threads", "device", "start_from", "from_games", "method")
    flags = {name: getattr(args, name) for name in names} | {"net.kind": args.net}
    overrides = parse_overrides(args.set) | {name: value for name, value in flags.items() if value is not None}
    outcome = train(args.preset, overrides, args.run_dir, args.resume)
    if outcome is None:
        return 0
    code = cli.code_flags(overrides.get("game"), overrides.get("net.kind"), overrides.get("method"))
    run: list[object] = [outcome.folder, *code]
    if outcome.summary:
        print(outcome.summary)
    if outcome.stop:
        from rl.runs.resuming import how_to_resume

        say(f"Stopped and saved. {how_to_resume(run, outcome.ranks)}")
        return outcome.stop.exit_status
    print("\nNext:")
    print(f"  {command_line('rl.eval', *run, *outcome.match)}")
    print(f"  {command_line('rl.play', *run)}")
    print(f"  {command_line('tensorboard.main', '--logdir', outcome.folder.parent)}")
    return 0


if __name__ == "__main__":
    cli.run_command(main)
