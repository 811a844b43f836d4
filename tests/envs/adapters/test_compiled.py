"""Classes whose states are arrays: compiled ones, and batched ones with chance or a score."""

import runpy

import numpy as np
import pytest

from envs.arrays import ONGOING
from envs.chance import branches
from envs.errors import UserError
from envs.game import replay
from envs.random_moves import random_moves
from envs.registry import make_game
from tests.own_games import variant
from tests.runs import ROOT

pytestmark = pytest.mark.slow

EXAMPLES = ROOT / "examples"


@pytest.fixture(autouse=True)
def few_checks(monkeypatch):
    monkeypatch.setattr("envs.adapters.checks.random_games.MOVES_PLAYED", 60)
    monkeypatch.setattr("envs.adapters.checks.random_games.MOST_GAMES", 2)


def test_compiled_ataxx_is_the_same_game_as_the_plain_one():
    games = [make_game(f"{EXAMPLES}/{file}.py:Ataxx", "large") for file in ("ataxx", "fast_ataxx")]
    assert games[0].facts.grid.move_cells == games[1].facts.grid.move_cells
    random = np.random.default_rng(1)
    plain, fast = (game.initial(8) for game in games)
    while len(plain):
        for method in ("legal", "observe", "to_play"):
            assert np.array_equal(getattr(games[0], method)(plain), getattr(games[1], method)(fast))
        moves = random_moves(games[0], plain, random)
        plain = games[0].step(plain, moves)
        fast = games[1].step(fast, moves)
        assert np.array_equal(outcomes := games[0].outcome(plain), games[1].outcome(fast))
        plain = plain[outcomes == ONGOING]
        fast = fast[outcomes == ONGOING]


def test_in_ur_a_roll_of_four_from_the_start_lands_on_a_rosette_and_rolls_again():
    game = make_game(f"{EXAMPLES}/ur.py:Ur(pieces=2)", "large")
    assert branches(game, game.initial(1)).probabilities.tolist() == [n / 16 for n in (1, 4, 6, 4, 1)]
    assert [game.to_play(replay(game, [roll, 0, 1]))[0] for roll in (3, 4)] == [1, 0]


COIN = [(0, 0.25), (70, 0.75)]


def gain(event):
    return 3 if event else 0


class Coins:
    """Toss a coin twice, and choose each time whether it counts. It uses much of what a compiled class may."""

    compiled = True
    all_moves = [10, 20]
    num_players = 1
    score_range = (0, 6)

    def initial(self):
        return np.zeros((2, 2), np.int8)  # tosses and points; then whether a coin is in the air

    def chances(self, state):
        if state[1, 0] == 0:
            return []
        return COIN

    def legal(self, state):
        return self.all_moves

    def step(self, state, move):
        after = state.copy()
        after[1, 0] = state[1, 0] == 0 and move == 20
        after[0, 0] += after[1, 0] == 0
        after[0, 1] += gain(move) if state[1, 0] else 0
        return after

    def outcome(self, state):
        return state[0, 1] if state[0, 0] == 2 else None

    def observe(self, state):
        return [[state[0, 0], state[0, 1]], [state[1, 0], state[1, 1]]]


class BatchedCoins:
    batched = True
    all_moves = Coins.all_moves
    num_players = 1
    score_range = (0, 6)

    def initial(self, count):
        return np.zeros((count, 3), np.int64)

    def chances(self, states):
        return states[:, 2:] * np.bincount([0, 70], [0.25, 0.75])

    def legal(self, states):
        return np.ones((len(states), 2), bool)

    def step(self, states, actions):
        tossing = (states[:, 2] == 0) & (actions == 1)
        return np.column_stack([states[:, 0] + ~tossing, states[:, 1] + 3 * (actions == 70), tossing])

    def outcome(self, states):
        return np.where(states[:, 0] == 2, states[:, 1], np.nan)

    def observe(self, states):
        return states


@pytest.mark.parametrize("rules", [Coins, BatchedCoins])
def test_a_solitaire_with_chance_and_a_score_plays_as_it_is_written(rules):
    game = make_game(rules)
    assert [part.tolist() for part in branches(game, replay(game, [1]))[1:]] == [[0, 70], [0.25, 0.75]]
    assert game.scale.in_units(game.outcome(replay(game, [1, 70, 0]))).tolist() == [3]
    scores = game.scale.in_units(game.rollouts(game.initial(4000), np.random.default_rng(0)))
    assert scores.mean() == pytest.approx(2 * 0.5 * 0.75 * 3, abs=0.12)


def test_batched_probabilities_that_do_not_add_up_are_refused_with_the_state():
    with pytest.raises(UserError, match=r"BatchedCoins.chances\(\(\d, \d, 1\)\).*add up to 0.75"):
        make_game(variant(BatchedCoins, chances=lambda self, states: states[:, 2:] * [0.25, 0.5]))


SOURCE = """\
import numpy as np
NAMES = {0: 1}
class Count:
    compiled = True
    num_actions = 2
    def initial(self):
        return np.zeros(3, np.int8)
    def to_play(self, state):
        return state[0] % 2
    def legal(self, state):
        return [0, 1]
    def step(self, state, move):
        return state + 1
    def helper(self, state):
        return HERE
    def outcome(self, state):
        return 0 if state[0] >= 5 + self.helper(state) else None
    def observe(self, state):
        return state
"""


def count_with(tmp_path, expression):
    (tmp_path / "count.py").write_text(SOURCE.replace("HERE", expression), encoding="utf-8")
    return make_game(f"{tmp_path}/count.py:Count", "large")


@pytest.mark.parametrize(
    ("expression", "words"),
    [
        ("NAMES[0]", "it uses a dict"),
        ("sum(mark > 9 for mark in state)", "no generators"),
        ("len(state.tolist())", "no array.tolist"),
    ],
)
def test_what_cannot_be_compiled_gets_the_users_line_and_a_reason(tmp_path, expression, words):
    with pytest.raises(UserError) as caught:
        count_with(tmp_path, expression)
    assert words in str(caught.value) and f"count.py, line 15\n    return {expression}" in str(caught.value)


@pytest.mark.filterwarnings("ignore:overflow")
def test_compiled_answers_are_checked_against_pythons(tmp_path):
    with pytest.raises(
        UserError, match="outcome of count.py:Count gives one answer when compiled and another when not"
    ):
        count_with(tmp_path, "int(state[0] * 100 > 127)")


def test_an_index_out_of_bounds_that_the_checks_never_met_is_reported_with_its_line(tmp_path):
    game = count_with(tmp_path, "0 * state[state[1] // 10]")
    with pytest.raises(UserError, match=r"(?s)raised IndexError.*line 15, in helper"):
        game.outcome(game.state_of([0, 120, 0]))
    with pytest.raises(UserError, match="raised IndexError"):
        game.rollouts(game.state_of([0, 29, 0]), np.random.default_rng(0))


def test_a_changed_constant_is_compiled_again():
    Ur = runpy.run_path(str(EXAMPLES / "ur.py"))["Ur"]
    home = np.zeros(34, np.int8)
    home[[15, 16]] = 2, 1
    games = [make_game(Ur(pieces), "large") for pieces in (2, 3)]
    assert [game.outcome(game.state_of(home))[0] for game in games] == [1, ONGOING]
