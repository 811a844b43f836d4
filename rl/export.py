"""Write a run's network as an ONNX file, which runs without Nought or torch. docs/export.md gives its inputs.

examples:
  python -m rl.export --out tictactoe.onnx
  python -m rl.export --game nim.py:Nim --out nim.onnx
"""

from rl import cli


def main(argv: list[str] | None = None) -> None:
    parser = cli.make_parser("rl.export", __doc__)
    cli.add_run_flags(parser)
    parser.add_argument("--out", required=True, metavar="FILE", help="the file to write, such as player.onnx")
    args = parser.parse_args(argv)

    with cli.quick_imports():
        from rl.onnx_file import write_onnx
        from rl.outputs import output_path
        from rl.trained import load_trained

    path = output_path(args.out)
    trained = load_trained(args.run, args.game, args.net)
    difference = write_onnx(trained, path)
    game = trained.game
    print(f"Wrote {path} from {trained.path}. It matches torch within {difference:.0e}.")
    print(f"  in:  observation [batch, {', '.join(map(str, game.observation_shape))}], to_play [batch]")
    print(f"  out: logits [batch, {game.num_actions}], value [batch]")
    if trained.config.search.lookahead:
        cli.say(
            "note: this network was trained with a look-ahead, which is not in the file. "
            "Take a win at once, and rule out the moves that lose at once, before using its logits."
        )


if __name__ == "__main__":
    cli.run_command(main)
