"""Listed moves, constructor arguments, boards, chance, scores and solitaires, in a plain class."""

import random
import runpy
import time
from fractions import Fraction

import numpy as np
import pytest

from envs.adapters.identity.rules_digest import changed_rules, rules_digest
from envs.arrays import ONGOING
from envs.chance import branches
from envs.chance_events import draw_events
from envs.errors import RulesWarning, UserError
from envs.game import replay
from envs.notation.positions import parse_moves
from envs.random_moves import random_moves
from envs.registry import game_name, make_game
from tests.own_games import variant
from tests.runs import ROOT

EXAMPLES = ROOT / "examples"
Ataxx, Nim, Pig, ShutTheBox, Spacing = (
    runpy.run_path(str(EXAMPLES / f"{file}.py"))[name]
    for file, name in zip(
        ("ataxx", "nim", "pig", "shut_the_box", "spacing"),
        ("Ataxx", "Nim", "Pig", "ShutTheBox", "Spacing"),
        strict=True,
    )
)


@pytest.fixture(autouse=True)
def few_checks(monkeypatch):
    monkeypatch.setattr("envs.adapters.checks.random_games.MOVES_PLAYED", 100)


def refusal(game):
    with pytest.raises(UserError) as caught:
        make_game(game)
    return str(caught.value)


class Three:
    """Three in a row on a board of 3 by 3, with no observation."""

    all_moves = [(row, column) for row in range(3) for column in range(3)]
    marks = ".XO"

    def initial(self):
        return ()

    def to_play(self, state):
        return len(state) % 2

    def legal(self, state):
        return [move for move in self.all_moves if move not in state]

    def step(self, state, move):
        return (*state, move)

    def outcome(self, state):
        return None if len(state) < 3 else (-1) ** state.count((1, 1))

    def board_rows(self, state):
        return [[state.index((r, c)) % 2 + 1 if (r, c) in state else 0 for c in range(3)] for r in range(3)]

    def move_cells(self, move):
        return [move]


def test_a_moves_number_is_its_place_in_all_moves_and_its_name_is_its_cells():
    game = make_game(Three)
    state = replay(game, [5, 0])
    assert state[0].state == ((1, 2), (0, 0)) and game.num_actions == 9
    assert game.move_name(state[0], 7) == "b3"
    assert game.render(state[0]) == "  a b c\n1 O . .\n2 . . X\n3 . . ."
    assert game.facts.grid.move_cells[7] == (7,)
    assert game.facts.grid.cells(state).ravel().tolist()[:6] == [
        2,
        0,
        0,
        0,
        0,
        1,
    ]


def test_a_board_alone_is_a_plane_for_each_mark():
    game = make_game(Three)
    assert np.argwhere(game.observe(replay(game, [5, 0]))[0]).tolist() == [[0, 1, 2], [1, 0, 0]]


def test_with_both_the_game_keeps_its_own_observation_and_a_network_may_see_both():
    game = make_game(variant(Three, observe=lambda self, state: [len(state), 7]))
    state = replay(game, [5, 0])
    both = game.showing_board(True)
    assert game.observe(state).tolist() == [[2, 7]]
    assert np.flatnonzero(both.observe(state)).tolist() == [5, 9, 18, 19] and both.observation_shape == (20,)
    assert rules_digest(both) == rules_digest(game)


@pytest.mark.parametrize(
    ("members", "words"),
    [
        ({"all_moves": [(0, 0), (0, 0)]}, "lists (0, 0) twice"),
        ({"all_moves": [[0, 0]]}, "not hashable"),
        ({"all_moves": {(0, 0)}}, "should be a list"),
        ({"all_moves": range(10**12)}, "from 1 to 32,767 moves"),
        ({"legal": lambda self, state: [(3, 3)]}, "gave (3, 3), which is not in all_moves"),
        ({"marks": ".X"}, "gave 2, but marks has 2 characters"),
        ({"marks": ".X\x1b"}, "Three.marks"),
        ({"board_rows": lambda self, state: [[0] * 3] * 2 + [[0]]}, "rows of one length"),
        ({"board_rows": lambda self, state: [[256 * len(state)] * 3] * 3}, "gave 256"),
        ({"board_rows": lambda self, state: [[-len(state)] * 3] * 3}, "gave -1"),
        ({"board_rows": lambda self, state: [[len(state) / 2] * 3] * 3}, "gave 0.5"),
        ({"board_rows": lambda self, state: [[0] * 3] * (3 + len(state))}, "changed shape"),
        ({"board_rows": lambda self, state: [[0] * 65] * 3}, "the limit is 64"),
        ({"move_cells": lambda self, move: [(3, 0)]}, "from (0, 0) to (2, 2)"),
        ({"move_cells": lambda self, move: 4}, "a list of (row, column)"),
        ({"num_players": 7}, "num_players should be a whole number from 1 to 6"),
        ({"to_play": lambda self, state: len(state)}, "0 or 1, since num_players is 2"),
        ({"observe": lambda self, state, player: [0]}, "call it view"),
        ({"score_range": (5, 5)}, "the lower score first"),
        ({"score_range": (0, 5)}, "player 0's score, from 0 to 5"),
    ],
)
def test_a_wrong_member_is_refused_with_its_cause(members, words):
    assert words in refusal(variant(Three, **members))


