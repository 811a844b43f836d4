from dataclasses import dataclass, field

import numpy as np
import pytest

from envs.arrays import ONGOING
from envs.errors import UserError
from envs.game import replay
from envs.registry import make_game
from tests.own_games import variant
from tests.tabletop import Coins, HotPotato, LastStone, Trust


@pytest.fixture(autouse=True)
def few_random_games(monkeypatch):
    monkeypatch.setattr("envs.adapters.checks.random_games.MOST_GAMES", 8)


def refusal(rules):
    with pytest.raises(UserError) as caught:
        make_game(rules)
    return str(caught.value)


class BatchedStones:
    """`LastStone` for three."""

    batched = True
    num_actions = 2
    num_players = 3

    def initial(self, count):
        return np.tile(np.array([7, 0], np.int8), (count, 1))

    def to_play(self, states):
        return states[:, 1]

    def legal(self, states):
        return states[:, :1] >= [1, 2]

    def step(self, states, actions):
        return np.column_stack([states[:, 0] - actions - 1, (states[:, 1] + 1) % self.num_players]).astype(np.int8)

    def outcome(self, states):
        winners = (states[:, 1:] - 1) % self.num_players
        return np.where(states[:, :1] > 0, ONGOING, np.where(winners == np.arange(self.num_players), 1, -1))

    def observe(self, states):
        return states


class CompiledStones:
    """`LastStone` for two."""

    compiled = True
    num_actions = 2
    num_players = 2

    def initial(self):
        return np.array([7, 0], np.int8)

    def to_play(self, state):
        return state[1]

    def legal(self, state):
        return [action for action in range(2) if action < state[0]]

    def step(self, state, action):
        after = state.copy()
        after[0] -= action + 1
        after[1] = (state[1] + 1) % self.num_players
        return after

    def outcome(self, state):
        if state[0] > 0:
            return None
        first = 2 * state[1] - 1
        return (first, -1.0 * first)  # of two types

    def observe(self, state):
        return state


@pytest.mark.parametrize("players", range(1, 7))
def test_whoever_takes_the_last_stone_has_the_only_win(players):
    game = make_game(LastStone(players))
    states = np.concatenate([replay(game, [1, 1, 1, 0]), replay(game, [1])])
    won = [1 if player == 3 % players else -1 for player in range(players)]
    assert game.results(states).tolist() == [won, [0] * players]
    assert game.outcome(states).tolist() == [won[0], ONGOING]
    assert game.facts.several == (players > 1) and not game.facts.classic


@pytest.mark.parametrize(
    "rules",
    [BatchedStones, variant(BatchedStones, num_players=2), pytest.param(CompiledStones, marks=pytest.mark.slow)],
)
def test_a_class_of_arrays_has_the_results_of_its_plain_twin(rules):
    game = make_game(rules)
    plain = make_game(LastStone(game.num_players))
    assert game.facts.several
    assert game.changed_rules(plain.rules_digest()) == ["initial", "observe"]  # it is observed in another way
    assert game.results(replay(game, [1, 1, 0, 1])).tolist() == plain.results(replay(plain, [1, 1, 0, 1])).tolist()
    assert set(game.rollouts(game.initial(50), np.random.default_rng(0))) == {1, -1}


def test_scores_need_not_add_up_to_zero():
    game = make_game(Trust)
    results = game.results(np.concatenate([replay(game, [1, 2]), replay(game, [1, 3])]))
    assert game.scale.in_units(results, np.arange(2)) == pytest.approx(np.array([[2, 2], [0, 3]]))


@pytest.mark.parametrize(
    ("rules", "line"), [(HotPotato(max_moves=4), [0] * 4), (variant(BatchedStones, max_moves=2), [0, 0])]
)
def test_a_game_that_runs_out_of_moves_is_a_draw_for_all(rules, line):
    game = make_game(rules)
    end = replay(game, line)
    assert game.is_over(end)[0] and game.out_of_moves(end)[0] and game.results(end).tolist() == [[0, 0, 0]]


def test_with_scores_running_out_of_moves_gives_everyone_the_middle():
    game = make_game(variant(Coins, max_moves=2))
    assert game.scale.in_units(game.results(replay(game, [0, 0])), np.arange(3)).tolist() == [[8, 8, 8]]


