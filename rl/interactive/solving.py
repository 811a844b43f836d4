"""Minimax's answers, as `rl.solve` shows them."""

import json
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np

from envs.errors import UserError
from envs.game import ONGOING, Array, Game
from envs.notation.positions import Position, format_moves
from rl.console.messages import say
from rl.console.progress import progress_bar
from rl.exact import Solver, exact_solver
from rl.exact.tree import read_tree, solve_tree

LARGE_GAME_NODES = 15_000_000
"""The default limit for a game with no compiled solver and no end in sight: a few seconds."""

VERDICTS = {1: "win", 0: "draw", -1: "loss"}


@dataclass
class Task:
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
def start(game: Game, positions: list[Position], budget: int | None, use_book: bool) -> Iterator[Task]:
    """A solver for `positions`, with a progress bar. The user is warned where it may take long."""
    solver = exact_solver(game, use_book=use_book)
    if budget is None and solver.is_general and not solver.within_reach:
        budget = LARGE_GAME_NODES
    elif use_book and (warning := solver.warning(np.concatenate([position.state for position in positions]))):
        say(warning)
    task = Task(solver, budget)
    with progress_bar("Solving") as show:

        def on_nodes(nodes: int) -> None:
            task.nodes += nodes
            show(task.share_done, f"{task.nodes:,} nodes; Ctrl-C stops")

        solver.on_nodes = on_nodes
        yield task


def show_tree(path: str, as_json: bool) -> None:
    result = solve_tree(read_tree(path))
    if as_json:
        print(json.dumps({"value": result.value, "pruned": result.pruned}))
    else:
        print(f"Value: {result.value}\nPruned: {', '.join(map(str, result.pruned)) or 'nothing'}")
        print(f"Tree, with pruned leaves in parentheses: {result.drawing}")


def show_position(task: Task, position: Position) -> None:
    """The board, its value, and what each move is worth."""
    game, state = task.solver.game, position.state
    score = int(task.checked(task.solver.scores(state, task.budget)[0], position.text))
    print(game.render(state[0]))
    print(f"{_mover(game, state)} to move: {VERDICTS[np.sign(score)]}, score {score}", flush=True)
    scores = task.checked(task.solver.move_scores(state, task.budget)[0], position.text)
    print("\nmove  result  score")
    for action in np.flatnonzero(~np.isnan(scores)):
        print(f"{action + 1:4}  {VERDICTS[np.sign(scores[action])]:6}  {scores[action]:5.0f}")
    keep = f"Moves that keep the {VERDICTS[np.sign(score)]}: {', '.join(map(str, _best(scores)))}"
    print(f"\n{keep if score >= 0 else 'Every move loses.'}")


def show_lines(task: Task, positions: list[Position], with_best: bool, as_json: bool) -> None:
    """A line per position, each as soon as it is known."""
    start, size, states = 0, 1, np.concatenate([position.state for position in positions])
    width = min(max(len(position.text) for position in positions), 50)
    while start < len(positions):
        began, batch = time.monotonic(), states[start : start + size]
        scores = task.solver.scores(batch, task.budget)
        move_values = task.solver.move_values(batch, task.budget) if with_best else None
        for row, position in enumerate(positions[start : start + size]):
            line = _result(position.text, int(task.checked(scores[row], position.text)))
            if move_values is not None:
                line["best"] = _best(task.checked(move_values[row], position.text))
            best = f"  best {','.join(map(str, line['best']))}" if with_best else ""
            plain = f"{position.text:{width}}  {VERDICTS[line['value']]:4}  score {line['score']:3}{best}"
            print(json.dumps(line) if as_json else plain, flush=row == len(batch) - 1)
        start += size
        task.share_done = min(start / len(positions), 1)
        size = min(2 * size, 256) if time.monotonic() - began < 0.1 else 1


def play_out(task: Task, as_json: bool) -> None:
    """Minimax against itself. Each side takes the first of the moves with the best score."""
    game = task.solver.game
    state, moves = game.initial(1), list[int]()
    while (outcome := game.outcome(state)[0]) == ONGOING:
        text = format_moves(game, moves)
        scores = task.checked(task.solver.move_scores(state, task.budget)[0], text)
        moves.append(int(np.nanargmax(scores)))
        if as_json:
            line = _result(text, int(scores[moves[-1]])) | {"best": _best(scores), "move": moves[-1] + 1}
            print(json.dumps(line), flush=True)
        else:
            print(f"{game.render(state[0])}\n\n{_mover(game, state)}", flush=True)
        state = game.step(state, np.array(moves[-1:], np.int64))
        task.share_done = len(moves) / game.max_moves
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
