import numpy as np
import pytest

from envs.game import ONGOING, replay
from envs.registry import make_game
from rl.exact import enumerate_positions
from rl.judge.exhaustive import Examiner
from rl.judge.match import play_match
from tests.plain_games import TakeAway, plain_minimax

GAME = make_game("tictactoe")


@pytest.fixture(scope="module")
def examiner():
    return Examiner(enumerate_positions(GAME))


def reached_by(examiner, moves):
    """The places of the positions in which the player can be asked to move, by a plain walk."""
    seen = set()

    def walk(state, side):
        if GAME.outcome(state)[0] != ONGOING or (side, place := int(examiner.places(state)[0])) in seen:
            return
        seen.add((side, place))
        for action in [moves[place]] if GAME.to_play(state)[0] == side else np.flatnonzero(GAME.legal(state)):
            walk(GAME.step(state, np.array([action])), side)

    for side in (0, 1):
        walk(GAME.initial(1), side)
    return {place for side, place in seen if GAME.to_play(examiner.states[place : place + 1])[0] == side}


def with_a_mistake(examiner, place, move):
    moves = examiner.optimal.argmax(axis=1)
    moves[place] = move
    return moves


def test_the_known_counts(examiner):
    legal = GAME.legal(examiner.states)
    assert len(examiner.states) == 4520
    assert (legal != examiner.optimal).any(axis=1).sum() == 3191
    assert (examiner.optimal.sum(axis=1) / legal.sum(axis=1)).mean() == pytest.approx(0.5797, abs=5e-5)


def test_a_perfect_player_is_unbeatable(examiner):
    moves = examiner.optimal.argmax(axis=1)
    assert examiner.optimal_share(moves) == 1
    assert examiner.find_defeat(moves) is None


def test_one_losing_move_is_caught_wherever_it_can_be_reached_and_only_there(examiner):
    reachable = reached_by(examiner, examiner.optimal.argmax(axis=1))
    children = examiner.table.children[examiner.rows]
    loses = (children >= 0) & (examiner.table.values[children] == 1) & (examiner.values >= 0)[:, None]
    places = np.flatnonzero(loses.any(axis=1)).tolist()
    assert len(reachable.intersection(places)) > 100
    for place in reachable.intersection(places) | set(places[::20]):
        moves = with_a_mistake(examiner, place, loses[place].argmax())
        defeat = examiner.find_defeat(moves)
        assert examiner.optimal_share(moves) == 4519 / 4520
        assert (defeat is not None) == (place in reachable)
        if defeat is not None:
            line = np.concatenate([replay(GAME, defeat.moves[:n]) for n in range(len(defeat.moves))])
            own = slice(defeat.side, None, 2)
            assert moves[examiner.places(line[own])].tolist() == defeat.moves[own]
            assert GAME.outcome(replay(GAME, defeat.moves))[0] == (-1, 1)[defeat.side]


def test_a_hole_that_minimax_never_finds_is_caught(examiner):
    # 1 2 is already lost for O, so minimax never goes there. After 1 2 4 7, X at 3 lets O win.
    place = examiner.places(replay(GAME, [0, 1, 3, 6]))[0]
    moves = with_a_mistake(examiner, place, 2)
    assert plain_minimax(GAME)(replay(GAME, [0, 1, 3, 6, 2]))[0] == 1

    def minimax(states, random):
        return (examiner.optimal_moves(states) * (1 + random.random((len(states), 9)))).argmax(axis=1)

    assert play_match(GAME, examiner.as_player(moves), minimax, 2000, np.random.default_rng(0)).results.min() == 0
    assert examiner.find_defeat(moves).moves[:5] == [0, 1, 3, 6, 2]


def test_losing_a_lost_game_is_no_defeat_but_missing_a_won_one_is():
    examiner = Examiner(enumerate_positions(TakeAway(9)))
    moves = examiner.optimal.argmax(axis=1)
    assert moves[0] == 0  # it leaves a multiple of four
    assert examiner.find_defeat(moves) is None
    defeat = examiner.find_defeat(with_a_mistake(examiner, 0, 1))
    assert (defeat.side, defeat.result) == (0, -1)