def test_the_template_for_missing_members_is_python_that_has_them():
    message = refusal(type("Empty", (), {}))
    names = {}
    exec("class Empty:\n" + message.partition("\n\n")[2], names)
    assert {"all_moves", "initial", "to_play", "legal", "step", "outcome"} <= set(vars(names["Empty"]))
    assert "def step" not in refusal(variant(Three, legal=None))


@pytest.mark.parametrize(
    ("members", "words"),
    [
        ({"all_moves": ["one", "two"]}, "num_actions is 3, but all_moves lists 2"),
        ({"all_moves": ["one", "two", "three"]}, "not in all_moves"),
        ({"board_rows": 3}, "Nim.board_rows should be a method"),
        ({"board_rows": lambda self: 3}, "Nim.board_rows has the wrong arguments"),
        ({"board_rows": lambda self, state: ["..", ".."]}, "rows of one length"),
        ({"marks": 5}, "Nim.marks"),
        ({"move_cells": {}}, "Nim.move_cells should be a method"),
        ({"chances": 0.5}, "Nim.chances should be a method"),
        ({"chances": lambda self, state: [0.5, 0.5]}, "(event, probability)"),
        ({"chances": lambda self, state, player: None}, "def chances(self, state)"),
        ({"render": "stones"}, "Nim.render should be a method"),
        ({"move_name": lambda self, move: "take"}, "def move_name(self, state, move)"),
        ({"chance_name": ["heads", "tails"]}, "Nim.chance_name should be a method"),
        ({"score_range": "wide"}, "Nim.score_range"),
        ({"score_range": (0, 10)}, "from 0 to 10"),
        ({"num_players": 1}, "in a solitaire"),
        *[
            ({"num_players": count}, "Nim.num_players should be a whole number from 1 to 6")
            for count in (0, "2", True, 1.0, None)
        ],
        ({"compiled": True}, "a state is a NumPy array"),
        ({"compiled": 1}, "Nim.compiled should be True or False"),
        ({"batched": "yes"}, "Nim.batched should be True or False"),
        ({"batched": True, "compiled": True}, "both batched = True and compiled = True"),
        ({"perfect_information": "yes"}, "Nim.perfect_information should be True or False"),
        ({"max_moves": property(lambda self: self.misspelt)}, "misspelt"),
        ({"symmetries": property(lambda self: self.misspelt)}, "misspelt"),
    ],
)
def test_a_malformed_member_is_refused_even_if_the_class_is_whole_without_it(members, words):
    assert words in refusal(variant(Nim, **members))


def test_a_class_may_have_both_num_actions_and_all_moves():
    assert make_game(variant(Three, num_actions=9), "large").rules.members.moves[1] == (0, 1)


class Takes:
    """Take 1, 3 or 4 of nine stones."""

    all_moves = [1, 3, 4]

    def initial(self):
        return (9, 0)

    def to_play(self, state):
        return state[1]

    def legal(self, state):
        return [take for take in self.all_moves if take <= state[0]]

    def step(self, state, take):
        return (state[0] - take, 1 - state[1])

    def outcome(self, state):
        return None if state[0] else 2 * state[1] - 1

    def observe(self, state):
        return state[0]


def test_every_listed_move_has_a_name():
    moves = [3, (), "", None, ("wall", (2, 3)), frozenset("ba")]
    odd = variant(Takes, all_moves=moves, legal=lambda self, state: moves, step=lambda self, state, move: (0, 1))
    for rules in (odd, variant(odd, move_name=lambda self, state, move: "")):
        game = make_game(rules, "small")
        names = [game.move_name(game.initial(1)[0], action) for action in range(6)]
        assert names == ["3", "()", "''", "None", "wall-2-3", "a+b"]


def test_the_line_to_a_fault_can_be_typed_back_although_names_look_like_numbers():
    message = refusal(variant(Takes, legal=lambda self, state: [] if state[0] == 2 else Takes.legal(self, state)))
    sound = make_game(Takes)
    assert replay(sound, parse_moves(sound, message.split('"')[1]))[0].state[0] == 2


def test_constructor_arguments_are_literals_with_one_spelling():
    spec = f"{EXAMPLES}/ataxx.py:Ataxx( size = 0x4 )"
    assert game_name(spec) == "ataxx.py:Ataxx(size=4)" and make_game(spec, "large").facts.grid.rows == 4
    assert game_name("a.py:B(z='x:y/(1).py', a=[1, None])") == "a.py:B(a=[1, None], z='x:y/(1).py')"
    assert game_name("a.py:B()") == "a.py:B"
    for arguments in ("(size=four)", "(size=4", "(print(1))", "(1)(2)", "(**{'size': 4})", "(" * 20_000):
        assert "cannot read the arguments" in refusal(f"{EXAMPLES}/ataxx.py:Ataxx{arguments}")
    assert "unexpected keyword argument 'side'" in refusal(f"{EXAMPLES}/ataxx.py:Ataxx(side=4)")


