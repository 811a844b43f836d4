"""Write a run as a file that plays without Nought or Python. The ending of --out says which kind:

  .html   a page that plays a built-in game, from disk or from any host
  .mjs    a JavaScript module with the network, the search and the levels (docs/shipping.md)
  .onnx   the network alone, for Unity, Godot and onnxruntime (docs/export.md)

examples:
  python -m rl.export pretrained:connect4 --out connect4.html
  python -m rl.export --game nim.py:Nim --out player.mjs
  python -m rl.export --game nim.py:Nim --out nim.onnx --recorded games.json
"""

import json
from typing import TYPE_CHECKING

from rl import cli
from rl.console.messages import say
from rl.judge.levels import BEST_LEVEL

if TYPE_CHECKING:
    from rl.runs.agent import Agent


def main(argv: list[str] | None = None) -> None:
    parser = cli.make_parser("rl.export", __doc__)
    cli.add_run_flags(parser)
    parser.add_argument("--out", required=True, metavar="FILE", help="the file to write: .html, .mjs or .onnx")
    parser.add_argument("--recorded", metavar="FILE", help="also write games as JSON, to check a port of the rules")
    level_help = f"for .html and .mjs: the level to begin with, from 1 to {BEST_LEVEL} (the default, and its best)"
    parser.add_argument("--level", type=cli.whole_number(1, BEST_LEVEL), metavar="L", help=level_help)
    args = parser.parse_args(argv)

    from rl.store.outputs import output_path

    path, recorded = output_path(args.out), args.recorded and output_path(args.recorded, ".json")
    with cli.quick_imports():
        from rl.interactive.export import export_agent
        from rl.interactive.export.model import built_in_json
        from rl.runs.agent import load_agent

    agent = load_agent(args.run, args.game, args.net)
    difference = export_agent(agent, path, recorded or None, args.level)
    if difference is not None:
        print(f"Wrote {path} from {agent.path}. It matches torch within {difference:.0e}.")
        _describe_onnx(agent)
        if meant := {".js": ".mjs", ".htm": ".html"}.get(path.suffix.lower()):
            say(f"note: this is an ONNX file. For JavaScript, end the name in {meant}.")
    else:
        print(f"Wrote {path} ({path.stat().st_size / 1e6:.1f} MB) from {agent.path}.")
        _describe_script(path.name, built_in_json(agent.game) is not None)
    if recorded:
        print(f"Wrote recorded games to {recorded}.")


def _describe_script(name: str, has_rules: bool) -> None:
    if name.lower().endswith(".html"):
        print("  Open it in a browser, or put it on any host.")
        return
    print(f"  import {{ createPlayer }} from {json.dumps(f'./{name}', ensure_ascii=False)};")
    print(f"  createPlayer({'' if has_rules else '{ rules }'}).move([]);")
    if not has_rules:
        print("`rules` is your game in JavaScript, with the same members. Recorded games in the module check it.")


def _describe_onnx(agent: "Agent") -> None:
    game = agent.game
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
