"""Write a run as a file that plays without Nought or Python, or write its games. The ending of --out says which kind:

  .html   a page that plays a built-in game or your own class, from disk or from any host (also .htm)
  .mjs    a JavaScript module with the network, the search and the levels (docs/shipping.md)
  .onnx   the network alone, for Unity, Godot and onnxruntime (docs/shipping.md)
  .jsonl  whole self-play games with their targets, for `rl.train --from-games` or a program of your own

examples:
  python -m rl.export pretrained:connect4 --out connect4.html
  python -m rl.export --game nim.py:Nim --out nim.html --runtime node_modules/pyodide
  python -m rl.export --game nim.py:Nim --out player.mjs
  python -m rl.export --game nim.py:Nim --out nim.onnx --recorded games.json
  python -m rl.export pretrained:connect4 --out games.jsonl --games 20000
"""

import argparse
import json
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import quote

from envs.text import one_line
from rl import cli, run_flags
from rl.console.messages import command_line
from rl.players.levels import BEST_LEVEL
from rl.settings.limits import MAX_EXPORTED_GAMES, MAX_SEED, MAX_SIMULATIONS
from rl.store.outputs import EXPORTED, GAMES, JSON, Outputs

if TYPE_CHECKING:
    from rl.exporters.pages import Page
    from rl.runs.model import Model


def build_parser() -> argparse.ArgumentParser:
    parser = cli.make_parser("rl.export", __doc__)
    run_flags.add_run_flags(parser)
    parser.add_argument("--out", required=True, metavar="FILE", help="the file to write: .html, .mjs, .onnx or .jsonl")
    parser.add_argument("--recorded", metavar="FILE", help="also write games as JSON, to check a port of the rules")
    level_help = f"for .html and .mjs: the level to begin with, from 1 to {BEST_LEVEL} (the default, and its best)"
    parser.add_argument("--level", type=cli.whole_number(1, BEST_LEVEL), metavar="L", help=level_help)
    runtime_help = "for the .html of your own class: npm's folder of pyodide 314.0.8, so that the page needs no network"
    parser.add_argument("--runtime", metavar="DIR", help=runtime_help)
    games_help = "for .jsonl: how many games (default: 10,000, or fewer for a slow or large game)"
    parser.add_argument("--games", type=cli.whole_number(1, MAX_EXPORTED_GAMES), metavar="N", help=games_help)
    sims_help = "for .jsonl: simulations a move (default: the run's selfplay.simulations)"
    parser.add_argument("--sims", type=cli.whole_number(1, MAX_SIMULATIONS), metavar="N", help=sims_help)
    seed_help = "for .jsonl: another seed gives other games (default 0)"
    parser.add_argument("--seed", type=cli.whole_number(0, MAX_SEED), metavar="N", help=seed_help)
    return parser


def main(argv: list[str] | None = None) -> None:
    args = build_parser().parse_args(argv)
    outputs = Outputs(args.run, args.game, args.net, args.method)
    path = outputs.add(args.out, EXPORTED)
    recorded = outputs.add(args.recorded, JSON)

    with cli.quick_imports():
        from rl.exporters import GameOptions, PageOptions, export_model
        from rl.exporters.game_description import describe_game
        from rl.exporters.games_file import default_games
        from rl.reports.evaluation.section import counted
        from rl.runs.model import load_model

    with outputs.loading():
        model = load_model(args.run, args.game, args.net, args.method)
    options = GameOptions(args.games, args.sims, args.seed)
    page, difference = export_model(model, path, recorded, args.level, options, PageOptions(args.game, args.runtime))
    if path.suffix.lower() == GAMES:
        games = args.games or default_games(model)
        _describe_games(model, f"Wrote {counted(games, 'game')} to {path} from {model.path}.", args.game, path)
    elif difference is not None:
        print(f"Wrote {path} from {model.path}. It matches torch within {difference:.0e}.")
        _describe_onnx(model)
    else:
        print(f"Wrote {path} ({path.stat().st_size / 1e6:.1f} MB) from {model.path}.")
        if page:
            _describe_page(model, page, holds_runtime=args.runtime is not None)
        else:
            _describe_module(model, path, has_rules=describe_game(model.game).built_in_rules is not None)
    if recorded:
        print(f"Wrote recorded games to {recorded}.")


def _describe_games(model: "Model", wrote: str, game: str | None, path: Path) -> None:
    if model.player().mixed:  # no run starts from the games of a hidden game
        print(f"{wrote} They show every player's secrets.")
        return
    print(f"{wrote} To start a run from them:")
    print(f"  {command_line('rl.train', *cli.code_flags(game, None), '--from-games', path)}")


def _describe_page(model: "Model", page: "Page", holds_runtime: bool) -> None:
    print("  Open it in a browser, or put it on any host.")
    if not page.rule_files:
        return
    if not holds_runtime:
        print("  It fetches Python (Pyodide) as it opens. With --runtime it holds that too, and needs no network.")
    if page.simulations < model.simulations(None):
        print(f"  To reply in time with these rules, it searches at most {page.simulations:,} simulations a move.")
    print("The page contains the source of your rules, which anyone who has it can read:")
    for file in page.rule_files:
        print(f"  {one_line(file)}")


def _describe_module(model: "Model", path: Path, has_rules: bool) -> None:
    address = path.absolute().as_uri() if path.is_absolute() else f"./{quote(path.as_posix())}"
    print(f"  import {{ createPlayer }} from {json.dumps(address)};")
    if has_rules:
        print("  createPlayer().move([]);")
    else:
        print("  createPlayer({ rules }).move([]);")
        print("`rules` is your game in JavaScript, with the same members. Recorded games in the module check it.")
    if model.game.encoding():
        print("The network reads the state itself, or a player's view, so yours needs the same parts as Python's.")


def _describe_onnx(model: "Model") -> None:
    game = model.game
    legal = f", legal [batch, {game.num_actions}]" if model.network.sees_legal else ""
    print(f"  in:  observation [batch, {', '.join(map(str, game.observation_shape))}], to_play [batch]{legal}")
    values = f", values [batch, {model.network.num_values}]" if model.network.num_values > 1 else ""
    print(f"  out: logits [batch, {game.num_actions}], value [batch]{values}")
    if game.encoding():
        print("The observation is the encoded state or view. The file's metadata has the layout, as `encoding`.")


if __name__ == "__main__":
    cli.run_command(main)
