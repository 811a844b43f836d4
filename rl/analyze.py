"""Show what a trained run thinks of a position: the network's prior, the search's visits and value, and minimax's
verdict on each move, then the line of play that it expects. Values are for the player to move.
Where something is hidden, show the mover's view and the probability of each move.
With --review, go through whole games and mark their mistakes.

examples:
  python -m rl.analyze --position 152
  python -m rl.analyze --position XX./.O./... --sims 0
  python -m rl.analyze --game othello --position f5d6c3
  python -m rl.analyze --position 159 --sims 50 --draw search.svg
  python -m rl.analyze --positions openings.txt --json
  python -m rl.analyze pretrained:othello --review game.pgn --draw curve.svg
"""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from rl import cli, run_flags
from rl.console.messages import say
from rl.console.progress import waiting
from rl.store.outputs import SVG, Outputs

if TYPE_CHECKING:
    from rl.players.strength import Strength
    from rl.runs.model import Model


def build_parser() -> argparse.ArgumentParser:
    parser = cli.make_parser("rl.analyze", __doc__)
    run_flags.add_player_flags(parser)
    source = parser.add_mutually_exclusive_group()
    source.add_argument(
        "--position", nargs="+", metavar="P", help="moves, such as 152, f5d6 or their names, or a board"
    )
    source.add_argument("--positions", metavar="FILE", help="a file with a position a line")
    source.add_argument(
        "--review",
        metavar="FILE",
        help="whole games: move lists, links, PGN, GGF, SGF, PSQ or games.jsonl, or a folder",
    )
    parser.add_argument("--json", action="store_true", help="a JSON object per position or game, with every move")
    parser.add_argument("--draw", metavar="FILE.svg", help="draw the search's tree, or the curve of each reviewed game")
    return parser


def main(argv: list[str] | None = None) -> None:
    parser = build_parser()
    args = parser.parse_args(argv)
    if args.draw is not None and args.positions is not None:
        parser.error("argument --draw: it draws one position, so it is not allowed with --positions")
    outputs = Outputs(args.run, args.game, args.net, args.method, args.positions, args.review)
    picture = outputs.add(args.draw, SVG)
    run_flags.require_files(args.positions, args.review)

    with cli.quick_imports():
        from rl.nets.hardware import torch_threads
        from rl.players.strength import strength_of
        from rl.runs.model import load_model

    with outputs.loading():
        model = load_model(args.run, args.game, args.net, args.method)
    strength = strength_of(model.simulations(None), args.sims, args.seconds, None)
    with torch_threads(1):
        if args.review is None:
            _analyse_positions(args, model, strength, picture)
        else:
            from rl.terminal.reviewed_games import review_file

            review_file(model, args.review, strength, args.json, picture)


def _analyse_positions(args: argparse.Namespace, model: "Model", strength: "Strength", picture: Path | None) -> None:
    with cli.quick_imports():
        from envs.notation.files import read_positions
        from envs.notation.positions import parse_position
        from rl.terminal.analysed_positions import show_json, show_tables

    if args.positions is None:
        positions = [parse_position(model.game, " ".join(args.position or ["-"]))]
    else:
        positions = read_positions(model.game, args.positions)
    if model.player(0).mixed:
        from rl.analysis.mixes import no_tree
        from rl.terminal.analysed_mixes import show_mixes

        if picture is not None:
            raise no_tree(model.game)
        show_mixes(model, positions, args.json)
        return
    show = show_json if args.json else show_tables
    with waiting("Thinking"):
        reached = show(model, positions, strength)
    if picture is not None:
        from rl.drawings.mcts import draw_search

        simulations = reached if strength.simulations is None else strength.simulations
        say(f"Wrote {draw_search(model, positions[0], simulations).save(picture)}")


if __name__ == "__main__":
    cli.run_command(main)
