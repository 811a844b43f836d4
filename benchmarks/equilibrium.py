"""The solver and the judge of hidden games, beside OpenSpiel's: python -m benchmarks.equilibrium [PART ...].

All parts take about six minutes. It needs the `games` extra.
"""

import tempfile
import time

import numpy as np
import pyspiel

from benchmarks.harness import measure, run_parts
from envs.game import replay
from envs.registry import make_game
from rl import api
from rl.exact.hidden.cfr import CFRPlus
from rl.judge.exploitability import exploitability_judge
from rl.players.player import Player

KNOWN = {
    # The views with a decision, the first player's value, and the exploitability of uniform play.
    "kuhn_poker": (12, -1 / 18, 0.458333),
    "leduc_poker": (936, -0.0856, 2.373611),
    "liars_dice(dice_sides=4)": (1_024, 0.0625, 0.655060),
    "liars_dice": (24_576, None, 0.780744),
    "kuhn_poker(players=3)": (48, None, 0.6875),
}
AIM = 0.001
PEER_PATIENCE = 20
"""The peer is stopped once it has had this many times our time, and at least a minute."""


class Uniform(Player):
    mixed = True

    def __init__(self, game):
        self.game = game

    def probabilities(self, states, num_actions):
        legal = self.game.legal(states)
        return legal / legal.sum(axis=1, keepdims=True)


def judge_of(game):
    return exploitability_judge(game, game.facts)


def values():
    """Views, values and the exploitability of uniform play, with the known figure in brackets"""
    for name, (views, value, uniform) in KNOWN.items():
        game = make_game(f"openspiel:{name}")
        judge = judge_of(game)
        found = judge.gains_of(Uniform(game)).exploitability
        line = f"  {name}: {judge.known['decisions']:,} views ({views:,}), uniform {found:.6f} ({uniform:.6f})"
        if value is not None:
            solution = api.solve(f"openspiel:{name}")
            line += f", value {solution.value:+.6f} ({value:+.4f}) to within {solution.assurances['precision']:.1e}"
        print(line, flush=True)


def peers_exploitability(name, game, player):
    """OpenSpiel walks its own game, and the player is asked about a game that has each of its views."""
    peer = pyspiel.load_game(name)
    lines = {}
    waiting = [peer.new_initial_state()]
    while waiting:
        state = waiting.pop()
        if state.current_player() >= 0:
            lines.setdefault(state.information_state_string(), (state.history(), state.legal_actions()))
        waiting += map(state.child, state.legal_actions())
    states = np.concatenate([replay(game, history) for history, _ in lines.values()])
    answers = np.asarray(player.probabilities(states, game.num_actions), np.float64)
    table = {}
    for (view, (_, legal)), answer in zip(lines.items(), answers, strict=True):
        table[view] = [(action, answer[action] / answer.sum()) for action in legal]
    return pyspiel.nash_conv(peer, table) / peer.num_players()


def judge():
    """Exploitability by our judge and by OpenSpiel's, of uniform play and of ten seconds' training"""
    from rl.runs.model import load_model

    for name in KNOWN:
        with tempfile.TemporaryDirectory() as folder:
            measure("-m", "rl.train", "--game", f"openspiel:{name}", "--run-dir", f"{folder}/run", "--minutes", 1 / 6)
            model = load_model(f"{folder}/run")
        ours = judge_of(model.game)
        for kind, player in (("uniform", Uniform(model.game)), ("trained", model.player())):
            found = ours.gains_of(player).exploitability
            wanted = peers_exploitability(name, model.game, player)
            print(f"  {name}, {kind}: {found:.9f} and {wanted:.9f}, {abs(found - wanted):.0e} apart", flush=True)


def our_run(name):
    """The seconds for loading and listing the game, those in all, and the iterations. Our measurements are counted."""
    began = time.perf_counter()
    listed = judge_of(make_game(f"openspiel:{name}")).listed
    listing_seconds = time.perf_counter() - began
    cfr = CFRPlus(listed)
    while not cfr.iterations or listed.gains_of(cfr.average_policy()).exploitability > AIM:
        cfr.iterate(10)
    return listing_seconds, time.perf_counter() - began, cfr.iterations


def peers_run(name, most_seconds):
    """Its seconds, its iterations and its last exploitability. Measuring that, every ten iterations, is not counted."""
    began = time.perf_counter()
    game = pyspiel.load_game(name)
    solver = pyspiel.CFRPlusSolver(game)
    seconds = time.perf_counter() - began
    iterations = 0
    exploitability = np.inf
    while exploitability > AIM and seconds < most_seconds:
        began = time.perf_counter()
        for _ in range(10):
            solver.evaluate_and_update_policy()
        seconds += time.perf_counter() - began
        iterations += 10
        exploitability = pyspiel.exploitability(game, solver.average_policy())
    return seconds, iterations, exploitability


def speed():
    """Seconds to an exploitability of 0.001 on one core, once our kernels are loaded"""
    our_run("kuhn_poker")
    for name in ("leduc_poker", "liars_dice"):
        listing_seconds, ours, iterations = our_run(name)
        print(f"  {name}: ours {ours:.2f} s, of which listing {listing_seconds:.2f} s; {iterations} iterations")
        theirs, iterations, reached = peers_run(name, max(PEER_PATIENCE * ours, 60))
        if reached <= AIM:
            print(f"    OpenSpiel's CFR+ {theirs:.1f} s, {iterations} iterations: {theirs / ours:.0f} times as long")
        else:
            print(
                f"    OpenSpiel's CFR+ was stopped after {theirs:.1f} s and {iterations} iterations, at {reached:.4f}: "
                f"more than {theirs / ours:.0f} times as long"
            )


if __name__ == "__main__":
    run_parts([values, judge, speed])
