"""Solve positions exactly, by minimax. Values and scores are for the player to move.

examples:
  python -m rl.solve --position 152
  python -m rl.solve --position XX./.O./...
  python -m rl.solve --game connect4 --positions openings.txt --best --json
  python -m rl.solve --play-out
  python -m rl.solve --tree tree.json
"""

from __future__ import annotations

import argparse
import json
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from envs.errors import UserError
from envs.game import ONGOING, Array, Game
from envs.notation.positions import Position, format_moves, parse_position, read_positions
from envs.registry import make_game
from rl.cli import add_game_flag, make_parser, run_command, whole_number
from rl.console.messages import say
from rl.console.progress import progress_bar

if TYPE_CHECKING:
    from rl.exact import Solver

LARGE_GAME_NODES = 15_000_000
"""The default limit for a game with no compiled solver and no end in sight: a few seconds."""

VERDICTS = {1: "win", 0: "draw", -1: "loss"}


def parse_arguments(argv: list[str] | None) -> argparse.Namespace:
    parser = make_parser("rl.solve", __doc__)
    add_game_flag(parser)
    what = parser.add_mutually_exclusive_group()
    what.add_argument(
        "--position", nargs="+", metavar="P", help="moves counted from 1, or a board (default: the start)"
    )
    what.add_argument("--positions", metavar="FILE", help="a file with a position a line")
    what.add_argument("--play-out", action="store_true", help="show minimax playing a game against itself")
    what.add_argument("--tree", metavar="FILE", help="run alpha-beta on nested JSON lists, maximiser first")
    parser.add_argument("--best", action="store_true", help="with --positions, also list the moves that keep the value")
    parser.add_argument("--json", action="store_true", help="print a line of JSON for each position")
    parser.add_argument("--no-book", action="store_true", help="do not use the Connect Four opening book")
    parser.add_argument(
        "--max-nodes", type=whole_number(1, 10**18), metavar="N", help="give up on a position after this much work"
    )
    return parser.parse_args(argv)


def main(argv: list[str] | None = None) -> None:
    arguments = parse_arguments(argv)
    if arguments.tree is not None:
        return show_tree(arguments.tree, arguments.json)

    from rl.exact import exact_solver  # imports Numba, which --help must not wait for

    game = make_game("tictactoe" if arguments.game is None else arguments.game)
    if arguments.positions is not None:
        positions = read_positions(game, arguments.positions)
    else:
        positions = [parse_position(game, " ".join(arguments.position or ["-"]))]
    states = np.concatenate([position.state for position in positions])
    solver, budget = exact_solver(game, use_book=not arguments.no_book), arguments.max_nodes
    if budget is None and solver.is_general and not solver.within_reach:
        budget = LARGE_GAME_NODES
    elif not arguments.no_book and (warning := solver.warning(states)):
        say(warning)

    with _watched(solver, budget) as job:
        if arguments.play_out:
            play_out(job, arguments.json)
        elif arguments.positions is None and not arguments.json:
            show_position(job, positions[0])
        else:
            show_lines(job, positions, states, arguments.best or arguments.positions is None, arguments.json)
    return None


@dataclass
class Job:
    """A solver, its limit for one position, and what the progress bar shows."""

    solver: Solver
    budget: int | None
    share_done: float = 0.0
    nodes: int = 0

    def checked(self, results: Array, text: str) -> Array:
        """One position's results, unless the solver gave up on it."""
        if np.isnan(results).all():
            raise UserError(
                f"solving position {text!r} of {self.solver.game.name} exactly is out of reach within {self.budget:,} "
                "nodes. Give a position nearer the end, or raise --max-nodes."
            )
        return results


@contextmanager
def _watched(solver: Solver, budget: int | None) -> Iterator[Job]:
    job = Job(solver, budget)
    with progress_bar("Solving") as show:

        def on_nodes(nodes: int) -> None:
            job.nodes += nodes
            show(job.share_done, f"{job.nodes:,} nodes; Ctrl-C stops")

        solver.on_nodes = on_nodes
        yield job


