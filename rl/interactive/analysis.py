"""What a run thinks of some positions, as `rl.analyze` shows it."""

import json

import numpy as np

from envs.notation.positions import Position
from rl.exact import exact_solver
from rl.interactive.text import describe, draw_board, mover
from rl.interactive.thinker import Thinker
from rl.interactive.verdicts import EFFORTS, move_verdicts
from rl.runs.agent import Agent


def show_json(agent: Agent, positions: list[Position], simulations: int) -> None:
    """Searches the positions together, and asks minimax nothing."""
    remaining = iter(positions)
    for result in agent.player(simulations).search(np.concatenate([position.state for position in positions])):
        policies = result.by_action(result.policy, agent.game.num_actions)
        for move, value, policy in zip(result.moves.tolist(), result.value.tolist(), policies.tolist(), strict=True):
            print(json.dumps({"position": next(remaining).text, "move": move + 1, "value": value, "policy": policy}))


def show_tables(agent: Agent, positions: list[Position], simulations: int) -> None:
    game, thinker, solver = agent.game, Thinker(agent, simulations), exact_solver(agent.game)
    for number, position in enumerate(positions):
        state, gap = position.state, "\n" if number else ""
        print(f"{gap}Position {' '.join(position.text.split())}, {mover(game, state)} to move")
        print(draw_board(game, state), end="\n\n", flush=True)
        print(describe(game, state, thinker.think(state), move_verdicts(solver, state, EFFORTS[-1])), flush=True)
