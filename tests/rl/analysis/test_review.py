"""The review, checked against plain solvers that share no code with it."""

import numpy as np
import pytest

from envs.notation.moves import states_along
from envs.random_play import random_plies
from rl.analysis.review import Reviewer
from rl.analysis.verdicts import NoSolver, solver_for
from rl.players.strength import Strength
from tests.untrained import untrained


class Subtraction:
    """Take one stone or two. Whoever takes the last wins, so a multiple of three is lost for the mover."""

    all_moves = [1, 2]

    def initial(self):
        return (10, 0)

    def to_play(self, state):
        return state[1]

    def legal(self, state):
        return [take for take in self.all_moves if take <= state[0]]

    def step(self, state, take):
        return (state[0] - take, 1 - state[1])

    def outcome(self, state):
        return None if state[0] else (1 if state[1] else -1)

    def observe(self, state):
        return list(state)


class Wager:
    """The first player banks 4, or throws a coin for 0 or 10. Then the second player takes 1 or 3 from that."""

    all_moves = ["bank", "throw", "one", "three"]
    score_range = (-3, 10)

    def initial(self):
        return ("choose", 0)

    def to_play(self, state):
        return int(state[0] == "take")

    def chances(self, state):
        return [(0, 0.5), (1, 0.5)] if state[0] == "coin" else None

    def legal(self, state):
        return ["bank", "throw"] if state[0] == "choose" else ["one", "three"]

    def step(self, state, move):
        if state[0] == "coin":
            return ("take", 10 * move)
        if state[0] == "choose":
            return ("take", 4) if move == "bank" else ("coin", 0)
        return ("over", state[1] - (1 if move == "one" else 3))

    def outcome(self, state):
        return state[1] if state[0] == "over" else None

    def observe(self, state):
        return [state[0] == "take", state[1]]


class Guess:
    """The first player hides a coin in one hand, and the second guesses which."""

    num_actions = 2

    def initial(self):
        return ()

    def to_play(self, state):
        return len(state) % 2

    def legal(self, state):
        return [0, 1]

    def step(self, state, move):
        return (*state, move)

    def outcome(self, state):
        return None if len(state) < 2 else (-1 if state[0] == state[1] else 1)

    def observe(self, state):
        return [len(state)]


def model_of(rules):
    return untrained(f"{__file__}:{rules.__name__}")


def review(model, solver, moves):
    return Reviewer(model, solver, Strength(400)).review(model.game.initial(1), moves)


def random_games(game, count):
    random = np.random.default_rng(0)
    for _ in range(count):
        yield [int(ply.moves[0]) for ply in random_plies(game, game.initial(1), random)]


def values_by_hand(moves):
    """Of `Subtraction`: what the mover has before each move, and after it."""
    stones = 10
    for move in moves:
        before = 1 if stones % 3 else -1
        stones -= move + 1
        yield before, -1 if stones % 3 else 1


@pytest.mark.parametrize(("make_solver", "kind"), [(solver_for, "proven"), (NoSolver, "likely")])
def test_the_mistakes_are_the_moves_that_turn_a_win_into_a_loss(make_solver, kind):
    model = model_of(Subtraction)
    solver = make_solver(model.game)
    found = []
    for moves in random_games(model.game, 4):
        reviewed = review(model, solver, moves)
        by_hand = list(values_by_hand(moves))
        assert [move.value for move in reviewed] == [after for _, after in by_hand]
        assert [move.mistake for move in reviewed] == [kind if after < before else None for before, after in by_hand]
        assert {move.exact for move in reviewed} == {kind == "proven"}
        found += [move for move in reviewed if move.mistake]
    assert found and all(move.better[:2] == (1 - move.turn.action, 1) for move in found)


def test_the_solver_proves_what_it_reaches_and_the_search_judges_the_rest():
    model = model_of(Subtraction)
    moves = [1, 1, 0, 0, 1, 0, 0]  # it leaves 8, 6, 5, 4, 2, 1 and 0
    late = [state for state, _ in states_along(model.game, model.game.initial(1), moves)][3:]
    reached = set(model.game.keys(np.concatenate(late)).tolist())
    solver = solver_for(model.game)

    class OnlyTheEnd(NoSolver):
        def verdicts(self, state, budget):
            is_reached = self.game.keys(state)[0] in reached
            return solver.verdicts(state, budget) if is_reached else super().verdicts(state, budget)

    reviewed = review(model, OnlyTheEnd(model.game), moves)
    assert [move.mistake for move in reviewed] == ["likely", None, None, "proven", "proven", "proven", None]


@pytest.mark.parametrize("make_solver", [solver_for, NoSolver])
def test_a_bad_roll_is_no_mistake_and_each_value_is_the_movers(make_solver):
    model = model_of(Wager)
    throw, take = review(model, make_solver(model.game), [1, 0, 2])
    scores = [model.game.scale.in_units(move.value, move.turn.player) for move in (throw, take)]
    assert scores == pytest.approx([5 - 3, 1], abs=0.3)
    assert (throw.mistake, take.turn.ply, take.better.action) == (None, 2, 3)


def test_nothing_is_proven_in_a_game_that_hides_something():
    model = model_of(Guess)
    reviewed = review(model, solver_for(model.game), [0, 1])
    assert [move.exact for move in reviewed] == [False, False]
    assert "proven" not in [move.mistake for move in reviewed]
