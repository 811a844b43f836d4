import sys
from random import Random

import numpy as np
import pyspiel
import pytest

from envs.adapters.openspiel import HISTORY_FREE
from envs.errors import UserError
from envs.game import ONGOING, replay
from envs.registry import make_game
from rl.exact import enumerate_positions
from rl.learn.trainer import check_sizes
from rl.runs.presets import resolve
from tests.plain_games import random_states

TYPES = pyspiel.GameType
FITTING = [
    kind.short_name
    for kind in pyspiel.registered_games()
    if (kind.dynamics, kind.chance_mode) == (TYPES.Dynamics.SEQUENTIAL, TYPES.ChanceMode.DETERMINISTIC)
    and (kind.information, kind.utility) == (TYPES.Information.PERFECT_INFORMATION, TYPES.Utility.ZERO_SUM)
    and kind.default_loadable
    and kind.provides_observation_tensor
]


@pytest.mark.parametrize("name", FITTING)
def test_every_fitting_game_has_a_preset_and_follows_openspiel(name):
    game, config = resolve(None, {"game": f"openspiel:{name}"}, {})
    check_sizes(game, config)
    random, ours, theirs = np.random.default_rng(0), game.initial(1), pyspiel.load_game(name).new_initial_state()
    first = theirs.current_player()
    for _ in range(60):
        if theirs.is_terminal():
            assert game.outcome(ours)[0] == np.sign(theirs.returns()[first])
            break
        player, tensor, seen = theirs.current_player() != first, theirs.observation_tensor(), game.observe(ours).ravel()
        assert (game.to_play(ours)[0], game.outcome(ours)[0]) == (player, ONGOING)
        assert np.flatnonzero(game.legal(ours)).tolist() == theirs.legal_actions()
        same = 27 if name == "dots_and_boxes" else len(tensor)  # the plane of what is empty
        assert np.array_equal(seen[:same], np.float32(tensor[:same])) and set(seen[len(tensor) :]) == {player}
        action = random.choice(theirs.legal_actions())
        ours, theirs = game.step(ours, np.array([action])), theirs.child(action)


def test_tic_tac_toe_has_the_known_positions_and_our_numbering():
    game = make_game("openspiel:tic_tac_toe")
    table = enumerate_positions(game)
    assert (len(table.states), table.ongoing.sum(), table.values[0]) == (5478, 4520, 0)
    assert game.render(replay(game, [1, 3])[0]) == ".x.\no..\n..."


@pytest.mark.parametrize("name", [*HISTORY_FREE, "hex(board_size=3,swap=True)", "havannah(board_size=3,swap=True)"])
def test_states_that_share_a_key_look_alike(name):
    rules, random, seen = make_game(f"openspiel:{name}").rules, Random(0), {}
    for _ in range(40):
        state = rules.initial()
        while not state.is_terminal() and state.move_number() < 12:
            assert seen.setdefault(rules.identity(state), rules.observe(state)) == rules.observe(state)
            state = state.child(random.choice(state.legal_actions()[:3]))


def test_chess_remembers_repetitions_and_white_is_player_0():
    game = make_game("openspiel:chess")

    def after(moves):
        state = pyspiel.load_game("chess").new_initial_state()
        for move in moves.split():
            state.apply_action(state.string_to_action(move))
        return game.outcome(replay(game, state.history()))[0]

    assert after("f3 e5 g4 Qh4#") == -1
    assert (after("Nf3 Nf6 Ng1 Ng8"), after("Nf3 Nf6 Ng1 Ng8 " * 2)) == (ONGOING, 0)


def test_moves_have_openspiels_names():
    game = make_game("openspiel:chess")
    start = game.initial(1)
    assert {"e4", "Nf3"} < {game.move_name(start[0], action) for action in np.flatnonzero(game.legal(start))}


def test_returns_of_any_size_become_their_sign():
    game = make_game("openspiel:dots_and_boxes(utility_margin=True)")
    assert set(game.outcome(random_states(game, 40))) == {1, 0, -1, ONGOING}


def test_rollouts_win_as_often_as_random_play_is_known_to():
    game = make_game("openspiel:tic_tac_toe")
    outcomes = game.rollouts(game.initial(4000), np.random.default_rng(0))
    assert [(outcomes == result).mean() for result in (1, -1)] == pytest.approx([0.585, 0.288], abs=0.025)


def test_a_game_has_one_name_however_it_is_typed():
    spellings = ["openspiel:breakthrough(rows=6,columns=8)", "OpenSpiel: Breakthrough( rows = 6 )"]
    assert {make_game(spelling).name for spelling in spellings} == {"openspiel:breakthrough(rows=6)"}


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("backgammon", "it has chance"),
        ("phantom_ttt", "perfect information"),
        ("oshi_zumo", "not turn-based"),
        ("chinese_checkers(players=3)", "not for two players"),
        ("cliff_walking", "not zero-sum"),
        ("morpion_solitaire", "no observation tensor"),
        ("tictactoe", "Did you mean openspiel:tic_tac_toe?"),
        ("breakthrough(row=6)", "Unknown parameter 'row'"),
        ("breakthrough(rows=6", "closing bracket"),
    ],
)
def test_another_game_is_refused_with_what_it_lacks(capfd, name, words):
    with pytest.raises(UserError) as caught:
        make_game(f"openspiel:{name}")
    assert words in str(caught.value) and not capfd.readouterr().err


def test_without_openspiel_the_message_says_how_to_install_it(command, monkeypatch):
    monkeypatch.setitem(sys.modules, "pyspiel", None)
    result = command("rl.solve", "--game", "openspiel:hex")
    assert result.returncode == 2 and 'pip install -e ".[games]"' in result.stderr
