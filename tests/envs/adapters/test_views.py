import enum
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pytest

from envs.adapters.plain.view_text import view_parts
from envs.errors import UserError
from envs.game import replay
from envs.registry import make_game
from envs.walk import walk
from tests.own_games import variant
from tests.tabletop import ObservedPoker, OneCardPoker, SealedBid


@pytest.fixture(autouse=True)
def few_random_games(monkeypatch):
    monkeypatch.setattr("envs.adapters.checks.random_games.MOST_GAMES", 8)


def refusal(rules):
    with pytest.raises(UserError) as caught:
        make_game(rules)
    return str(caught.value)


@pytest.mark.parametrize(("players", "views"), [(2, 12), (3, 48)])
def test_kuhn_poker_has_its_known_number_of_information_sets(players, views):
    game = make_game(OneCardPoker(players))
    states = walk(game, lambda positions, moves: False).states
    states = states[game.legal(states).any(axis=1)]
    assert len(set(game.view_keys(states, game.to_play(states)).tolist())) == views
    assert game.facts.hidden and game.facts.several == (players > 2)
    game.refuse_hidden_information()


@pytest.mark.parametrize("rules", [OneCardPoker, ObservedPoker])
@pytest.mark.parametrize("bets", [[], [0], [0, 1], [0, 1, 0]])
def test_another_card_for_the_opponent_changes_nothing_that_a_player_is_given(rules, bets):
    game = make_game(rules)

    def given(deal, player):
        state = replay(game, [deal, *bets])
        key = game.view_keys(state, np.array([player]))[0]
        return key, game.observe_as(state, player).tobytes(), game.render_as(state[0], player)

    assert given(0, player=0) == given(1, player=0)  # the deals (0, 1) and (0, 2)
    assert given(0, player=1) != given(1, player=1)


def test_two_seats_never_share_a_view():
    game = make_game(SealedBid)
    assert len(set(game.view_keys(game.initial(2), np.arange(2)).tolist())) == 2


def test_neither_render_nor_the_board_reaches_a_player():
    shows_cards = {"render": lambda self, state: "secret", "board_rows": lambda self, state: [state[0] or (0, 0)]}
    game = make_game(variant(ObservedPoker, **shows_cards)).showing_board(True)
    assert game.facts.grid is None and game.observation_shape == (9,)
    assert game.render_as(replay(game, [1, 0])[0], 1) == "card: 2\nbets: pass"


def peeking_legal(self, state):
    return ["pass"] if state[0] == (0, 1) and not state[1] else self.all_moves


@pytest.mark.parametrize("surveyed", ["", "large"])
@pytest.mark.parametrize(
    ("members", "words"),
    [({"legal": peeking_legal}, "the legal moves differ"), ({"observe": lambda self, s: s[0]}, "observe differs")],
)
def test_what_does_not_follow_from_the_view_is_refused_with_two_lines(members, words, surveyed):
    with pytest.raises(UserError, match=words) as caught:
        make_game(variant(ObservedPoker, **members), surveyed)
    assert str(caught.value).count("after the moves") == 2


@pytest.mark.parametrize(
    ("members", "words"),
    [
        ({"view": lambda self, state: state}, "def view(self, state, player)"),
        ({"view": lambda self, state, player: state[0][player]}, ".view(((), ()), 0)"),
        ({"view": lambda self, state, player: np.random.default_rng().random()}, "two different answers"),
        ({"perfect_information": True}, "Keep only one"),
        ({"compiled": True}, "only a plain class"),
    ],
)
def test_a_wrong_view_is_refused_with_its_cause(members, words):
    assert words in refusal(variant(OneCardPoker, **members))


def test_the_digest_notices_what_a_view_shows_and_not_how_it_is_written():
    stored = make_game(SealedBid).rules_digest()
    rewritten = variant(SealedBid, view=lambda self, state, player: (len(state), state[player : player + 1]))
    open_bids = variant(SealedBid, view=lambda self, state, player: state)
    assert "view" not in make_game(rewritten).changed_rules(stored)
    assert "view" in make_game(open_bids).changed_rules(stored)


class Suit(enum.Enum):
    HEARTS = 0


class Card(NamedTuple):
    rank: str
    suit: str

    def __str__(self):
        return self.rank + self.suit


@dataclass
class Table:
    my_hand: set
    trump: Suit
    trick: list
    led: bool


@pytest.mark.parametrize(
    ("view", "parts"),
    [
        (
            Table({10, 9}, Suit.HEARTS, [(1, None)], True),
            [("my hand", "9, 10"), ("trump", "HEARTS"), ("trick", "(1, -)"), ("led", "yes")],
        ),
        ({"pot": 2, "chips": {1: 5, 0: 3}}, [("chips", "0: 3, 1: 5"), ("pot", "2")]),
        ({"hand": [Card("Q", "H"), Card("2", "S")]}, [("hand", "QH, 2S")]),
        ((np.arange(2), ()), [("part 1", "0, 1"), ("part 2", "-")]),
        ("\x1b[2J", [("view", r"\x1b[2J")]),
    ],
)
def test_a_view_is_written_with_its_own_names(view, parts):
    assert view_parts(view) == parts
