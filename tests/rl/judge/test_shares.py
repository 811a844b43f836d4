"""Matches for several seats: their shares, their dice and cards, and what a designer is told of them."""

import numpy as np
import pytest

from envs.facts import Scale
from envs.notation import notation_for
from envs.registry import make_game
from rl.judge.early_leader import leader_lost
from rl.judge.match import Match, against, play_match
from rl.judge.match_figures import rating_if_opposed, shares
from rl.judge.move_habits import move_habits
from rl.judge.seats_control import SeatsControl
from rl.judge.shares import fair_share, is_cooperative, standing, win_shares
from rl.judge.skill import losses_avoided
from rl.players.player import BatchPlayer, random_player
from tests.tables import Draws, Lottery, Rope


def always(action):
    return BatchPlayer(lambda states, random: np.full(len(states), action))


STAY = always(0)
QUIT = always(1)


@pytest.fixture(scope="module")
def lottery():
    return make_game(Lottery())


def play(game, player, others, games, **options):
    return play_match(game, against(game, player, others), games, np.random.default_rng(0), **options)


def ended(results, score_range=None):
    """A match in which the players kept their seats."""
    results = np.array(results)
    seats = np.tile(np.arange(results.shape[1]), (len(results), 1))
    return Match(Scale(score_range, several=True), seats, results, np.zeros((len(results), 1), np.int16))


def test_partners_split_a_win_and_a_draw_is_nobodys():
    match = ended([[1, -1, 1, -1], [0, 0, 0, 0], [-1, -1, -1, 1]])
    assert win_shares(match).tolist() == [[0.5, 0, 0.5, 0], [0, 0, 0, 0], [0, 0, 0, 1]]
    assert fair_share(match) == pytest.approx(2 / 3 / 4)


def test_the_highest_score_wins_however_low_it_is():
    match = ended([[-0.9, -0.8, -1], [0.5, 0.5, 0.4], [0.2, 0.2, 0.2]], score_range=(0, 10))
    assert win_shares(match).tolist() == [[0, 1, 0], [0.5, 0.5, 0], [0, 0, 0]]


def test_elo_is_only_for_two_opposed_players():
    assert "elo" in rating_if_opposed(ended([[1, -1], [-1, 1]]), 2, 1)
    assert rating_if_opposed(ended([[1, 1], [-1, -1]]), 2, 1) == {}
    assert rating_if_opposed(ended([[1, -1, 0], [-1, 1, 0]]), 3, 1) == {}


def test_equal_players_get_exactly_the_fair_share_because_each_seat_has_the_same_dice(lottery):
    figures = shares(play(lottery, STAY, STAY, 300), 3, np.inf)
    assert figures["share"] == pytest.approx(1 / 3)
    low, high = figures["interval"]
    assert high - low < 0.04  # 300 independent games would give 0.107
    assert figures["seats"][0]["share"] != pytest.approx(1 / 3)


def test_the_interval_of_a_share_covers_the_truth(lottery):
    """Against 0, 1 or 2 random players who stay, it wins 1, 1/2 or 1/3."""
    truth = 1 / 4 + 1 / 2 / 2 + 1 / 4 / 3
    whole = play(lottery, STAY, random_player(lottery), 60 * 60)
    covered = 0
    for seats, results in zip(np.split(whole.seats, 60), np.split(whole.results, 60), strict=True):
        low, high = shares(Match(whole.scale, seats, results, whole.moves), 3, np.inf)["interval"]
        covered += low < truth < high
    assert covered >= 54


def test_a_seat_gets_the_same_card_whatever_was_drawn_before_it():
    game = make_game(Draws())
    one = play(game, always(0), always(0), 2000, rotate=False).moves
    two = play(game, always(1), always(1), 2000, rotate=False).moves
    assert (one[:, 1] == two[:, 1]).all()
    # It differs only where the first player has taken it with the extra draw.
    assert ((one[:, 2] == two[:, 3]) | (one[:, 2] == two[:, 2])).all()
    assert np.abs(np.bincount(two[:, 3]) - 100).max() < 35


def test_cards_are_drawn_by_their_probabilities():
    class Secret(Lottery):
        def view(self, state, player):
            return state[0]

    match = play(make_game(Secret(tickets=8)), STAY, STAY, 2000, rotate=False)
    assert win_shares(match).mean(axis=0) == pytest.approx([0.8, 0.1, 0.1], abs=0.03)


@pytest.mark.parametrize("rules", [Lottery, Rope])
def test_the_control_match_sees_learning_among_opponents_and_among_partners(rules):
    game = make_game(rules())
    control = SeatsControl(game, first_pairs=50, openings=0, has_dice=True)
    assert control.play(STAY, QUIT, seconds=60)[1]
    assert not control.play(STAY, STAY, seconds=60)[1]
    assert is_cooperative(play(game, STAY, QUIT, 30)) == (rules is Rope)


def test_only_a_seat_that_is_ahead_beyond_chance_stands_out(lottery):
    fair = play(lottery, STAY, STAY, 300, rotate=False)
    unfair = play(make_game(Lottery(tickets=8)), STAY, STAY, 300, rotate=False)
    assert [standing(fair, seat, 300) for seat in range(3)] == ["unclear"] * 3
    assert [standing(unfair, seat, 300) for seat in range(3)] == ["better", "worse", "worse"]
    assert standing(ended([[1, -1, -1]] * 300), 0, samples=1) == "unclear"


def test_a_move_is_listed_if_it_is_never_or_always_chosen(lottery):
    notation = notation_for(lottery)
    assert move_habits(notation, play(lottery, STAY, STAY, 30)) == {
        "never_chosen": [{"move": 2, "name": "quit", "offered": 90, "chosen": 0}],
        "always_chosen": [{"move": 1, "name": "stay", "offered": 90, "chosen": 90}],
    }
    for match in (play(lottery, STAY, QUIT, 30), play(lottery, STAY, STAY, 3)):
        assert move_habits(notation, match) == {"never_chosen": [], "always_chosen": []}


def test_a_game_with_no_clear_leader_does_not_count():
    match = ended([[1, -1, -1], [1, -1, -1], [1, -1, -1], [-1, -1, 1]])
    values = np.array([[0.5, -0.5, -0.5], [-0.5, 0.5, -0.5], [0, 0.01, 0], [0.3, np.nan, np.nan]])
    assert leader_lost(match, values).tolist() == [False, True]


def test_skill_is_the_share_of_a_random_players_losses_that_good_play_avoids(lottery):
    """A random player loses 2/3 of its games, and one that stays loses 5/12."""
    random = random_player(lottery)
    usual = play(lottery, random, random, 1500, rotate=False)
    low, high = losses_avoided(play(lottery, STAY, random, 1500), usual, 3)["interval"]
    assert 0.3 < low < 1 - (5 / 12) / (2 / 3) < high < 0.45
    low, high = losses_avoided(play(lottery, random, random, 1500), usual, 3)["interval"]
    assert low < 0 < high
