import numpy as np
import pytest

from envs.batches import play_moves
from envs.registry import make_game
from rl.judge.match import play_match
from rl.judge.match_figures import summary_of
from rl.judge.openings import make_openings
from rl.players.player import BatchPlayer, Player, Resigned, random_player
from rl.players.search_player import network_player
from rl.settings.games import JudgeSettings, SearchSettings
from tests.plain_games import TakeAway
from tests.toys import Encore, arbitrary

TICTACTOE, CONNECT4 = make_game("tictactoe"), make_game("connect4")


def first_legal(game):
    return BatchPlayer(lambda states, random: game.legal(states).argmax(axis=1))


def last_legal(game):
    return BatchPlayer(lambda states, random: game.num_actions - 1 - game.legal(states)[:, ::-1].argmax(axis=1))


def test_sides_alternate_and_results_are_the_players():
    match = play_match(TICTACTOE, [first_legal(TICTACTOE), last_legal(TICTACTOE)], 5, np.random.default_rng(0))
    assert (match.moves[:2] + 1).tolist() == [[1, 9, 2, 8, 3], [9, 1, 8, 2, 7]]
    assert summary_of(match) == {
        "wins": 3,
        "draws": 0,
        "losses": 2,
        "first": {"wins": 3, "draws": 0, "losses": 0},
        "second": {"wins": 0, "draws": 0, "losses": 2},
        "distinct_games": 2,
    }


def test_each_player_has_its_own_result_and_seat():
    match = play_match(TICTACTOE, [first_legal(TICTACTOE), last_legal(TICTACTOE)], 2, np.random.default_rng(0))
    assert match.seats.tolist() == [[0, 1], [1, 0]]
    assert match.results.tolist() == [[1, -1], [-1, 1]]  # whoever begins fills a row first
    assert summary_of(match, 1)["first"] == {"wins": 1, "draws": 0, "losses": 0}


@pytest.mark.parametrize("quitter", [0, 1])
def test_the_player_that_resigns_is_the_one_that_loses(quitter):
    class Quitter(Player):
        follows_games = True

        def reply(self, state, moves, random):
            raise Resigned

    players = [first_legal(TICTACTOE)]
    players.insert(quitter, Quitter())
    match = play_match(TICTACTOE, players, 2, np.random.default_rng(0))
    assert (match.points(quitter), match.points(1 - quitter), match.resigned) == (0, 2, [0, 1])


def test_a_player_keeps_the_move_through_an_extra_turn():
    def take(stones):
        return BatchPlayer(lambda states, random: np.full(len(states), stones - 1))

    match = play_match(Encore(), [take(2), take(1)], 1, np.random.default_rng(0))
    assert match.moves.tolist() == [[1] * 7]
    assert match.results[:, 0].tolist() == [-1]


def test_each_opening_is_played_from_both_sides_and_the_games_differ():
    random = np.random.default_rng(0)
    openings = make_openings(CONNECT4, 100, random)
    match = play_match(CONNECT4, [first_legal(CONNECT4), first_legal(CONNECT4)], 200, random, openings=openings)
    given = openings >= 0
    assert (match.moves[::2, : given.shape[1]][given] == openings[given]).all()
    assert (match.moves[::2] == match.moves[1::2]).all()
    assert (match.results[::2, 0] == -match.results[1::2, 0]).all()
    assert summary_of(match)["distinct_games"] > 180


def test_a_move_asks_each_player_once_for_all_its_games():
    batches = []

    def counting(states, random):
        batches.append(len(states))
        return random_player(CONNECT4)(states, random)

    match = play_match(CONNECT4, [BatchPlayer(counting), random_player(CONNECT4)], 200, np.random.default_rng(0))
    assert batches[:6] == [100] * 6
    assert len(batches) <= match.moves.shape[1]


def test_games_share_nothing():
    def play(openings):
        player = network_player(CONNECT4, arbitrary(CONNECT4), SearchSettings(), JudgeSettings(), 12)
        match = play_match(CONNECT4, [player, player], 2 * len(openings), np.random.default_rng(0), openings=openings)
        return [moves[moves >= 0].tolist() for moves in match.moves]

    openings = make_openings(CONNECT4, 4, np.random.default_rng(0))
    assert play(openings)[-2:] == play(openings[-1:])


@pytest.mark.parametrize(
    ("name", "count", "longest"), [("connect4", 49, 2), ("connect4", 100, 3), ("mnk:9,8,4", 500, 2)]
)
def test_openings_are_short_and_lead_to_different_unfinished_positions(name, count, longest):
    game = make_game(name)
    openings = make_openings(game, count, np.random.default_rng(0))
    states = play_moves(game, openings)
    assert openings.shape == (count, longest)
    assert len(set(game.keys(states).tolist())) == count
    assert not game.is_over(states).any()


def test_openings_follow_the_seed():
    first, again, other = (make_openings(CONNECT4, 10, np.random.default_rng(seed)) for seed in (0, 0, 1))
    assert (first == again).all()
    assert (first != other).any()


def test_no_opening_leaves_a_win_in_one():
    states = play_moves(TICTACTOE, make_openings(TICTACTOE, 10_000, np.random.default_rng(0)))
    rows, actions = np.nonzero(TICTACTOE.legal(states))
    assert 72 + 252 < len(states) <= 72 + 252 + 756
    assert not TICTACTOE.is_over(TICTACTOE.step(states[rows], np.ascontiguousarray(actions))).any()


def test_a_game_too_short_for_openings_is_played_from_the_start():
    game, random = TakeAway(3), np.random.default_rng(0)
    match = play_match(game, [last_legal(game), last_legal(game)], 4, random, openings=make_openings(game, 2, random))
    assert match.results[:, 0].tolist() == [1, -1, 1, -1]
