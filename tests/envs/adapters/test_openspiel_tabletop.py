import numpy as np
import pyspiel
import pytest

from envs.game import replay
from envs.random_play import random_plies
from envs.registry import make_game
from envs.walk import walk


@pytest.fixture(autouse=True)
def few_views_checked(monkeypatch):
    monkeypatch.setattr("envs.adapters.checks.views._SAMPLE", 100)


def last_plies(game, count):
    """For each of some random games: the state before its last move, and the one after."""
    for ply in random_plies(game, game.initial(count), np.random.default_rng(0)):
        for row in np.flatnonzero(game.is_over(ply.after)):
            yield ply.states[row : row + 1], ply.after[row : row + 1]


@pytest.mark.parametrize(
    ("name", "several", "hidden"),
    [
        ("leduc_poker", False, True),
        ("liars_dice", False, True),
        ("goofspiel(num_cards=4)", False, True),
        ("kuhn_poker(players=3)", True, True),
        ("matrix_pd", True, True),
        ("pig(players=3,winscore=10)", True, False),
    ],
)
def test_results_are_openspiels_returns(name, several, hidden):
    game = make_game(f"openspiel:{name}", "large")
    assert (game.facts.several, game.facts.hidden) == (several, hidden)
    for _, end in last_plies(game, 20):
        theirs = pyspiel.load_game_as_turn_based(name).new_initial_state()
        for move in end[0].line():
            theirs.apply_action(move)
        assert game.scale.in_units(game.results(end)[0], np.arange(game.num_players)) == pytest.approx(theirs.returns())


@pytest.mark.parametrize(("name", "views"), [("kuhn_poker", 12), ("leduc_poker", 936), ("matrix_rps", 2)])
def test_a_game_has_its_known_number_of_information_sets(name, views):
    game = make_game(f"openspiel:{name}", "large")
    states = walk(game, lambda positions, moves: False).states
    states = states[game.legal(states).any(axis=1)]
    assert len(set(game.view_keys(states, game.to_play(states)).tolist())) == views
    assert len(np.unique(game.observe(states), axis=0)) == views


def test_a_bid_made_at_the_same_time_is_seen_only_by_the_bidder():
    game = make_game("openspiel:goofspiel(num_cards=3)")
    low, high = (replay(game, [0, bid]) for bid in (0, 2))
    assert np.array_equal(game.observe(low), game.observe(high))
    assert game.render_as(low[0], 1) == game.render_as(high[0], 1)
    assert game.render_as(low[0], 0) != game.render_as(high[0], 0)


@pytest.mark.parametrize("players", [3, 4])
def test_in_quoridor_seats_move_in_order_and_the_one_who_arrives_wins(players):
    game = make_game(f"openspiel:quoridor(players={players},board_size=5)")
    winners = set()
    for before, end in last_plies(game, 30):
        mover = game.to_play(before)[0]
        results = game.results(end)[0]
        assert mover == len(before[0].line()) % players
        assert not results.any() or results[mover] == 1
        winners |= set(np.flatnonzero(results == 1))
    assert len(winners) == players


def test_in_quoridor_a_pawn_that_is_shut_in_passes_and_stays():
    game = make_game("openspiel:quoridor(players=4,board_size=3)")
    passes = 0
    for ply in random_plies(game, game.initial(300), np.random.default_rng(0)):
        for before, after in zip(ply.states, ply.after, strict=True):
            if str(before.state) == str(after.state):
                passes += 1
                pawn = np.reshape(before.state.observation_tensor(), (9, 25))[before.state.current_player()]
                assert before.state.legal_actions() == np.flatnonzero(pawn).tolist()  # how OpenSpiel offers a pass
    assert passes


def test_in_quoridor_for_three_the_network_sees_the_walls():
    game = make_game("openspiel:quoridor(players=3,board_size=5)")
    assert np.flatnonzero(game.observe(replay(game, [9]))[0, 3]).tolist() == [9, 10, 11]
