"""Show what a trained run thinks of a position: the network's prior, the search's visits and value, and minimax's
verdict on each move, then the line of play that it expects. Values are for the player to move.

examples:
  python -m rl.analyze --position 152
  python -m rl.analyze --position XX./.O./... --sims 0
  python -m rl.analyze --positions openings.txt --json
"""

from __future__ import annotations

import json
from typing import TYPE_CHECKING

from rl import cli

if TYPE_CHECKING:
    from envs.notation.positions import Position
    from rl.runs.agent import Agent


def main(argv: list[str] | None = None) -> None:
    parser = cli.make_parser("rl.analyze", __doc__)
    cli.add_player_flags(parser)
    source = parser.add_mutually_exclusive_group()
    source.add_argument("--position", default="-", metavar="P", help="moves from 1, such as 152 or 1,5,2, or a board")
    source.add_argument("--positions", metavar="FILE", help="a position per line")
    parser.add_argument("--json", action="store_true", help="a JSON object per position: the move, value and policy")
    args = parser.parse_args(argv)

    with cli.quick_imports():
        from envs.notation.positions import parse_position, read_positions
        from rl.nets.hardware import torch_threads
        from rl.runs.agent import load_agent

    agent = load_agent(args.run, args.game, args.net)
    if args.positions is None:
        positions = [parse_position(agent.game, args.position)]
    else:
        positions = read_positions(agent.game, args.positions)
    with torch_threads(1):
        (show_json if args.json else show_tables)(agent, positions, agent.simulations(args.sims))


def show_json(agent: Agent, positions: list[Position], simulations: int) -> None:
    """Searches the positions together, and asks minimax nothing."""
    import numpy as np

    remaining = iter(positions)
    for result in agent.player(simulations).search(np.concatenate([position.state for position in positions])):
        policies = result.by_action(result.policy, agent.game.num_actions)
        for move, value, policy in zip(result.moves.tolist(), result.value.tolist(), policies.tolist(), strict=True):
            print(json.dumps({"position": next(remaining).text, "move": move + 1, "value": value, "policy": policy}))


def show_tables(agent: Agent, positions: list[Position], simulations: int) -> None:
    from rl.exact import exact_solver
    from rl.interactive.text import describe, draw_board, mover
    from rl.interactive.thinker import Thinker
    from rl.interactive.verdicts import EFFORTS, move_verdicts

    game, thinker, solver = agent.game, Thinker(agent, simulations), exact_solver(agent.game)
    for number, position in enumerate(positions):
        state, gap = position.state, "\n" if number else ""
        print(f"{gap}Position {' '.join(position.text.split())}, {mover(game, state)} to move")
        print(draw_board(game, state), end="\n\n", flush=True)
        print(describe(game, state, thinker.think(state), move_verdicts(solver, state, EFFORTS[-1])), flush=True)


if __name__ == "__main__":
    cli.run_command(main)
