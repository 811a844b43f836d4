import itertools
import json

import numpy as np
import pytest

from envs.game import replay
from envs.registry import make_game
from rl import api
from rl.judge.match import play_match
from rl.judge.match_figures import summary_of
from rl.players.adjustable_player import AdjustablePlayer
from rl.players.fixed_opponents import greedy_player
from rl.players.levels import moves_at
from rl.players.search_player import network_player
from rl.players.strength import Strength, strength_of
from rl.players.timed_search import TimedSearch
from rl.runs.model import load_model
from rl.search.root import empty_result
from rl.settings.games import JudgeSettings, SearchSettings
from tests.toys import uniform

CONNECT4 = make_game("connect4")


def shares(level, values, proven=False):
    """How often each move is played, where all look alike to the network. A fifth column is padding."""
    result = empty_result(10_000, len(values) + 1, 0)
    result.actions[:, :-1], result.prior[:, :-1], result.visits[:, :-1] = range(len(values)), 1 / len(values), 10
    result.q[:, :-1] = result.preference[:, :-1] = values
    result.value[:], result.proven[:] = max(values), proven
    return np.bincount(moves_at(level, result, np.arange(10_000) / 10_000), minlength=len(values)) / 10_000


def test_larger_mistakes_are_rarer_and_higher_levels_make_fewer():
    table = np.array([shares(level, [0, -0.2, -0.6, -1]) for level in (1, 2, 3, 4)])
    assert (np.diff(table, axis=1) < 0).all()
    assert (np.diff(table[:, 1:], axis=0) < 0).all()
    assert table.min() > 0


@pytest.mark.parametrize(("level", "proven"), [(5, False), (None, False), (1, True)])
def test_the_best_level_and_a_proof_leave_no_choice(level, proven):
    assert shares(level, [0.5, 1, 0.99, -1], proven).tolist() == [0, 1, 0, 0]


def test_a_beginner_beats_level_1_in_a_quarter_of_games_and_never_level_5(tictactoe_run):
    model, wins = load_model(tictactoe_run), []
    for level, games in ((1, 2000), (5, 100)):
        player = AdjustablePlayer(model.player(0), strength_of(200, None, None, level))
        match = play_match(model.game, [greedy_player(model.game), player], games, np.random.default_rng(0))
        wins.append(summary_of(match)["wins"] / games)
    assert wins[0] > 0.25
    assert wins[1] == 0


def test_a_level_varies_and_a_seed_repeats_it(tictactoe_run):
    players = (api.load_player(tictactoe_run, level=1, seed=seed) for seed in (1, 1, 2))
    first, again, other = ([player.move([4]) for _ in range(20)] for player in players)
    assert first == again != other


def test_a_level_is_the_search_row_and_nothing_is_proven_of_it(command, tictactoe_run):
    report = json.loads(command("rl.eval", tictactoe_run, "--level", 1, "--vs", "level:4", "--json").stdout)
    assert (report["level"], report["opponent"], report["network"]["unbeatable"]) == (1, "level:4", True)
    assert report["search"]["losses"] > report["search"]["wins"]
    assert "unbeatable" not in report["search"]


@pytest.fixture
def player(monkeypatch):
    """Its clock is a count of the positions that the network has seen, at a millisecond each."""
    seen, evaluate = itertools.count(), uniform(CONNECT4)

    def counting(states, legal):
        counting.now = [next(seen) for _ in states][-1] / 1000
        return evaluate(states)

    counting.now = 0
    monkeypatch.setattr("rl.players.timed_search.perf_counter", lambda: counting.now)
    return network_player(CONNECT4, counting, SearchSettings(algorithm="gumbel", reuse_tree=False), JudgeSettings(), 0)


def test_the_clock_fills_its_time_and_is_not_late(player):
    clock, network = TimedSearch(player), player.searcher.cache.evaluate
    for moves in ([], [3], [3, 3], [3, 3, 2], [0, 6]):
        start = network.now
        clock.search(replay(CONNECT4, moves), 1.0)
        assert 0.9 < network.now - start < 1.05


def test_the_clock_keeps_its_tree_within_a_game_and_not_between_games(player):
    timed, random = AdjustablePlayer(player, Strength(None, 1.0)), np.random.default_rng(0)
    move = timed.reply(CONNECT4.initial(1), [], random)
    result, _ = timed.clock.search(replay(CONNECT4, [move]), 0.1)
    assert result.visits.sum() > result.simulations
    used = timed.clock.searcher.nbytes
    timed.strength = Strength(None, 0.1)
    timed.reply(CONNECT4.initial(1), [], random)
    assert timed.clock.searcher.nbytes < used / 2


def test_the_clock_stops_at_its_memory_its_simulations_or_a_proof(player):
    clock = TimedSearch(player)
    clock.most_bytes = 200_000
    for moves in ([], [3], [3, 3]):
        clock.search(replay(CONNECT4, moves), 10**6)
        assert 150_000 < clock.searcher.nbytes < 250_000
    assert clock.search(CONNECT4.initial(1), 10**6, simulations=37)[0].simulations == 37
    assert clock.search(replay(CONNECT4, [0, 1, 0, 1, 0, 1]), 10**6)[0].moves[0] == 0
