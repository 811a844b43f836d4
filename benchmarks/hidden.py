"""Games with something hidden, with no settings: python -m benchmarks.hidden [PART ...]. All parts take an hour.

SEEDS=0,1,2 chooses the seeds. RUNS=FOLDER keeps the runs there, and a run that is already there is only judged.
KUHN=FILE.py:Class measures another class for Kuhn poker.
"""

import os
import re
import tempfile
from functools import cache
from pathlib import Path

import numpy as np

from benchmarks.harness import measure, run_parts, spread
from envs.random_play import random_decisions
from envs.registry import make_game
from rl.exact.seats import unit
from rl.judge.exploitability import exploitability_judge
from rl.judge.intervals import Z
from rl.judge.match import against, play_match
from rl.learn.regret.known_states import KnownStates
from rl.players.function_player import FunctionPlayer
from rl.players.player import random_player
from rl.runs.exploiter import exploit
from rl.runs.model import load_model
from rl.runs.stored_network import KIND
from rl.store import layout
from rl.store.reading import read_checkpoint

SEEDS = [int(seed) for seed in os.environ.get("SEEDS", "0,1,2").split(",")]
KUHN = os.environ.get("KUHN", "examples/kuhn.py:Kuhn")
LEDUC = "openspiel:leduc_poker"
LIARS_DICE = "openspiel:liars_dice"
OH_HELL = "examples/oh_hell.py:OhHell"
DEALS = 4000

_TEMPORARY = tempfile.TemporaryDirectory()
RUNS = Path(os.environ.get("RUNS", _TEMPORARY.name))


def trained(game, seed, *flags):
    """The model of a run with these flags."""
    folder = RUNS / re.sub(r"\W+", "-", f"{game} {flags} {seed}").strip("-")
    if not folder.exists():
        measure("-m", "rl.train", "--game", game, "--run-dir", folder, "--seed", seed, *flags)
    return load_model(folder, game)


@cache
def judge_of(name):
    game = make_game(name)
    return exploitability_judge(game, game.facts)


def exploitability(game, minutes):
    figures = []
    for seed in SEEDS:
        player = trained(game, seed, "--minutes", minutes).player()
        figures.append(judge_of(game).gains_of(player).exploitability)
        print(f"  seed {seed}: {figures[-1]:.4f}", flush=True)
    print(f"  median: {spread(figures, '.4f')}", flush=True)


def scores(game, player, others):
    """`[DEALS]`: the player's mean score over the seats. The deals are the same at every call."""
    match = play_match(game, against(game, player, others), DEALS * game.num_players, np.random.default_rng(2**40))
    return unit(game.scale) * match.results[:, 0].reshape(DEALS, -1).mean(axis=1)


def lead_over(others, game, player):
    """What the player scores among `others`, less what one more of those would."""
    leads = scores(game, player, others) - scores(game, others, others)
    return f"{leads.mean():+.3f} ± {Z * leads.std(ddof=1) / DEALS**0.5:.3f}"


def share_in_table(model):
    """Of the decisions in some random games, the share whose view has regrets in the run's table."""
    saved = layout.checkpoints(model.path.parent.parent, layout.STATE)
    content = read_checkpoint(saved[model.iteration], KIND)
    keys = [shard["table"]["keys"] for shard in content["state"]["ranks"][0]["games"]]
    game = model.game
    states = np.concatenate([ply.states for ply in random_decisions(game, game.initial(200), np.random.default_rng(0))])
    known = KnownStates(game)
    nodes = known.add(states[game.legal(states).sum(axis=1) > 1])
    return np.isin(known.nodes["view"][nodes], np.concatenate(keys)).mean()


def kuhn():
    """Exploitability in Kuhn poker after 20 seconds."""
    exploitability(KUHN, 1 / 3)


def leduc():
    """Exploitability in Leduc poker after 2 minutes."""
    exploitability(LEDUC, 2)


def liars_dice():
    """Exploitability in Liar's Dice after 5 minutes."""
    exploitability(LIARS_DICE, 5)


def bids():
    """Exploitability in the game of sealed bids after 1 minute."""
    exploitability("examples/bids.py:Bids", 1)


def exploiter():
    """What the exploiter finds of the exact exploitability, after the first iteration of training."""
    for game in (LEDUC, LIARS_DICE):
        for seed in SEEDS:
            model = trained(game, seed, "--set", "iterations=1")
            exact = judge_of(game).gains_of(model.player()).exploitability
            found = exploit(model.game, model.player(), seed, model=model)
            low, high = found.interval
            figures = f"{found.gain:.3f} ({low:.3f} to {high:.3f}) of {exact:.3f}, or {found.gain / exact:.0%}"
            print(f"  {game}, seed {seed}: {figures}", flush=True)


def oh_hell():
    """Oh Hell after 5 minutes: points a game above the rule of thumb, against two of those, on fresh deals."""
    for seed in SEEDS:
        model = trained(OH_HELL, seed, "--minutes", 5)
        rule = FunctionPlayer(model.game, "examples/oh_hell.py:rule_of_thumb")
        lead = lead_over(rule, model.game, model.player())
        print(f"  seed {seed}: {lead}; {share_in_table(model):.1%} of its views have regrets of their own", flush=True)


def larger():
    """Goofspiel and phantom tic-tac-toe after 2 minutes: the lead over random play, and what the exploiter gains."""
    for game in ("openspiel:goofspiel", "openspiel:phantom_ttt"):
        model = trained(game, SEEDS[0], "--minutes", 2)
        print(f"  {game}: {lead_over(random_player(model.game), model.game, model.player())} over random", flush=True)
        for name, judged in (("untrained", model.untrained()), ("trained", model)):
            found = exploit(model.game, judged.player(), SEEDS[0], minutes=1, model=judged)
            print(f"    {name}: the exploiter gains {found.gain:.3f}, at least {found.interval[0]:.3f}", flush=True)


if __name__ == "__main__":
    run_parts([kuhn, leduc, liars_dice, bids, exploiter, oh_hell, larger])
