import numpy as np
import pytest

from envs.game import replay
from envs.registry import make_game
from rl.algorithm.regret import faded_prior, regret_matching, sampled_value
from rl.learn.regret import table, walk
from rl.learn.regret.known_states import KnownStates
from rl.learn.regret.play import RegretPlay
from rl.learn.regret.recurring import views_recur
from rl.learn.regret.table import Table
from rl.learn.regret.views import Views
from rl.learn.regret.walk import Walk
from rl.settings.games import SearchSettings, SelfPlaySettings
from tests.tabletop import ForgetfulPoker, HotPotato, OneCardPoker

PASS, BET = 0, 1


class Digits:
    """Two players write digits in turn, and see only their own. The first wants a high remainder."""

    num_actions = 3
    score_range = (-3, 3)

    def __init__(self, length=5):
        self.length = length

    def initial(self):
        return ()

    def to_play(self, digits):
        return len(digits) % 2

    def legal(self, digits):
        return [0, 2] if digits[-2:-1] == (1,) else [0, 1, 2]

    def step(self, digits, move):
        return (*digits, move)

    def outcome(self, digits):
        return int("".join(map(str, digits))) % 7 - 3 if len(digits) == self.length else None

    def view(self, digits, player):
        return digits[player::2], len(digits)


class GuessTheCoin:
    """A solitaire. The coin is heads three times in four, and a player who pays a fifth may look first."""

    num_players = 1
    all_moves = ["look", "heads", "tails"]
    score_range = (-1, 1)

    def initial(self):
        return (None, ())

    def chances(self, state):
        return [(1, 0.75), (2, 0.25)] if state[0] is None else None

    def legal(self, state):
        return self.all_moves[len(state[1]) :]

    def step(self, state, move):
        return (move, ()) if state[0] is None else (state[0], (*state[1], move))

    def outcome(self, state):
        coin, moves = state
        if not moves or moves[-1] == "look":
            return None
        return (moves[-1] == self.all_moves[coin]) - 0.2 * ("look" in moves)

    def view(self, state, player):
        return (state[0] if state[1] else None, state[1])


class UnseenPotato(HotPotato):
    def view(self, state, player):
        return state[0]


@pytest.fixture(scope="module")
def poker():
    return make_game(OneCardPoker)


def knowing_nothing(game, value=0.0):
    return lambda states: (np.zeros((len(states), game.num_actions), np.float32), np.full(len(states), value))


def regret_play(game, games=256, rounds=8, evaluate=None):
    settings = SelfPlaySettings(moves=rounds, simulations=64, caution=2)
    evaluate = evaluate or knowing_nothing(game)
    return RegretPlay(game, evaluate, SearchSettings(), settings, games, np.random.default_rng(0))


def walked(game, evaluate, deals, lines=1000, seat=0):
    views = Views(KnownStates(game), evaluate, Table(), caution=1.0)
    settings = SelfPlaySettings(simulations=lines, random_moves=0)
    done = Walk(views, settings, seat, deals, np.random.default_rng(0))
    return done, *done.run()


def target_at(samples, game, moves):
    """The policy that `samples` teach for the view after `moves`."""
    is_there = (samples["observation"] == game.observe(replay(game, moves))).all(axis=1)
    return samples["policy"][is_there][0]


def test_with_no_regrets_the_policy_is_the_prior():
    assert regret_matching(np.zeros(2), np.array([0.8, 0.2]), 1.0) == pytest.approx([0.8, 0.2])


def test_after_many_visits_moves_are_played_by_their_positive_regrets():
    legal = np.array([True, True, True, False])
    prior = faded_prior(np.array([0.0, 0.0, 1.0, 0.0]), legal, np.array(1e9))
    assert regret_matching(np.array([3e6, 1e6, -5e6, 0]), prior, 1.0) == pytest.approx([0.75, 0.25, 0, 0], abs=1e-5)


def test_a_walk_finds_the_textbooks_regrets(monkeypatch):
    """The second player always writes a 2, so that nothing is left to luck."""
    monkeypatch.setattr(walk, "OFTEN", 0)
    game = make_game(Digits)

    def evaluate(states):
        logits = np.where(game.to_play(states)[:, None] == 0, [0.0, 1.0, -0.5], [-200.0, -200.0, 0.0])
        return logits.astype(np.float32), np.zeros(len(states))

    def policy_of(state):
        weights = np.exp(evaluate(state)[0][0].astype(np.float64))[game.legal(state)[0]]
        return weights / weights.sum()

    expected = {}

    def add_regrets(state, regrets):
        expected[int(game.keys(state)[0])] = regrets

    value = sampled_value(game, game.initial(1), 0, policy_of, add_regrets, np.random.default_rng(0))
    done, rows, regrets, values = walked(game, evaluate, deals=1)
    keys = game.keys(done.known.states[done.views.rows["node"][rows]]).tolist()
    assert len(keys) == len(expected) == 1 + 3 + 8
    for key, found, legal in zip(keys, regrets, done.views.legal(rows), strict=True):
        assert found[legal] == pytest.approx(expected[key], abs=1e-6)
    assert values[-1] == pytest.approx(value, abs=1e-6)


