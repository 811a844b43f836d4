import numpy as np
import pytest

from envs.errors import UserError
from envs.game import replay
from envs.registry import make_game
from rl.exact.choice import exact_solver
from rl.judge.match import play_match
from rl.judge.match_figures import summary_of
from rl.players.fixed_opponents import greedy_player, make_opponent
from rl.players.player import random_player
from tests.plain_games import TakeAway

TICTACTOE, CONNECT4 = make_game("tictactoe"), make_game("connect4")


class Lottery:
    """The first player draws a ticket. The second wins by saying whether its number, from 0, is odd."""

    num_actions = 4000

    def initial(self):
        return ()

    def to_play(self, state):
        return len(state) % 2

    def legal(self, state):
        return [0, 1] if state else range(4000)

    def step(self, state, action):
        return (*state, action % 2)

    def outcome(self, state):
        return None if len(state) < 2 else -1 if state[0] == state[1] else 1

    def observe(self, state):
        return [len(state), sum(state)]


def choices(game, player, moves, times=100):
    """What it plays, from 1, after `moves`."""
    states = replay(game, [int(move) - 1 for move in moves]).repeat(times, axis=0)
    return set((player(states, np.random.default_rng(0)) + 1).tolist())


def opponent(game, spec):
    return make_opponent(spec, exact_solver(game, use_book=False))


def test_minimax_chooses_among_all_its_optimal_moves_and_no_others():
    minimax = opponent(TICTACTOE, "minimax").player
    assert choices(TICTACTOE, minimax, "") == set(range(1, 10))
    assert choices(TICTACTOE, minimax, "5") == {1, 3, 7, 9}
    assert choices(TICTACTOE, minimax, "1") == {5}


def test_depth_limited_minimax_sees_as_far_as_its_depth():
    assert choices(CONNECT4, opponent(CONNECT4, "minimax:1").player, "11223") == set(range(1, 8))
    assert choices(CONNECT4, opponent(CONNECT4, "minimax:2").player, "11223") == {4}
    assert choices(CONNECT4, opponent(CONNECT4, "minimax:3").player, "3344") == {2, 5}


def test_rollouts_block_and_win():
    mcts = opponent(CONNECT4, "mcts:200").player
    assert choices(CONNECT4, mcts, "11223", times=10) == {4}
    assert choices(CONNECT4, mcts, "112233", times=10) == {4}


@pytest.mark.slow
def test_rollouts_play_a_game_with_thousands_of_first_moves():
    game = make_game(Lottery)
    assert choices(game, opponent(game, "mcts:10").player, "", times=2) <= set(range(1, 4001))
    assert choices(game, opponent(game, "mcts:10").player, "2", times=2) == {2}


@pytest.mark.slow
def test_more_rollouts_are_stronger_on_both_sides():
    strong, weak = (opponent(CONNECT4, f"mcts:{count}").player for count in (60, 8))
    summary = summary_of(play_match(CONNECT4, [strong, weak], 20, np.random.default_rng(0)))
    assert min(summary["first"]["wins"], summary["second"]["wins"]) >= 7
    assert summary["distinct_games"] == 20


def test_the_greedy_player_takes_a_win_with_or_without_a_look_ahead():
    assert choices(CONNECT4, greedy_player(CONNECT4), "11223") == {4}
    game = TakeAway(5)
    assert choices(game, greedy_player(game), "") == choices(game, random_player(game), "") == {1, 2, 3}
    assert choices(game, greedy_player(game), "3") == {2}


@pytest.mark.parametrize("spec", ["minimax:9", "mcts:100000", "random"])
def test_only_full_minimax_is_called_exact(spec):
    approximate = opponent(TICTACTOE, spec)
    assert not approximate.exact
    assert "exact" not in approximate.description.replace("not exact", "")


@pytest.mark.parametrize("name", ["mnk:15,15,5", "connect4:8,7", "connect4"])
def test_minimax_out_of_reach_offers_the_others(name):
    with pytest.raises(UserError, match=r"minimax:DEPTH.*mcts:SIMS"):
        opponent(make_game(name), "minimax")
