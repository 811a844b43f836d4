from functools import cache

import numpy as np
import pytest

from envs.errors import UserError
from envs.game import replay
from envs.registry import make_game
from examples.pig import Pig
from rl.exact.alphabeta import depth_limited_scores
from rl.exact.best_reply import standing
from rl.exact.choice import exact_solver
from rl.exact.expected_listing import Lister
from rl.exact.expected_solver import ExpectedSolver
from rl.exact.table import enumerate_positions
from tests.chance_games import RULES, game_of, plain_values


def with_no_limit(name):
    rules = type(RULES[name])
    if not hasattr(rules, "max_moves"):
        return game_of(name)
    return make_game(type(rules.__name__, (), {key: value for key, value in vars(rules).items() if key != "max_moves"}))


@cache
def table_of(name):
    return exact_solver(with_no_limit(name)).whole_game()


@pytest.mark.parametrize("name", ["pig", "race", "coins", "jugs", "box", "lottery"])
@pytest.mark.slow
def test_every_value_equals_a_plain_solvers(name):
    table = table_of(name)
    plain = plain_values(RULES[name])
    states = table.listing.states_at(np.arange(len(table.first_values)))
    assert len(states) == len(plain)
    expected = [plain[node.state] for node in states]
    assert table.game.scale.in_units(table.first_values) == pytest.approx(expected, abs=1e-8)
    assert table.precision < 1e-9
    best = np.nanmax(table.move_values(states[table.decisions]), axis=1)
    assert best == pytest.approx(table.values(states[table.decisions]), abs=1e-9)


@pytest.mark.parametrize("name", ["pig", "race", "coins", "jugs", "box", "lottery"])
@pytest.mark.slow
def test_a_players_result_equals_a_plain_solvers(name):
    table = table_of(name)
    rules = RULES[name]

    def policy(state):
        moves = rules.legal(state)
        if name == "box":
            move = moves[-1]
        elif name == "pig":
            move = moves[int(state[2] >= 4)]  # hold at 4
        else:
            move = moves[len(str(state)) % len(moves)]
        return rules.all_moves.index(move) if hasattr(rules, "all_moves") else move

    found = standing(table, lambda states: np.array([policy(node.state) for node in states]))
    sides = range(table.game.num_players)
    expected = [plain_values(rules, policy, side)[rules.initial()] * (1 - 2 * side) for side in sides]
    assert found.scores == pytest.approx(expected, abs=1e-8)
    assert found.given_away > 0


@pytest.mark.parametrize("name", RULES)
@pytest.mark.slow
def test_optimal_moves_give_nothing_away_even_where_a_game_can_go_in_circles(name):
    table = table_of(name)
    assert standing(table, lambda states: table.optimal_moves(states).argmax(axis=1)).given_away < 1e-9


def test_a_gamble_that_pays_only_near_a_limit_on_moves_is_worthless_without_one():
    game = with_no_limit("dare")
    assert exact_solver(game).move_values(game.initial(1))[0] == pytest.approx([0, -0.2], abs=1e-9)


def test_a_player_that_never_ends_the_game_gets_what_endless_play_is_worth():
    def always(action):
        return lambda states: np.full(len(states), action)

    filling = standing(table_of("jugs"), always(0))
    assert (filling.values, filling.solve_rate, filling.best_solve_rate) == ((-1,), 0, 1)
    assert standing(table_of("jugs"), always(6))[1:] == ((0,), (1,), 0, 0, 1)
    assert standing(table_of("dare"), always(0)).values == pytest.approx((0, 0), abs=1e-9)
    assert standing(table_of("pig"), always(1)).values == pytest.approx((-1, -1), abs=1e-9)


def test_listing_in_batches_and_one_by_one_agree():
    game = game_of("pig")
    in_batches = Lister(game, game.facts._replace(in_python=False, unlimited=True, counted=False))
    table = ExpectedSolver(game, in_batches, known_small=True).whole_game()
    state = replay(game, [0, 3])
    assert len(table.first_values) == len(table_of("pig").first_values)
    assert table.move_values(state) == pytest.approx(table_of("pig").move_values(state), abs=1e-9)


def test_a_budget_and_the_limit_on_size_both_give_up():
    game = game_of("pig")
    assert np.isnan(exact_solver(game).values(game.initial(1), 1000)).all()
    assert exact_solver(game).whole_game(most_decisions=100) is None


@pytest.mark.slow
def test_the_end_of_a_game_is_solved_without_its_beginning(monkeypatch):
    monkeypatch.setattr("envs.adapters.measure.survey.MOST_POSITIONS", 3000)
    game = make_game("examples/pig.py:Pig(goal=100)")
    state = game.state_of((99, 99, 0, 0, False))  # the mover wins with 5/6, or else the other has the same chance
    assert exact_solver(game).values(state, 10**5) == pytest.approx([2 * 6 / 7 - 1])


@pytest.mark.parametrize("name", ["pig", "coins", "jugs"])
def test_the_solvers_of_wins_and_losses_refuse_these_games(name):
    game = game_of(name)
    assert enumerate_positions(game) is None
    with pytest.raises(UserError, match="alpha-beta"):
        depth_limited_scores(game, game.initial(1), 2)


def test_a_fault_deep_in_the_rules_is_reported_with_the_way_to_it(monkeypatch):
    game = make_game(Pig(goal=6))
    step = Pig.step
    monkeypatch.setattr(Pig, "step", lambda self, s, move: 1 / 0 if s == (0, 0, 3, 0, True) else step(self, s, move))
    with pytest.raises(UserError, match='(?s)ZeroDivisionError.*after the moves "roll, 3, roll"'):
        exact_solver(game).whole_game()
