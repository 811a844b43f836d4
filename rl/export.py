"""Write a run's network as an ONNX file, which runs without Nought or torch. docs/export.md gives its inputs.

examples:
  python -m rl.export --out tictactoe.onnx
  python -m rl.export --game nim.py:Nim --out nim.onnx
"""

from rl import cli
from rl.console.messages import say


def main(argv: list[str] | None = None) -> None:
    parser = cli.make_parser("rl.export", __doc__)
    cli.add_run_flags(parser)
    parser.add_argument("--out", required=True, metavar="FILE", help="the file to write, such as player.onnx")
    args = parser.parse_args(argv)

    with cli.quick_imports():
        from rl.runs.agent import load_agent
        from rl.runs.onnx_file import write_onnx
        from rl.store.outputs import output_path

    path = output_path(args.out)
    agent = load_agent(args.run, args.game, args.net)
    difference = write_onnx(agent, path)
    game = agent.game
    print(f"Wrote {path} from {agent.path}. It matches torch within {difference:.0e}.")
    legal = f", legal [batch, {game.num_actions}]" if agent.network.sees_legal else ""
    print(f"  in:  observation [batch, {', '.join(map(str, game.observation_shape))}], to_play [batch]{legal}")
    print(f"  out: logits [batch, {game.num_actions}], value [batch]")
    if agent.config.search.lookahead:
        say(
            "note: this network was trained with a look-ahead, which is not in the file. "
            "Take a win at once, and rule out the moves that lose at once, before using its logits."
        )


if __name__ == "__main__":
    cli.run_command(main)
