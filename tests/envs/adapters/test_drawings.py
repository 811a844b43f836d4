"""What a seat sees of a user's game: the class's own drawing, or the look that Nought gives it."""

from typing import NamedTuple

import pytest

from envs.colours import PAPER
from envs.errors import UserError
from envs.game import replay
from envs.picture import draw_state
from envs.registry import make_game
from tests.layered_boards import Cross, Towers
from tests.runs import ROOT
from tests.tabletop import LastStone, OneCardPoker


def drawn(game, moves, player=0):
    return game.drawing(replay(game, moves)[0], player)


def values(shapes, key):
    return [shape[key] for shape in shapes if key in shape]


class ShownPoker(OneCardPoker):
    def drawing(self, state, player):
        yield {"rect": (0, 0, 2, 3), "text": self.view(state, player).card}


class PeekingPoker(OneCardPoker):
    """A player who waits is shown the other's card."""

    def drawing(self, state, player):
        cards, _ = state
        return [{"rect": (0, 0, 2, 3), "text": cards[self.to_play(state)] if cards else None}]


def test_each_seat_is_drawn_its_own_card():
    game = make_game(ShownPoker())
    deal = ShownPoker().deals.index((2, 0))
    assert [values(drawn(game, [deal], player), "text") for player in (0, 1)] == [["2"], ["0"]]


def test_a_drawing_that_shows_a_secret_is_refused():
    with pytest.raises(UserError, match=r"(?s)drawing shows player 0 something that is not in their view.*the text of"):
        make_game(PeekingPoker())


def test_a_wrong_shape_names_the_call_and_the_moves_before_it():
    class Late(LastStone):
        def drawing(self, state, player):
            return [{"circle": (0, 0, state[0] - 1)}]

    with pytest.raises(UserError, match=r"(?s)Late.drawing\(\(0, .*radius should not be negative.*after the moves"):
        make_game(Late())


def test_a_drawing_is_no_part_of_the_rules():
    assert make_game(ShownPoker()).rules_digest() == make_game(OneCardPoker()).rules_digest()


def test_a_batched_class_draws_one_state():
    game = make_game(f"{ROOT}/examples/fast_dots.py:FastDots")
    assert [shape["move"] for shape in drawn(game, [3, 7]) if "move" in shape and shape["stroke"] == "#000000"] == [
        3,
        7,
    ]


def test_a_missing_cell_is_not_drawn():
    game = make_game(Cross())
    assert values(drawn(game, []), "cell") == [[0, 1], [1, 0], [1, 1], [1, 2], [2, 1]]
    picture = draw_state(game, game.initial(1)[0])
    assert "#" + bytes(picture[380, 380]).hex() == PAPER != "#" + bytes(picture[380, 240]).hex()


def test_a_cell_with_layers_shows_them_all():
    coordinates = ["a", "b", "1", "2"]
    assert values(drawn(make_game(Towers()), [0, 0]), "text") == [*coordinates, "O", "2"]


class Seat(NamedTuple):
    hand: frozenset
    tricks: tuple
    played: int


class TwoCards:
    """Each player plays one of two cards."""

    hands = (frozenset({"QH", "2S"}), frozenset({"TC", "3D"}))
    all_moves = ["QH", "2S", "TC", "3D"]

    def initial(self):
        return ()

    def to_play(self, state):
        return len(state) % 2

    def legal(self, state):
        return self.hands[len(state)]

    def step(self, state, move):
        return (*state, move)

    def outcome(self, state):
        return 0 if len(state) == 2 else None

    def view(self, state, player):
        return Seat(self.hands[player].difference(state), (5, 8), len(state))


def test_a_view_is_drawn_as_counters_and_the_seats_own_cards():
    shapes = drawn(make_game(TwoCards()), [0], player=1)
    assert values(shapes, "text") == ["tricks", "first", "5", "second", "8", "played", "1", "hand", "3♦", "10♣"]
    assert values(shapes, "move") == [3, 2]


def test_numbers_in_a_hand_are_not_taken_for_moves_that_are_places_in_it():
    class ByPlace(TwoCards):
        hands = (frozenset({1, 7}), frozenset({0, 1}))
        all_moves = [0, 1]

        def legal(self, state):
            return [0, 1]

    game = make_game(ByPlace())
    assert values(drawn(game, []), "move") == []


def test_santorini_is_won_by_climbing_three_storeys():
    game = make_game(f"{ROOT}/examples/santorini.py:Santorini(size=3)", surveyed="large")
    rules = game.rules.instance
    placed = [(0,), (6,), (2,), (8,)]
    # The first player goes to and fro between cells 0 and 3, building behind. The second keeps to the right.
    own = [(0, 3, 0), (3, 0, 3), (0, 3, 0), (3, 0, 3), (0, 3, 0), (3, 0)]
    other = [(2, 5, 2), (5, 2, 1), (2, 5, 1), (5, 2, 1), (2, 5, 1)]
    moves = [*placed, *(move for pair in zip(own, other, strict=False) for move in pair), own[-1]]
    actions = [rules.all_moves.index(move) for move in moves]
    assert all(game.legal(replay(game, actions[:ply]))[0, action] for ply, action in enumerate(actions))
    assert game.outcome(replay(game, actions))[0] == 1
    assert game.move_cells(actions[4]) == [(0, 0), (1, 0), (0, 0)]
    royal_blue = "#4169e1"
    assert values(drawn(game, actions), "fill").count(royal_blue) == 1  # the dome on cell 1
