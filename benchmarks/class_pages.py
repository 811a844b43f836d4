"""Whole games on the exported pages of classes: from disk, with the network off, at a phone's width, in two browsers.

python -m benchmarks.class_pages --runtime node_modules/pyodide RUN FILE.py:Class [RUN FILE.py:Class ...]

A person in the first seat clicks at random, against the page's default level.
"""

import argparse
import tempfile
from pathlib import Path

import numpy as np

from benchmarks import browsers
from benchmarks.harness import figure, spread
from envs.game import replay
from rl.exporters import PageOptions, export_model
from rl.runs.model import load_model

BROWSERS = {"chromium": browsers.chromium, "firefox": browsers.firefox}

SETTLED = """() => new Promise((settled, failed) => {
  const problem = document.getElementById("problem");
  function check() {
    if (!problem.hidden) failed(new Error(problem.textContent));
    if (document.querySelector("main[data-waiting=false]:not([hidden])")) settled(performance.now());
  }
  new MutationObserver(check).observe(document.body, { subtree: true, attributeFilter: ["data-waiting", "hidden"] });
  check();
})"""

PLAY_A_GAME = f"""async (luck) => {{
  const settled = {SETTLED};
  const status = document.getElementById("status");
  const waits = [];
  document.getElementById("restart").click();
  await settled();
  while (status.textContent.includes("Your move")) {{
    const open = document.querySelectorAll(':is(#board, #moves) [aria-disabled="false"]:not([aria-pressed="true"])');
    luck = (luck * 48271) % 2147483647;
    const began = performance.now();
    open[luck % open.length].dispatchEvent(new MouseEvent("click", {{ bubbles: true }}));
    if (document.querySelector("main").dataset.waiting === "true") waits.push((await settled()) - began);
  }}
  const {{ moves }} = JSON.parse(sessionStorage.getItem(sessionStorage.key(0)));
  sessionStorage.clear();
  const needed = document.documentElement.scrollWidth;
  return {{ waits, moves, ending: status.textContent, width: innerWidth, needed }};
}}"""


def network_turns(game, moves):
    """The states in which the network moved, and its moves there."""
    states = np.concatenate([replay(game, moves[:ply]) for ply in range(len(moves))])
    turns = np.flatnonzero(game.movers(states) > 0)
    return states[turns], np.array(moves)[turns]


def compare_with_python(model, simulations, games):
    player = model.player(simulations)
    if player.mixed:  # it draws its moves, and a test holds its probabilities to Python's
        return
    turns = [network_turns(model.game, moves) for moves in games]
    alike = np.concatenate([player.decide(states).moves == played for states, played in turns])
    print(f"  moves that are Python's, at {simulations} simulations: {alike.sum()} of {len(alike)}")


def play_on(browser, file, model, simulations, games):
    browser.open(file)
    figure("seconds until ready", browser.run(SETTLED) / 1000)
    played = [browser.run(PLAY_A_GAME, number + 1) for number in range(games)]
    lines = [[move - 1 for move in game["moves"]] for game in played]
    for game, moves in zip(played, lines, strict=True):
        assert model.game.is_over(replay(model.game, moves))[0] and game["needed"] <= game["width"]
        print(f"  {len(moves)} moves, {game['width']} pixels wide: {game['ending']}")
    waits = [wait for game in played for wait in game["waits"]]
    print(f"  milliseconds from a move to the person's next turn: {spread(waits)}")
    compare_with_python(model, simulations, lines)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("runs_and_games", nargs="+", metavar="RUN FILE.py:Class")
    parser.add_argument("--runtime", required=True, help="npm's folder of pyodide")
    parser.add_argument("--browser", choices=BROWSERS, help="default: both")
    parser.add_argument("--games", type=int, default=3, help="on each page")
    parser.add_argument("--pictures", type=Path, metavar="DIR", help="save a picture of each page's last game")
    args = parser.parse_args()

    with tempfile.TemporaryDirectory() as folder:
        pages = {}
        for run, game in zip(args.runs_and_games[::2], args.runs_and_games[1::2], strict=True):
            model = load_model(run, game)
            file = Path(folder, f"page-{len(pages) + 1}.html")
            written = export_model(model, file, page_options=PageOptions(game, args.runtime))
            pages[file] = model, written.page.simulations
        for name in [args.browser] if args.browser else BROWSERS:
            with BROWSERS[name]() as browser:
                for file, (model, simulations) in pages.items():
                    print(f"{model.game.name} in {name}", flush=True)
                    figure("the page's megabytes", file.stat().st_size / 1e6)
                    play_on(browser, file, model, simulations, args.games)
                    if args.pictures:
                        browser.save_picture(args.pictures / f"{file.stem}-{name}.png")


if __name__ == "__main__":
    main()
