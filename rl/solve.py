"""Solve positions exactly, by minimax. Values and scores are for the player to move, whom each answer names.

With chance, scores or one player, the value is the expected result under best play, in the game's own units.
With several players or something hidden, it gives an equilibrium: each player's result, and the mover's mix of moves.

examples:
  python -m rl.solve --position 152
  python -m rl.solve --position XX./.O./...
  python -m rl.solve --game connect4 --positions openings.txt --best --json
  python -m rl.solve --game hex:5 --position c3b4
  python -m rl.solve --game othello --positions endgames.obf
  python -m rl.solve --game "examples/pig.py:Pig(goal=20)"
  python -m rl.solve --game openspiel:kuhn_poker --position 1 2
  python -m rl.solve --play-out
  python -m rl.solve --position 1593 --draw minimax.svg
  python -m rl.solve --tree tree.json
"""

import argparse
import json
from pathlib import Path
from typing import TYPE_CHECKING

from envs.notation.files import read_positions
from envs.notation.positions import parse_position
from envs.registry import make_game
from rl.cli import add_game_flag, make_parser, run_command, whole_number
from rl.console.messages import say
from rl.console.progress import waiting
from rl.settings.limits import MAX_NODES
from rl.store.outputs import SVG, Outputs

# The solvers are imported inside the functions. They import Numba, which --help must not wait for.
if TYPE_CHECKING:
    from rl.analysis.solutions import Task
    from rl.drawings.minimax import MinimaxDrawing
    from rl.terminal.solutions import SolutionPrinter


def build_parser() -> argparse.ArgumentParser:
    parser = make_parser("rl.solve", __doc__)
    add_game_flag(parser)
    what = parser.add_mutually_exclusive_group()
    what.add_argument(
        "--position",
        nargs="+",
        metavar="P",
        help="moves, such as 152, f5d6 or their names, or a board (default: the start)",
    )
    what.add_argument("--positions", metavar="FILE", help="a file with a position a line")
    what.add_argument("--tree", metavar="FILE", help="run alpha-beta on nested JSON lists, maximiser first")
    parser.add_argument("--play-out", action="store_true", help="show minimax playing on against itself")
    parser.add_argument(
        "--seed",
        type=whole_number(0, 2**63 - 1),
        default=0,
        metavar="N",
        help="the seed of the dice in --play-out (default 0)",
    )
    parser.add_argument("--best", action="store_true", help="with --positions, also list the moves that keep the value")
    parser.add_argument("--json", action="store_true", help="print a line of JSON for each position")
    parser.add_argument("--draw", metavar="FILE.svg", help="draw the minimax tree, with what alpha-beta prunes")
    parser.add_argument("--no-book", action="store_true", help="do not use the Connect Four opening book")
    parser.add_argument(
        "--max-nodes", type=whole_number(1, MAX_NODES), metavar="N", help="give up on a position after this much work"
    )
    return parser


def main(argv: list[str] | None = None) -> None:
    parser = build_parser()
    args = parser.parse_args(argv)
    if args.play_out and (args.positions is not None or args.tree is not None):
        parser.error("argument --play-out: not allowed with --positions or --tree")
    if args.draw is not None and args.positions is not None:
        parser.error("argument --draw: it draws one position, so it is not allowed with --positions")
    outputs = Outputs(args.game, args.positions, args.tree)
    picture = outputs.add(args.draw, SVG)
    if args.tree is None:
        _solve_game(args, outputs, picture)
    else:
        _solve_tree(args.tree, args.json, picture)


def _solve_game(args: argparse.Namespace, outputs: Outputs, picture: Path | None) -> None:
    from rl.analysis.solutions import solving
    from rl.drawings.minimax import draw_position

    with waiting("Loading"), outputs.loading():
        game = make_game("tictactoe" if args.game is None else args.game)
        if args.positions is not None:
            positions = read_positions(game, args.positions)
        else:
            positions = [parse_position(game, " ".join(args.position or ["-"]))]
    first = positions[0]
    with solving(game, positions, args.max_nodes, use_book=not args.no_book) as task:
        printer = _printer_for(task, args.json)
        if picture is not None:
            task.require_minimax_tree()
        if args.play_out:
            printer.play_out(first, args.seed)
        elif args.positions is None:
            printer.show_position(first)
        else:
            printer.show_lines(positions, args.best)
        if picture is not None:
            _save(draw_position(game, first.state, first.text, task.values_below(first), args.max_nodes), picture)


def _printer_for(task: "Task", as_json: bool) -> "SolutionPrinter":
    facts = task.solver.game.facts
    if facts.several or facts.hidden:
        from rl.terminal.equilibrium_solutions import HiddenPrinter, SeveralPrinter

        return HiddenPrinter(task, as_json) if facts.hidden else SeveralPrinter(task, as_json)
    if facts.classic:
        from rl.terminal.minimax_solutions import MinimaxPrinter

        return MinimaxPrinter(task, as_json)
    from rl.terminal.expected_solutions import ExpectedPrinter

    return ExpectedPrinter(task, as_json)


def _solve_tree(path: str, as_json: bool, picture: Path | None) -> None:
    from rl.drawings.minimax import draw_written_tree
    from rl.exact.written_tree import read_tree, solve_tree

    tree = read_tree(path)
    result = solve_tree(tree)
    if as_json:
        print(json.dumps({"value": result.value, "pruned": result.pruned}))
    else:
        print(f"Value: {result.value}")
        print(f"Pruned: {', '.join(map(str, result.pruned)) or 'nothing'}")
        print(f"Tree, with pruned leaves in parentheses: {result.drawing}")
    if picture is not None:
        _save(draw_written_tree(tree), picture)


def _save(drawn: "MinimaxDrawing", path: Path) -> None:
    say(f"{drawn.counts}\nWrote {drawn.drawing.save(path)}")


if __name__ == "__main__":
    run_command(main)
