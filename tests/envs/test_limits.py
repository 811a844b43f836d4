import json
import random

import gymnasium
import numpy as np
import pytest

from envs.errors import UserError
from envs.game import for_mover, replay
from envs.gym import GameEnv
from envs.limits import limit_reached
from envs.registry import make_game
from envs.vector_modes import make_vector_env
from rl import api
from rl.exact.alphabeta import AlphaBetaSolver
from rl.exact.best_reply import standing
from rl.exact.choice import exact_solver
from rl.exact.expected_table import NotConverged
from rl.judge.match import play_match
from rl.judge.match_figures import summary_of
from rl.judge.proof import examiner_for
from rl.learn.selfplay import SelfPlay
from rl.players.fixed_opponents import minimax_player
from rl.players.player import BatchPlayer
from rl.search.searcher import RootRule, Searcher
from rl.settings.games import SearchSettings, SelfPlaySettings
from tests.graph_games import Graph, true_value
from tests.own_games import batched, variant

pytestmark = pytest.mark.filterwarnings("ignore::envs.errors.RulesWarning")


@pytest.fixture(autouse=True)
def few_checks(monkeypatch):
    monkeypatch.setattr("envs.adapters.checks.random_games.MOVES_PLAYED", 60)
    monkeypatch.setattr("envs.adapters.checks.random_games.MOST_GAMES", 5)


class Stones:
    """Take one or two. Whoever takes the last wins, so the first player does unless they are a multiple of three."""

    num_actions = 2

    def __init__(self, stones=2500):
        self.stones = stones

    def initial(self):
        return (self.stones, 0)

    def to_play(self, state):
        return state[1]

    def legal(self, state):
        return [0, 1][: state[0]]

    def step(self, state, move):
        return (state[0] - move - 1, 1 - state[1])

    def outcome(self, state):
        return None if state[0] else 2 * state[1] - 1

    def observe(self, state):
        return [state[0]]


class Dawdle:
    """Each may wait. Player 0 may also win."""

    num_actions = 2

    def initial(self):
        return (0, 0)

    def to_play(self, state):
        return state[0]

    def legal(self, state):
        return [0] if state[0] else [0, 1]

    def step(self, state, move):
        return (1 - state[0], move)

    def outcome(self, state):
        return 1 if state[1] else None

    def observe(self, state):
        return state


class Treadmill(Dawdle):
    """Nothing ends it."""

    def legal(self, state):
        return [0]


class Lottery:
    """A roll wins once in `rarely` and loses twice as often, so with no limit the value is -1/3."""

    all_moves = ["roll"]

    def __init__(self, rarely):
        self.odds = [(0, 1 - 3 / rarely), (1, 1 / rarely), (2, 2 / rarely)]

    def initial(self):
        return "hand"

    def to_play(self, state):
        return 0

    def legal(self, state):
        return ["roll"]

    def chances(self, state):
        return self.odds if state == "air" else None

    def step(self, state, move):
        return "air" if state == "hand" else ("hand", "won", "lost")[move]

    def outcome(self, state):
        return {"won": 1, "lost": -1}.get(state)

    def observe(self, state):
        return [state == "hand"]


def always(action):
    return BatchPlayer(lambda states, random: np.full(len(states), action))


def steady(value):
    return lambda states, legal=None: (np.zeros((len(states), 2), np.float32), np.full(len(states), value, np.float32))


def is_long(seed):
    return seed % 6 == 0


def random_graph(seed):
    draw = random.Random(seed)
    corridor = 1100 if is_long(seed) else draw.randrange(3)
    limit = draw.choice([None, None, corridor + draw.randint(1, 7), max(corridor - 1, 1)])
    dice, scores, cycles = (draw.random() < share for share in (0.4, 0.3, 0.7))
    return Graph(seed, draw.choice((1, 2, 2, 2)), dice, scores, cycles, corridor, limit)


@pytest.mark.parametrize("seed", range(72))
@pytest.mark.slow
def test_a_random_game_of_any_kind_is_solved_to_its_true_value(seed):
    rules = random_graph(seed)
    game = make_game(rules)
    start = game.initial(1)
    solvers = [exact_solver(game)]
    if game.facts.classic:
        solvers.append(AlphaBetaSolver(game))
    for solver in solvers:
        value = game.scale.in_units(for_mover(game, start, solver.values(start)))
        assert value[0] == pytest.approx(true_value(rules), abs=1e-7)


@pytest.mark.parametrize(("stones", "value"), [(2500, 1), (2499, -1)])
@pytest.mark.slow
def test_a_long_game_is_solved_and_played_to_its_end(stones, value):
    game = make_game(Stones(stones))
    assert exact_solver(game).values(game.initial(1)).tolist() == [value]
    match = play_match(game, [always(0), always(0)], 2, np.random.default_rng(0))
    assert (match.moves.shape[1], match.unfinished) == (stones, [])


def test_a_long_game_that_is_not_surveyed_gets_room_too():
    assert make_game(Stones(), "large").max_moves >= 2500


@pytest.mark.slow
def test_a_quicker_win_scores_more_however_far_it_is():
    game = make_game(Stones())
    # Of 3n + 1 stones the winner takes one, and then each pair of moves takes three.
    states = np.concatenate([replay(game, [1] * 3 * pairs) for pairs in (0, 1, 400, 416)])
    scores = exact_solver(game).scores(states).tolist()
    assert scores == [1000 / 1667, 1000 / 1663, 1001 - 67, 1001 - 3]


def test_a_rare_ending_converges():
    game = make_game(Lottery(10**6))
    assert exact_solver(game).values(game.initial(1))[0] == pytest.approx(-1 / 3, abs=1e-7)