def test_a_mutable_class_can_be_wrapped():
    game = make_game(variant(Spacing, max_moves=3), "large")
    assert game.keys(replay(game, [0, 5, 15])) == game.keys(replay(game, [15, 5, 0]))


def test_the_symmetries_of_a_board_are_found_and_reorder_the_classes_own_numbers_too():
    def corners(self, state):
        return [cell in state[0] for cell in [(0, 0), (0, 3), (3, 0), (3, 3)]] + [len(state[1])]

    game = make_game(variant(Ataxx, observe=corners)(size=4), "large").showing_board(True)
    assert len(game.symmetries) == 4  # the start has no more
    for symmetry in game.symmetries:
        state = game.initial(1)
        image = game.initial(1)
        luck = np.random.default_rng(5)
        while game.outcome(state)[0] == ONGOING:
            assert np.array_equal(game.observe(state)[0, symmetry.observation], game.observe(image)[0])
            move = random_moves(game, state, luck)
            state = game.step(state, move)
            image = game.step(image, np.argsort(symmetry.actions)[move])


def test_a_rule_that_favours_one_corner_leaves_only_the_mirror_through_it():
    lopsided = variant(Three, outcome=lambda self, state: None if len(state) < 6 else (-1) ** state.count((0, 0)))
    assert [len(make_game(game, "large").symmetries) for game in (Three, lopsided)] == [8, 2]


def with_die(die, **more):
    return variant(Pig, chances=lambda self, state: die if state[4] else [], **more)(goal=6)


@pytest.mark.parametrize(
    ("die", "words"),
    [
        ([(0, 0.5), (1, 0.4)], "add up to 0.9"),
        ([(0, 1.5), (1, -0.5)], "-0.5 is negative"),
        ([(0, float("nan"))], "not a number"),
        ([(-1, 1)], "events are whole numbers from 0"),
        ([("six", 1)], "events are whole numbers from 0"),
        ([0.5, 0.5], "a list of (event, probability)"),
    ],
)
def test_wrong_probabilities_are_refused_with_the_state(die, words):
    message = refusal(with_die(die))
    assert message.startswith("Pig.chances((") and "True))" in message and words in message


def test_events_may_be_far_apart_repeated_or_impossible():
    game = make_game(with_die([(900, Fraction(1, 4)), (0, 0.5), (900, 0.25), (3, 0)]))
    rolling = replay(game, [0])
    assert [part.tolist() for part in game.chances(rolling)] == [[0, 0], [0, 900], [0.5, 0.5]]
    assert not game.legal(rolling).any() and game.outcome(replay(game, [0, 900]))[0] == 1
    both = np.concatenate([game.initial(1), rolling, rolling])
    assert draw_events(game, both, np.array([0.3, 0.49, 0.5])).tolist() == [-1, 0, 900]
    assert branches(game, both[:2]).events.tolist() == [0, 1, 0, 900]


def test_a_step_that_rolls_its_own_dice_is_pointed_to_chances():
    def step(self, state, action):
        return (max(0, state[0] - random.randint(1, 3)), 1 - state[1])

    def seeded(self, state, action):
        return (max(0, state[0] - random.Random(state[0] + action).randint(1, 3)), 1 - state[1])

    assert "chances(state)" in refusal(variant(Nim, step=step))
    with pytest.warns(RulesWarning, match=r"see every roll before it happens.*chances\(state\)"):
        make_game(variant(Nim, step=seeded))


def test_a_solitaires_score_is_scaled_to_its_range_and_is_lowest_when_moves_run_out():
    game = make_game(ShutTheBox(tiles=3))
    assert game.num_players == 1 and game.facts.chance and game.scale.score_range == (0, 6)
    stuck = replay(game, [1, ShutTheBox(tiles=3).all_moves.index((2,)), 11])  # a 2 shuts that tile, and 12 shuts none
    assert game.scale.in_units(game.outcome(stuck)) == pytest.approx([2])
    short = make_game(variant(ShutTheBox, max_moves=2)(tiles=3))
    assert short.outcome(replay(short, [1, 0]))[0] == -1


def test_an_edited_probability_changes_the_digest():
    fair, loaded = (make_game(with_die([(0, one), (5, 1 - one)])) for one in (0.5, 0.499))
    assert changed_rules(rules_digest(fair), loaded) == ["chances"]


def test_slow_rules_are_asked_little_and_a_large_game_is_not_surveyed_again(monkeypatch):
    monkeypatch.setattr("envs.adapters.checks.random_games.MOVES_PLAYED", 1500)
    calls = []

    def legal(self, state):
        calls.append(state)
        return Three.legal(self, state)

    monkeypatch.setattr(time, "perf_counter", lambda: len(calls) * 0.0011)
    long = variant(Three, legal=legal, outcome=lambda self, state: None if len(state) < 9 else 0)
    game = make_game(long)
    assert (game.slowness, game.survey.positions) == (16, None) and len(calls) < 2500
    calls.clear()
    rules_digest(make_game(long, "large"))
    assert len(calls) < 500