def show_tree(path: str, as_json: bool) -> None:
    from rl.exact.tree import read_tree, solve_tree

    result = solve_tree(read_tree(path))
    if as_json:
        print(json.dumps({"value": result.value, "pruned": result.pruned}))
    else:
        print(f"Value: {result.value}\nPruned: {', '.join(map(str, result.pruned)) or 'nothing'}")
        print(f"Tree, with pruned leaves in parentheses: {result.drawing}")


def show_position(job: Job, position: Position) -> None:
    """The board, its value, and what each move is worth."""
    game, state = job.solver.game, position.state
    score = int(job.checked(job.solver.scores(state, job.budget)[0], position.text))
    print(game.render(state[0]))
    print(f"{_mover(game, state)} to move: {VERDICTS[np.sign(score)]}, score {score}", flush=True)
    scores = job.checked(job.solver.move_scores(state, job.budget)[0], position.text)
    print("\nmove  result  score")
    for action in np.flatnonzero(~np.isnan(scores)):
        print(f"{action + 1:4}  {VERDICTS[np.sign(scores[action])]:6}  {scores[action]:5.0f}")
    keep = f"Moves that keep the {VERDICTS[np.sign(score)]}: {', '.join(map(str, _best(scores)))}"
    print(f"\n{keep if score >= 0 else 'Every move loses.'}")


def show_lines(job: Job, positions: list[Position], states: Array, with_best: bool, as_json: bool) -> None:
    """A line per position, each as soon as it is known."""
    start, size = 0, 1
    width = min(max(len(position.text) for position in positions), 50)
    while start < len(positions):
        began, batch = time.monotonic(), states[start : start + size]
        scores = job.solver.scores(batch, job.budget)
        move_values = job.solver.move_values(batch, job.budget) if with_best else None
        for row, position in enumerate(positions[start : start + size]):
            line = _result(position.text, int(job.checked(scores[row], position.text)))
            if move_values is not None:
                line["best"] = _best(job.checked(move_values[row], position.text))
            best = f"  best {','.join(map(str, line['best']))}" if with_best else ""
            plain = f"{position.text:{width}}  {VERDICTS[line['value']]:4}  score {line['score']:3}{best}"
            print(json.dumps(line) if as_json else plain, flush=row == len(batch) - 1)
        start += size
        job.share_done = min(start / len(positions), 1)
        size = min(2 * size, 256) if time.monotonic() - began < 0.1 else 1


def play_out(job: Job, as_json: bool) -> None:
    """Minimax against itself. Each side takes the first of the moves with the best score."""
    game = job.solver.game
    state, moves = game.initial(1), list[int]()
    while (outcome := game.outcome(state)[0]) == ONGOING:
        text = format_moves(game, moves)
        scores = job.checked(job.solver.move_scores(state, job.budget)[0], text)
        moves.append(int(np.nanargmax(scores)))
        if as_json:
            line = _result(text, int(scores[moves[-1]])) | {"best": _best(scores), "move": moves[-1] + 1}
            print(json.dumps(line), flush=True)
        else:
            print(f"{game.render(state[0])}\n\n{_mover(game, state)}", flush=True)
        state = game.step(state, np.array(moves[-1:], np.int64))
        job.share_done = len(moves) / game.max_moves
    if not as_json:
        print(f"{game.render(state[0])}\n\nMoves: {' '.join(str(move + 1) for move in moves)}")
        print("Result: a draw" if outcome == 0 else f"Result: {'X' if outcome > 0 else 'O'} wins")


def _result(text: str, score: int) -> dict[str, Any]:
    return {"position": text, "value": (score > 0) - (score < 0), "score": score}


def _best(by_move: Array) -> list[int]:
    """The moves, counted from 1, that keep the position's value."""
    values = np.sign(by_move)
    return (np.flatnonzero(values == np.nanmax(values)) + 1).tolist()


def _mover(game: Game, state: Array) -> str:
    return f"Player {'XO'[game.to_play(state)[0]]}"


if __name__ == "__main__":
    run_command(main)
