import numpy as np
import pytest

from envs.errors import UserError
from envs.game import replay
from envs.registry import make_game
from rl.nets.sparse.marks import read_marks
from tests.layered_boards import Cross, Crumbling, Towers
from tests.own_games import variant


@pytest.fixture(autouse=True)
def few_random_games(monkeypatch):
    monkeypatch.setattr("envs.adapters.checks.random_games.MOST_GAMES", 8)


def refusal(rules):
    with pytest.raises(UserError) as caught:
        make_game(rules)
    return str(caught.value)


def test_each_mark_of_each_layer_has_a_plane():
    game = make_game(Towers)
    planes = game.observe(replay(game, [0, 0, 3]))[0].reshape(6, 4)
    one_storey, two_storeys, three_storeys, first, second, third = planes.tolist()
    assert (one_storey, two_storeys, three_storeys) == ([0, 0, 0, 1], [1, 0, 0, 0], [0, 0, 0, 0])
    assert (first, second, third) == ([0, 0, 0, 1], [1, 0, 0, 0], [0, 0, 0, 0])


def test_the_text_and_the_grid_show_every_layer():
    game = make_game(Towers)
    state = replay(game, [0, 0, 3])
    grid = game.facts.grid
    assert game.render(state[0]).splitlines() == ["  a  b", "1 2O 0.", "2 0. 1X"]
    assert grid.layers == Towers.marks and grid.missing is None
    assert grid.stacks(state)[0].tolist() == [[[2, 2], [0, 0]], [[0, 0], [1, 1]]]
    assert [grid.marks[mark] for mark in grid.cells(state).ravel()] == ["O", "0", "0", "X"]


def test_a_missing_cell_is_not_an_empty_one():
    game = make_game(Cross)
    state = replay(game, [2, 0, 1])
    grid = game.facts.grid
    assert game.render(state[0]).splitlines()[1:] == ["1   O  ", "2 Z X .", "3   .  "]
    assert np.flatnonzero(grid.cells(state) == grid.missing).tolist() == [0, 2, 6, 8]
    assert np.flatnonzero(game.observe(state)[0, -1]).tolist() == [0, 2, 6, 8]


@pytest.mark.filterwarnings("ignore::envs.errors.RulesWarning")
def test_a_cell_may_go_missing_during_the_game():
    game = make_game(Crumbling)
    assert game.observe(replay(game, [1, 1]))[0].reshape(7, 4).sum(axis=1).tolist() == [0, 0, 0, 0, 0, 0, 1]


@pytest.mark.parametrize(("rules", "moves"), [(Towers(players=3), [1, 1, 0]), (Cross(), [1, 0])])
def test_the_eight_symmetries_of_a_square_are_found_and_commute_with_play(rules, moves):
    game = make_game(rules)
    seen = game.observe(replay(game, moves)).ravel()
    assert len(game.symmetries) == 8
    for observation, actions in game.symmetries:
        image = replay(game, np.argsort(actions)[moves])
        assert np.array_equal(game.observe(image).ravel(), seen[observation])


def test_a_turning_that_changes_only_a_third_players_result_is_no_symmetry():
    def outcome(self, state):
        return None if 0 in state else [0, 0, 1 if state[0] == 3 else -1]

    assert len(make_game(variant(Cross, outcome=outcome)).symmetries) == 2  # the mirror that keeps the top cell


@pytest.mark.parametrize(
    ("members", "words"),
    [
        ({"marks": ("0123", ".X")}, "gave 2 at place 1 of the cell"),
        ({"marks": ("0123", ".XO", "ab")}, "a text for each of 3 layers, but board_rows gave 2"),
        ({"board_rows": lambda self, state: [[0, state[0]]]}, "every cell is a tuple"),
        ({"board_rows": lambda self, state: [[None, state[0]], [state[1]]]}, "rows of one length"),
    ],
)
def test_a_malformed_board_is_refused_with_its_cause(members, words):
    assert words in refusal(variant(Towers, **members))


def test_windows_tell_apart_every_pair_of_layers_marks_even_those_that_play_never_shows():
    marks = read_marks(make_game(Towers))
    heights = [0, 0b001, 0b010, 0b100]
    bits = [height | owner << 3 for height in heights for owner in heights]
    assert len(set(marks.plain[0, bits])) == 16


def test_layers_with_too_many_marks_are_not_read_as_windows():
    assert read_marks(make_game(variant(Towers, marks=None))) is None