def test_a_list_is_noticed_even_if_no_random_game_ends():
    def step(self, state, move):
        return (state[0] - 1, 0) if move == 1 else (40, 0)

    rules = variant(LastStone, step=step)(players=2, stones=40)
    assert make_game(rules).facts.several
    unsurveyed = make_game(rules, "large")
    assert unsurveyed.results(replay(unsurveyed, [0] * 40)).tolist() == [[-1, 1]]


def test_a_list_is_noticed_in_rules_too_slow_for_the_checks_to_finish_a_game(monkeypatch):
    monkeypatch.setattr("envs.adapters.load_class.measure_slowness", lambda rules: 256)
    assert make_game(LastStone(players=2, stones=100), "large").facts.several


def ending_with(answer):
    return lambda self, state: None if state[0] else answer


@pytest.mark.parametrize(
    ("players", "outcome", "words"),
    [
        (3, ending_with([1, -1]), "gave [1, -1], which has the wrong length; num_players is 3"),
        (2, ending_with([1, -1, -1]), "wrong length"),
        (3, ending_with(1), "gave 1; with 3 players it should give None until the end, and then a list of 3"),
        (3, ending_with([1, 0, 5]), "5 is out of range; it should be 1, 0 or -1 for player 2"),
        (3, ending_with([1, None, 0]), "None is out of range"),
        (2, lambda self, state: None if state[0] else [1, -1] if state[1] else -1, "a list at every end"),
    ],
)
def test_a_wrong_outcome_is_refused_and_named(players, outcome, words):
    message = refusal(variant(LastStone, outcome=outcome)(players))
    assert ".outcome(" in message and words in message


def test_a_batched_game_ends_for_everyone_at_once():
    rules = variant(BatchedStones, outcome=lambda self, states: np.where(states[:, :1] > [0, 1, 0], ONGOING, 0))
    assert "for every player, or for none" in refusal(rules)


def test_the_digest_notices_a_change_to_the_last_players_result_alone():
    edited = variant(LastStone, outcome=lambda self, state: None if state[0] else [*LastStone().outcome(state)[:2], 0])
    assert make_game(edited).changed_rules(make_game(LastStone).rules_digest()) == ["outcome for each player"]


def test_a_secret_that_changes_only_the_last_players_result_is_refused_with_both_remedies():
    class Secret:
        num_players = 3
        num_actions = 2

        def initial(self):
            return ()

        def to_play(self, state):
            return len(state)

        def legal(self, state):
            return [0, 1]

        def step(self, state, move):
            return (*state, move)

        def outcome(self, state):
            return [0, 0, 1 if state[0] == state[2] else -1] if len(state) == 3 else None

        def observe(self, state):
            return [len(state)]

    with pytest.raises(UserError, match=r"(?s)def view\(self, state, player\).*perfect_information = True"):
        make_game(Secret).refuse_hidden_information()


def test_a_list_of_chances_that_is_changed_in_place_is_read_again():
    class Loaded(LastStone):
        odds = []

        def chances(self, state):
            self.odds[:] = [(1, 1 / state[0]), (2, 1 - 1 / state[0])]
            return self.odds if state[0] > 3 else None

    game = make_game(Loaded)
    assert game.chances(replay(game, [2])).probabilities == pytest.approx([1 / 5, 4 / 5])


@dataclass
class Pile:
    stones: list
    game: object
    notes: dict = field(default_factory=dict, compare=False)


class Piles:
    num_actions = 1
    num_players = 1
    calls = 0
    careless = False

    def initial(self):
        return Pile([1, 1, 1], self)

    def legal(self, state):
        self.calls += 1
        state.notes["calls"] = len(state.stones)
        if self.careless:
            state.stones.append(1)
        return [0]

    def step(self, state, move):
        return Pile(state.stones[1:], self)

    def outcome(self, state):
        return None if state.stones else 1

    def observe(self, state):
        return [len(state.stones)]


def test_a_dataclass_may_fill_in_a_cache_but_not_change_its_content():
    rules = Piles()
    game = make_game(rules).for_self_play(large=True)
    assert game.outcome(replay(game, [0, 0, 0]))[0] == 1
    rules.careless = True
    with pytest.raises(UserError, match="legal.*mutated"):
        game.initial(1)
