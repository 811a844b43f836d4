"""A position looks the same from any seat where its parts are about the players, and only there."""

from dataclasses import replace

import numpy as np
import pytest

from envs.adapters.plain.class_rules import UserRules
from envs.adapters.plain.state_encoding import StateEncoding
from envs.errors import UserError
from envs.registry import make_game
from tests.market import Card, Good, Market, Town, Trader


class Tug:
    """A state is two heaps, which belong to nobody, the marks of who took from each, the lead, and the mover."""

    num_actions = 4

    def initial(self):
        return ((5, 5), (".", "."), 0, 0)

    def to_play(self, state):
        return state[3]

    def legal(self, state):
        return [move for move in range(4) if state[0][move % 2] > move // 2]

    def step(self, state, move):
        heaps, marks, lead, mover = state
        taken = 1 + move // 2
        heaps = tuple(stones - taken * (heap == move % 2) for heap, stones in enumerate(heaps))
        marks = tuple("XO"[mover] if heap == move % 2 else mark for heap, mark in enumerate(marks))
        return (heaps, marks, lead + (-taken if mover else taken), 1 - mover)

    def outcome(self, state):
        return None if any(state[0]) else int(np.sign(state[2]))


class OwnFirst(Market):
    """Its view is already turned."""

    def view(self, state, player):
        goods = [sum(trader.goods.values()) for trader in state.traders]
        return tuple(goods[player:] + goods[:player])


def without_the_seat(game):
    encoder = StateEncoding(UserRules(game), slowness=8).encoder
    return lambda state, seat: encoder.encode(state, seat)[:-4]


def test_marks_and_a_lead_follow_the_seat_and_two_heaps_do_not():
    seen = without_the_seat(Tug())
    for_the_first = seen(((4, 2), ("X", "O"), -2, 0), 0)
    assert seen(((4, 2), ("O", "X"), 2, 1), 1) == for_the_first
    assert seen(((2, 4), ("O", "X"), 2, 1), 1) != for_the_first


def test_three_players_parts_and_numbers_are_counted_from_the_mover():
    seen = without_the_seat(Market(rounds=7))
    rich = Trader({Good.WOOD: 3}, frozenset([Card(Good.WOOD, 1)]))
    poor = Trader({Good.STONE: 1})
    for_the_first = Town((rich, poor, Trader()), (), mover=0, last_buyer=1, moves_left=2)
    for_the_last = replace(for_the_first, traders=(poor, Trader(), rich), mover=2, last_buyer=0)
    assert seen(for_the_last, 2) == seen(for_the_first, 0)


def test_a_view_that_is_already_turned_is_left_alone():
    seen = without_the_seat(OwnFirst())
    assert seen((3, 1, 2), 0) == seen((3, 1, 2), 1) == seen((3, 1, 2), 2)


def test_two_encodings_of_one_game_can_share_its_states():
    game = make_game(Market(players=2, rounds=1), "large")
    other = game.with_encoding(StateEncoding(UserRules(Market(players=2)), slowness=64).encoder.text)
    states = game.initial(1)
    first = game.observe(states)
    assert other.observe(states).shape == (1, *other.observation_shape) != first.shape
    assert np.array_equal(game.observe(states), first)


def test_a_class_whose_state_cannot_be_encoded_is_told_the_part():
    class WithARule(Tug):
        def initial(self):
            return (*super().initial(), abs)

        def step(self, state, move):
            return (*super().step(state[:4], move), abs)

    with pytest.raises(UserError, match=r"state of WithARule cannot be encoded: state\[4\] is a function"):
        make_game(WithARule(), "large").encoding()


def test_a_state_past_the_limit_of_size_is_refused():
    class Wide(Tug):
        def view(self, state, player):
            return np.zeros((100, 100))

    with pytest.raises(UserError, match="10,000 parts, and the limit is 8,192"):
        without_the_seat(Wide())


def test_the_end_of_a_game_may_have_parts_that_no_decision_has():
    class Scored(Tug):
        def view(self, state, player):
            return {"heaps": state[0]} if any(state[0]) else {"heaps": "gone", "lead": state[2]}

    seen = without_the_seat(Scored())
    assert seen({"heaps": (1, 2)}, 0) != seen({"heaps": (2, 1)}, 0)


@pytest.mark.parametrize("stored", ["{", "[]", '{"players": 2, "name": "state", "layout": {"part": "new"}}'])
def test_a_damaged_encoding_is_refused(stored):
    with pytest.raises(UserError, match="damaged"):
        _ = StateEncoding(UserRules(Tug()), 1, stored).encoder
