"""The search where each player has a result of their own."""

from functools import cache

import numpy as np
import pytest

from envs.game import replay
from envs.registry import make_game
from rl.algorithm.several import SearchForEachSeat
from rl.runs.benchmark import signature
from rl.search.searcher import RootRule, Searcher
from rl.search.trace import plain_rule, trace
from rl.settings.games import SearchSettings
from tests.tabletop import Coins, DiceRace, LastStone, Teams, Trust


class Tree:
    """Three players, and a game written out in full: a turn is (player, what each move leads to)."""

    num_players = 3
    num_actions = 2

    def __init__(self, tree):
        self.tree = tree

    def at(self, state):
        return self.at(state[:-1])[1 + state[-1]] if state else self.tree

    def initial(self):
        return ()

    def to_play(self, state):
        return 0 if self.outcome(state) else self.at(state)[0]

    def legal(self, state):
        return [0, 1]

    def step(self, state, move):
        return (*state, move)

    def outcome(self, state):
        return self.at(state) if isinstance(self.at(state), list) else None

    def observe(self, state):
        return [*state, -1, -1, -1][:3]


FIRST, SECOND, THIRD = [1, -1, -1], [-1, 1, -1], [-1, -1, 1]
DRAW = [0, 0, 0]
RULES = {
    "stones": LastStone(3, 11),
    "teams": Teams(10),
    "coins": Coins(),
    "race": DiceRace(3, 5),
    "trust": Trust(),
    "kingmaker": Tree((0, (1, FIRST, THIRD), DRAW)),
    "two wins": Tree((0, (1, [1, 1, -1], SECOND), DRAW)),
    "extra turn": Tree((0, (0, THIRD, (0, SECOND, FIRST)), DRAW)),
}


@cache
def game_of(name):
    return make_game(RULES[name])


def arbitrary(game):
    def evaluate(states, legal=None):
        size = game.num_players + game.num_actions
        draws = np.array([np.random.default_rng(int(key)).uniform(-0.9, 0.9, size) for key in game.keys(states)])
        return draws[:, game.num_players :].astype(np.float32), draws[:, : game.num_players].astype(np.float32)

    return evaluate


def searched(name, simulations=200, moves=(), **settings):
    game = game_of(name)
    searcher = Searcher(game, arbitrary(game), SearchSettings(**settings))
    return searcher.search(replay(game, moves), RootRule(simulations))


@pytest.mark.parametrize("settings", [{}, {"algorithm": "gumbel"}, {"proofs": False}], ids=str)
@pytest.mark.parametrize("name", ["stones", "teams", "coins", "race"])
def test_visits_values_and_proofs_equal_the_plain_search(name, settings):
    game = game_of(name)
    settings = SearchSettings(**settings)
    rule = RootRule(60, root_wins=False)
    plain = SearchForEachSeat(game, arbitrary(game), plain_rule(settings, rule), settings.proofs)
    for moves in [[], [0]]:
        plain.nodes.clear()
        expected = plain.run(replay(game, moves), rule.simulations)
        _, root = Searcher(game, arbitrary(game), settings).grow(replay(game, moves), rule)
        assert [move.visits for move in root.moves] == [move.visits for move in expected.moves]
        assert [move.value for move in root.moves] == pytest.approx([move.value for move in expected.moves], abs=1e-5)
        assert root.seat_values == pytest.approx(expected.seat_values, abs=1e-5)
        assert root.proof == pytest.approx(expected.proof, abs=1e-5)


def test_network_values_are_counted_from_the_mover():
    game = game_of("stones")

    def mover_wins(states, legal=None):
        return np.zeros((len(states), 2), np.float32), np.tile(np.float32([0.5, -0.25, -0.75]), (len(states), 1))

    result = Searcher(game, mover_wins, SearchSettings()).search(replay(game, [0]), RootRule(0))
    assert result.first_seat_values.tolist() == [[-0.75, 0.5, -0.25]]
    assert result.value.tolist() == [0.5]


def test_each_player_chooses_for_their_own_result():
    result = searched("trust")
    assert result.proven[0]
    assert result.moves[0] == Trust.all_moves.index("keep")
    assert result.seat_values[0] == pytest.approx([-1 / 3, -1 / 3])  # 1 each, of 0 to 3


def test_a_move_that_only_decides_between_two_others_proves_nothing():
    result = searched("kingmaker")
    assert not result.proven[0]
    assert result.q[0].tolist() == [0, 0]  # half a win and half a loss, and the draw

    kingmaker = searched("kingmaker", moves=[0])
    assert kingmaker.proven[0]
    assert kingmaker.seat_values.tolist() == [[FIRST, THIRD][kingmaker.policy.argmax()]]


def test_a_win_proves_nothing_for_those_who_may_or_may_not_share_it():
    assert not searched("two wins").proven[0]


def test_a_win_through_extra_turns_is_proven():
    result = searched("extra turn")
    assert result.proven[0]
    assert result.seat_values.tolist() == [FIRST]


def test_a_win_at_once_has_every_seats_result():
    result = searched("stones", simulations=1, moves=[1, 1, 1, 1, 0])
    assert result.moves[0] == 1
    assert result.seat_values.tolist() == [THIRD]


def test_a_trace_gives_every_seats_value():
    game = game_of("trust")
    searcher = Searcher(game, arbitrary(game), SearchSettings())
    traced = [trace(searcher, RootRule(9, root_wins=False), replay(game, [1]), number) for number in (1, 2)]
    backed_up = sorted(simulation.seat_values for simulation in traced if simulation)
    assert backed_up[0] == pytest.approx((-1, 1))  # player 1 grabs


def test_the_benchmarks_signature_tells_games_for_several_apart():
    assert signature(game_of("stones")) == signature(game_of("stones")) != signature(game_of("race"))
