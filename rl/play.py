"""Play against a trained run, in the terminal or in a browser.

examples:
  python -m rl.play
  python -m rl.play pretrained:connect4
  python -m rl.play --game connect4 --side second --sims 50
  python -m rl.play pretrained:othello --level 2
  python -m rl.play --web
"""

import argparse
import io
import sys
from typing import TYPE_CHECKING

from envs.extras import require
from envs.sides import SIDES, seat_of
from rl import cli, run_flags

if TYPE_CHECKING:
    from rl.runs.model import Model
    from rl.terminal.game import Table


def build_parser() -> argparse.ArgumentParser:
    parser = cli.make_parser("rl.play", __doc__)
    run_flags.add_player_flags(parser, levels=True)
    run_flags.add_seed_flag(parser, "repeats the dice and a level's moves")
    parser.add_argument(
        "--side", choices=SIDES, default="first", help="your seat; the network has the rest (default: first)"
    )
    parser.add_argument("--web", action="store_true", help="serve a page that also shows what the network thinks")
    ports = cli.whole_number(0, 65_535)
    parser.add_argument("--port", type=ports, metavar="N", help="for --web (default: 8765, or another if that is busy)")
    parser.add_argument("--host", metavar="ADDRESS", help="for --web (default: 127.0.0.1, this machine alone)")
    return parser


def main(argv: list[str] | None = None) -> None:
    parser = build_parser()
    args = parser.parse_args(argv)
    if not args.web and (args.port is not None or args.host is not None):
        parser.error("--port and --host are for --web")
    if args.web:
        require("starlette", "web")
        require("uvicorn", "web")

    with cli.quick_imports():
        from rl.nets.hardware import torch_threads
        from rl.runs.model import load_model
        from rl.terminal.game import TerminalGame

    model = load_model(args.run, args.game, args.net, args.method)
    simulations = model.simulations(args.sims)
    model.player(simulations)  # refuses a search that is too large, before a page is served
    is_watching = args.side == "second" and model.game.num_players == 1
    person = 1 if is_watching else seat_of(args.side, model.game.name, model.game.num_players)
    with torch_threads(1):
        if args.web:
            from rl.web.choice import answers_for
            from rl.web.server import serve

            answers = answers_for(model, simulations, args.side, level=args.level, seconds=args.seconds, seed=args.seed)
            serve(answers, args.host or "127.0.0.1", args.port)
        else:
            if isinstance(sys.stdin, io.TextIOWrapper):
                sys.stdin.reconfigure(errors="replace")  # a stray byte is one more mistyped move
            TerminalGame(_table(model, person, simulations, args), args.seed).play()


def _table(model: "Model", person: int, simulations: int, args: argparse.Namespace) -> "Table":
    from rl.analysis.explaining_player import ExplainingPlayer
    from rl.players.adjustable_player import AdjustablePlayer
    from rl.players.strength import Strength
    from rl.terminal.hidden_table import HiddenTable
    from rl.terminal.open_table import OpenTable

    player = model.player(simulations)
    if player.mixed:
        return HiddenTable(model, AdjustablePlayer(player, Strength(0, level=args.level)), person)
    return OpenTable(ExplainingPlayer(model, simulations, args.seconds), person, args.level)


if __name__ == "__main__":
    cli.run_command(main)
