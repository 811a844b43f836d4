"""The move, value and policy of a trained run, for a position or a file of them.

examples:
  python -m rl.analyze --position 152
  python -m rl.analyze --position XX./.O./... --sims 0
  python -m rl.analyze --positions openings.txt --json
"""

import json

from rl import cli


def main(argv: list[str] | None = None) -> None:
    parser = cli.make_parser("rl.analyze", __doc__)
    cli.add_player_flags(parser)
    source = parser.add_mutually_exclusive_group()
    source.add_argument("--position", default="-", metavar="P", help="moves from 1, such as 152 or 1,5,2, or a board")
    source.add_argument("--positions", metavar="FILE", help="a position per line")
    parser.add_argument("--json", action="store_true", help="a JSON object per position")
    args = parser.parse_args(argv)

    with cli.quick_imports():
        import numpy as np

        from envs.positions import parse_position, read_positions
        from rl.nets.hardware import torch_threads
        from rl.trained import load_trained

    trained = load_trained(args.run, args.game)
    game = trained.game
    positions = read_positions(game, args.positions) if args.positions else [parse_position(game, args.position)]
    remaining = iter(positions)
    with torch_threads(1):
        for result in trained.player(args.sims).search(np.concatenate([p.state for p in positions])):
            policies = result.by_action(result.policy, game.num_actions)
            for move, value, policy in zip(
                result.moves.tolist(), result.value.tolist(), policies.tolist(), strict=True
            ):
                position = next(remaining)
                if args.json:
                    print(json.dumps({"position": position.text, "move": move + 1, "value": value, "policy": policy}))
                    continue
                if not args.positions:
                    print(game.render(position.state[0]))
                shares = "  ".join(f"{action + 1}: {p:.0%}" for action, p in enumerate(policy) if p >= 0.005)
                print(f"{position.text}  move {move + 1}  value {value:+.2f}  policy {shares}")


if __name__ == "__main__":
    cli.run_command(main)
