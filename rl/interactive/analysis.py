"""What a run thinks of some positions, as `rl.analyze` shows it."""

import json
from collections.abc import Sequence
from typing import Any

import numpy as np

from envs.game import Array, Game
from envs.notation.labels import names_or_numbers
from envs.notation.positions import Position
from rl.console.progress import waiting
from rl.exact import exact_solver
from rl.interactive.boards import draw_board, mover
from rl.interactive.drawings.mcts import draw_search
from rl.interactive.drawings.svg import Drawing
from rl.interactive.text import judge_and_describe
from rl.interactive.thinker import Option, Thinker, options_of
from rl.nets.hardware import torch_threads
from rl.runs.agent import Agent


def show_json(agent: Agent, positions: list[Position], simulations: int) -> None:
    """Searches the positions together, and asks minimax nothing."""
    game, remaining = agent.game, iter(positions)
    for result in agent.player(simulations).search(np.concatenate([position.state for position in positions])):
        for row, policy in enumerate(result.by_action(result.policy, game.num_actions).tolist()):
            position = next(remaining)
            line = {"position": position.text, "move": int(result.moves[row]) + 1, "value": float(result.value[row])}
            moves = _moves(game, position.state, options_of(game, position.state, result, row))
            print(json.dumps(line | {"policy": policy, "moves": moves}))


def _moves(game: Game, state: Array, options: Sequence[Option]) -> list[dict[str, Any]]:
    names = names_or_numbers(game, state, [option.action for option in options])
    return [
        {"move": option.action + 1, "name": name, "prior": option.prior, "visits": option.visits, "value": option.value}
        for option, name in zip(options, names, strict=True)
    ]


def show_tables(agent: Agent, positions: list[Position], simulations: int) -> None:
    game, thinker = agent.game, Thinker(agent, simulations)
    with waiting("Preparing minimax"):
        solver = exact_solver(game)
    for number, position in enumerate(positions):
        state, gap = position.state, "\n" if number else ""
        print(f"{gap}Position {' '.join(position.text.split())}, {mover(game, state)} to move")
        print(draw_board(game, state), end="\n\n", flush=True)
        print(judge_and_describe(solver, state, thinker.think(state)), flush=True)


def drawing_of(agent: Agent, position: Position, simulations: int) -> Drawing:
    with torch_threads(1), waiting("Drawing"):
        return draw_search(Thinker(agent, simulations), exact_solver(agent.game), position.state, position.text)