@pytest.mark.parametrize("lines", [1, 1000])
def test_uniform_poker_is_worth_an_eighth_however_few_moves_are_tried(poker, lines):
    done, rows, _, values = walked(poker, knowing_nothing(poker), deals=20_000, lines=lines)
    is_first_turn = np.array(
        [len(done.known.line_to(node)) == 1 for node in done.views.rows["node"][: len(done.views)]]
    )
    assert 2 * values[is_first_turn[rows]].mean() == pytest.approx(1 / 8, abs=0.03)


def test_the_average_policy_nears_kuhns_equilibrium(poker):
    """The second player's is unique: bluff a third of jacks, call with a third of queens, and always bet a king."""
    play = regret_play(poker, games=1024)
    for _ in range(12):
        samples, _ = play.play()
    deal = OneCardPoker().deals.index
    assert target_at(samples, poker, [deal((1, 0)), PASS])[BET] == pytest.approx(1 / 3, abs=0.05)
    assert target_at(samples, poker, [deal((0, 1)), BET])[BET] == pytest.approx(1 / 3, abs=0.05)
    assert target_at(samples, poker, [deal((0, 2)), PASS])[BET] > 0.99


def test_a_solitaire_pays_to_see_what_is_hidden():
    """Looking scores 0.8, and guessing heads 0.75. A player that could see the coin would never pay."""
    game = make_game(GuessTheCoin)
    play = regret_play(game)
    for _ in range(3):
        samples, _ = play.play()
    assert target_at(samples, game, [1])[0] > 0.95


def test_a_view_that_is_met_once_takes_a_step_towards_the_better_move(poker):
    play = regret_play(poker, games=2, rounds=1)
    views = Views(play.known, play.evaluate, Table(), caution=2.0)
    node = play.known.follow(np.array([0]), np.array([0]))
    rows = views.find(node)
    views.add_regrets(rows, np.array([[-0.5, 0.5]]), np.zeros(1))
    assert views.average_policy(rows)[0] == pytest.approx([1.5 / 4, 2.5 / 4])
    assert len(views.worth_keeping().keys) == 0


@pytest.mark.parametrize("rules", [ForgetfulPoker, OneCardPoker(3)])
def test_play_resumes_exactly_without_the_states_that_it_knew(rules):
    game = make_game(rules)
    unbroken = regret_play(game, games=32, rounds=2)
    unbroken.play()
    resumed = regret_play(game, games=32, rounds=2)
    resumed.restore(unbroken.state())
    expected, _ = unbroken.play()
    found, _ = resumed.play()
    assert len(found["value"])
    assert all(np.array_equal(found[name], expected[name]) for name in expected)


def test_a_full_table_keeps_the_views_that_are_met_most(monkeypatch):
    monkeypatch.setattr(table, "MOST_ENTRIES", 4)
    old = Table(np.array([5, 7], np.uint64), np.array([9.0, 1.0]), np.ones((2, 1)), np.zeros((2, 1)))
    new = Table(np.array([6, 2], np.uint64), np.array([2.0, 3.0]), np.full((2, 2), 4.0), np.zeros((2, 2)))
    kept = old.updated(new)
    assert kept.keys.tolist() == [2, 5]
    assert kept.regrets.tolist() == [[4, 4], [1, 0]]


def test_a_long_game_keeps_to_its_room_and_asks_the_network_at_the_horizon(monkeypatch):
    monkeypatch.setattr(walk, "HORIZON", 1)
    game = make_game(Digits(length=40))
    done, _, regrets, _ = walked(game, knowing_nothing(game, value=0.5), deals=4, lines=3)
    assert done.steps < 40 * (4 * 4 + 2)
    assert done.lengths.tolist() == [40] * 4
    first_turn = regrets[-1]
    assert np.sort(np.unique(first_turn, return_counts=True)[1])[-1] >= 2  # both moves that were played out got 0.5


def test_a_long_game_gets_fewer_deals(monkeypatch):
    monkeypatch.setattr("rl.learn.regret.play.ROUND_WORK", 2000)
    monkeypatch.setattr("rl.learn.regret.play.ITERATION_WORK", 4000)
    play = regret_play(make_game(Digits(length=14)), games=10_000, rounds=1000)
    _, counts = play.play()
    assert 4000 / 2 < counts["simulations"] < 4 * 4000


def test_games_that_never_end_are_cut_off():
    game = make_game(UnseenPotato)

    def never_dropping(states):
        return np.tile(np.float32([0, -200]), (len(states), 1)), np.zeros(len(states))

    game.max_moves = 30
    done, *_ = walked(game, never_dropping, deals=2)
    assert done.lengths.tolist() == [30, 30]


def test_views_recur_in_kuhns_poker_and_not_in_a_long_game(poker):
    assert views_recur(poker)
    assert not views_recur(make_game(Digits(length=40)))