def test_a_value_that_does_not_converge_is_refused_with_its_bounds(monkeypatch):
    monkeypatch.setattr("rl.exact.value_iteration._MOST_LONG_ROUNDS", 0)
    game = make_game(Lottery(10**13))
    solver = exact_solver(game)
    with pytest.raises(NotConverged, match=r"between -0\.9\d+ and 0\.9\d+"):
        solver.values(game.initial(1))
    assert not solver.within_reach


def test_a_limit_on_nodes_does_not_hide_the_bounds_of_a_value_that_does_not_converge(monkeypatch):
    monkeypatch.setattr("rl.exact.value_iteration._MOST_LONG_ROUNDS", 0)
    with pytest.raises(UserError, match=r"do not converge.*between -0\.9\d+ and 0\.9\d+") as refusal:
        api.solve(Lottery(10**13), max_nodes=10**6)
    assert "nodes" not in str(refusal.value)


def test_a_player_with_dice_is_judged_under_max_moves():
    game = make_game(variant(Lottery, max_moves=4)(10))
    found = standing(exact_solver(game).whole_game(), lambda states: np.zeros(len(states), np.int64))
    assert found.values[0] == pytest.approx(-0.1 - 0.7 * 0.1)


def test_a_player_that_never_takes_its_win_is_beaten():
    game = make_game(Dawdle)
    examiner = examiner_for(exact_solver(game).table)
    waiting = np.array([0, 0])
    winning = np.array([1, 0])
    defeat = examiner.find_defeat(waiting)
    assert (defeat.moves, defeat.result, defeat.endless) == ([0, 0], 0, True)
    assert examiner.optimal_share(waiting) == 0.5
    assert examiner.find_defeat(winning) is None


def test_minimax_does_not_put_off_its_win():
    game = make_game(Dawdle)
    moves = minimax_player(exact_solver(game))(game.initial(20), np.random.default_rng(0))
    assert set(moves.tolist()) == {1}


def test_a_match_tells_the_two_limits_apart():
    def summary(rules):
        return summary_of(play_match(make_game(rules), [always(0), always(0)], 2, np.random.default_rng(0)))

    unlimited = summary(Treadmill)
    limited = summary(variant(Treadmill, max_moves=6))
    assert (unlimited["draws"], unlimited["unfinished"], "out_of_moves" in unlimited) == (0, 2, False)
    assert (limited["draws"], limited["out_of_moves"], "unfinished" in limited) == (2, 2, False)


@pytest.mark.parametrize("form", [lambda rules: rules, batched])
def test_a_win_on_the_last_move_is_no_ending_by_the_limit(form):
    game = make_game(form(variant(Dawdle, max_moves=3)))
    assert limit_reached(game, replay(game, [0, 0, 1]), 3) is None
    assert limit_reached(game, replay(game, [0, 0, 0]), 3) == "max_moves"


def test_a_game_that_is_cut_off_is_learned_from_the_searchs_value():
    game = make_game(variant(Treadmill, num_players=1, to_play=lambda self, state: 0))
    game.max_moves = 8
    settings = SelfPlaySettings(simulations=4, moves=8, td_lambda=1, random_opening=0, stop_when_decided=False)
    samples, counts = SelfPlay(game, steady(0.25), SearchSettings(), settings, 1, np.random.default_rng(0)).play()
    assert samples["value"].tolist() == pytest.approx([0.25] * 8)
    assert (counts["games"], counts["unfinished"], counts["second"]) == (1, 1, 0)


def test_a_search_down_an_endless_line_proves_nothing():
    game = make_game(Treadmill)
    result = Searcher(game, steady(0), SearchSettings()).search(game.initial(1), RootRule(game.max_moves + 50))
    assert not result.proven[0]


def test_the_environment_truncates_at_the_safety_limit():
    env = GameEnv(Treadmill)
    env.reset(seed=0)
    steps = [env.step(0) for _ in range(1000)]
    assert [truncated for *_, truncated, _ in steps] == [False] * 999 + [True]
    assert steps[-1][1:3] == (0, False)
    assert "outcome" not in steps[-1][4]


@pytest.mark.parametrize("mode", gymnasium.vector.AutoresetMode)
def test_the_vector_environment_truncates_in_every_mode(mode):
    game = make_game(Treadmill)
    game.max_moves = 3
    env = make_vector_env(game, 1, autoreset_mode=mode)
    steps = [env.step([0]) for _ in range(4)]
    assert [bool(step[3][0]) for step in steps] == [False, False, True, mode.name == "DISABLED"]
    assert not any(step[1][0] or step[2][0] for step in steps)
    assert not game.is_over(env.states)[0]


@pytest.mark.slow
def test_reports_say_that_games_are_unfinished(command, monkeypatch, tmp_path):
    monkeypatch.setattr("envs.adapters.measure.safety_limit.LEAST_LIMIT", 30)
    (tmp_path / "mill.py").write_text("from tests.envs.test_limits import Treadmill\n", encoding="utf-8")
    game = "--game", "mill.py:Treadmill"
    tiny = "--set", "iterations=1", "--set", "selfplay.games=4", "--set", "judge.every=0", "--threads", 1
    assert command("rl.train", *game, *tiny, "--run-dir", "run").returncode == 0
    judged = "rl.eval", "run", *game, "--games", 2, "--sims", 0
    assert json.loads(command(*judged, "--json").stdout)["network"]["unfinished"] == 2
    assert "Unfinished games, stopped at Nought's safety limit of 30 moves" in command(*judged, "--balance").stdout
