import numpy as np
import pytest

from envs.board import Grid
from envs.facts import Facts, Scale
from envs.notation import notation_for
from envs.notation.result_words import OpposedScores, OwnScores, Scores, SharedWins, Solitaire, Wins
from envs.notation.seats import seats_for
from envs.registry import make_game

SECOND_WINS = np.array([-1, 1])
DRAW = np.array([0, 0])


def on_a_grid(marks):
    return Facts(grid=Grid(1, 1, marks, np.zeros_like, ()))


@pytest.mark.parametrize(
    ("facts", "name", "title", "pictured"),
    [
        (Facts(), "O", "Player O", "O"),
        (Facts(chance=True), "player 2", "Player 2", "O"),
        (on_a_grid(".XO"), "O", "Player O", "O"),
        (on_a_grid(".wb"), "player 2", "Player 2", "Player 2"),
    ],
)
def test_players_are_letters_only_where_no_other_marks_contradict_it(facts, name, title, pictured):
    seats = seats_for(facts)
    assert (seats.names[1], seats.titles[1], seats.pictured[1]) == (name, title, pictured)


def test_discs_are_black_and_white_in_a_picture_and_letters_in_a_terminal():
    seats = notation_for(make_game("othello")).seats
    assert seats.pictured == ("Black", "White")
    assert seats.names == seats.sides == ("X", "O")


def test_a_classic_game_is_won_drawn_or_lost():
    words = notation_for(make_game("tictactoe")).results
    assert [words.ending(SECOND_WINS), words.ending(DRAW)] == ["O has won", "it is a draw"]
    assert words.for_person(SECOND_WINS, 1) == "O wins. Well played!"
    assert words.for_person(SECOND_WINS, 0) == "O wins. The network beat you."
    assert [words.verdict(value, 1) for value in (1, 0, -1)] == ["win", "draw", "loss"]
    assert [words.of_player(result, 1) for result in (1, 0, -1)] == ["won", "drew", "lost"]


def test_with_chance_a_position_is_worth_an_expectation():
    seats = seats_for(Facts(chance=True))
    words = Wins(Scale(), seats, seats.phrases)
    assert words.ending(SECOND_WINS) == "the second player has won"
    assert words.verdict(0.5, 0) == "+0.5000"
    assert words.as_share(0.5, has_draws=False) == ", which is 75.0000% of games won"


def test_scores_are_told_in_the_games_units_for_each_player():
    words = OpposedScores(Scale((0, 10)), seats_for(Facts(scores=True)))
    results = np.array([0.4, -0.4])
    assert words.ending(results) == "the first player has won, 7 to 3, out of 10"
    assert words.for_person(-results, 1) == "the second player has won, 7 to 3, out of 10."
    assert words.of_player(-0.4, 1) == "scored -7"


def test_a_solitaire_has_one_player_and_no_winner():
    seats = seats_for(Facts(players=1))
    assert (seats.sides, seats.phrases) == (("first",), ("the player",))
    assert Solitaire(Scale(), seats).ending(np.array([-1])) == "it is not solved"
    assert Scores(Scale((0, 10)), seats).for_person(np.array([1.0]), 0) == "the score is 10, out of 10."


@pytest.mark.parametrize(
    ("score_range", "result", "ending"),
    [
        ((-4, 4), -0.75, "the second player has won by 3, out of a possible 4"),
        ((-1, 3), -0.25, "the first player has won by 0.5, out of a possible 3"),
        ((-4, 4), 0, "it is a draw"),
        ((0, 8), 0, "it is a draw, 4 to 4, out of 8"),
        ((2, 10), -0.75, "the second player has won: the first player's score is 3, on a scale from 2 to 10"),
    ],
)
def test_an_opposed_score_says_who_won_and_out_of_how_much(score_range, result, ending):
    words = OpposedScores(Scale(score_range), seats_for(Facts(scores=True)))
    assert words.ending(np.array([result, -result])) == ending


@pytest.mark.parametrize(
    ("results", "ending"),
    [
        ([-1, -1, 1], "the third player has won"),
        ([1, -1, 1], "the first player and the third player have won"),
        ([1, 1, 1], "everyone has won"),
        ([-1, -1, -1], "everyone has lost"),
        ([0, -1, 0], "nobody has won, and the second player has lost"),
        ([0, 0, 0], "it is a draw"),
    ],
)
def test_several_players_may_share_a_win(results, ending):
    seats = seats_for(Facts(players=3, several=True))
    assert SharedWins(Scale(several=True), seats, seats.phrases).ending(np.array(results)) == ending


def test_the_highest_of_several_scores_wins():
    words = OwnScores(Scale((0, 10), several=True), seats_for(Facts(players=3, several=True)))
    ending = "the second player has won: the scores are 5, 7 and 0, out of 10. You scored 5."
    assert words.for_person(np.array([0, 0.4, -1]), 0) == ending
    assert words.ending(np.zeros(3)) == "everyone has scored 5, out of 10"
