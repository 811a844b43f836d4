import sys
from random import Random

import numpy as np
import pyspiel
import pytest

from envs.adapters.identity.rules_digest import changed_rules
from envs.adapters.openspiel.rules import HISTORY_FREE, SHOWING_LEGAL, OpenSpielRules
from envs.arrays import ONGOING
from envs.chance import branches
from envs.errors import UserError
from envs.game import replay
from envs.random_moves import random_moves
from envs.registry import make_game
from rl.exact.table import enumerate_positions
from rl.runs.presets import resolve
from rl.runs.trainers import check_sizes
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
def test_every_fitting_game_has_a_preset_and_follows_openspiel(monkeypatch, name):
    monkeypatch.setattr("rl.nets.positions._PYTHON_GAMES", 4)  # enough to choose a preset
    game, config = resolve(None, {"game": f"openspiel:{name}"}, {})
    check_sizes(game, config)
    random = np.random.default_rng(0)
    ours = game.initial(1)
    theirs = pyspiel.load_game(name).new_initial_state()
    first = theirs.current_player()
    for _ in range(60):
        if theirs.is_terminal():
            assert game.outcome(ours)[0] == np.sign(theirs.returns()[first])
            break
        player = theirs.current_player() != first
        tensor = theirs.observation_tensor()
        seen = game.observe(ours).ravel()
        assert (game.to_play(ours)[0], game.outcome(ours)[0]) == (player, ONGOING)
        assert np.flatnonzero(game.legal(ours)).tolist() == theirs.legal_actions()
        same = 27 if name == "dots_and_boxes" else len(tensor)  # the plane of what is empty
        board = np.prod(game.facts.planes_shape)
        assert np.array_equal(seen[:same], np.float32(tensor[:same])) and set(seen[len(tensor) : board]) == {player}
        assert np.flatnonzero(seen[board:]).tolist() == ([] if name in SHOWING_LEGAL else theirs.legal_actions())
        action = random.choice(theirs.legal_actions())
        ours = game.step(ours, np.array([action]))
        theirs = theirs.child(action)


@pytest.mark.parametrize("name", ["pig", "backgammon", "einstein_wurfelt_nicht", "2048", "cliff_walking"])
def test_a_game_with_chance_or_one_player_follows_openspiel(name):
    game = make_game(f"openspiel:{name}", "large")
    random = np.random.default_rng(0)
    ours = game.initial(1)
    theirs = pyspiel.load_game(name).new_initial_state()
    while not theirs.is_terminal():
        _, moves, probabilities = branches(game, ours)
        odds = sorted(theirs.chance_outcomes()) if theirs.is_chance_node() else [(a, 0) for a in theirs.legal_actions()]
        assert moves.tolist() == [move for move, _ in odds] and probabilities == pytest.approx([p for _, p in odds])
        move = random_moves(game, ours, random)
        ours = game.step(ours, move)
        theirs = theirs.child(move[0])
    assert game.scale.in_units(game.outcome(ours)[0]) == pytest.approx(theirs.returns()[0])


def test_tic_tac_toe_has_the_known_positions_and_our_numbering():
    game = make_game("openspiel:tic_tac_toe")
    table = enumerate_positions(game)
    assert (len(table.states), table.ongoing.sum(), table.values[0]) == (5478, 4520, 0)
    assert game.render(replay(game, [1, 3])[0]) == ".x.\no..\n..."


@pytest.mark.parametrize("name", [*HISTORY_FREE, "hex(board_size=3,swap=True)", "havannah(board_size=3,swap=True)"])
def test_states_that_share_a_key_look_alike(name):
    rules = make_game(f"openspiel:{name}").rules
    random = Random(0)
    seen = {}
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


@pytest.mark.parametrize(("rows", "columns", "lines"), [(3, 1, 10), (5, 1, 16), (5, 3, 38)])
@pytest.mark.slow
def test_dots_and_boxes_on_a_tall_board_is_played_to_its_last_line(monkeypatch, rows, columns, lines):
    monkeypatch.setattr("envs.adapters.measure.survey.MOST_POSITIONS", 3000)
    game = make_game(f"openspiel:dots_and_boxes(num_rows={rows},num_cols={columns})")
    assert game.max_moves == lines
    assert set(game.rollouts(game.initial(50), np.random.default_rng(0))) == {1, -1}  # the boxes are odd in number


@pytest.mark.parametrize(
    ("name", "length"),
    [("tic_tac_toe", 10), ("dots_and_boxes", 13), ("dots_and_boxes(num_rows=2,num_cols=1)", 7), ("othello", 129)],
)
def test_a_length_that_suffices_stays_as_stored_runs_and_scores_have_it(name, length):
    assert make_game(f"openspiel:{name}").max_moves == length


def test_a_game_goes_on_past_its_stated_length_until_openspiel_ends_it(monkeypatch):
    monkeypatch.setattr("envs.adapters.openspiel.rules.MAX_MOVES", 3)
    game = make_game("openspiel:go(board_size=5)")
    assert game.outcome(replay(game, [0, 1, 2, 3]))[0] == ONGOING
    assert game.outcome(replay(game, [0, 1, 2, 3, 25, 25]))[0] == -1  # two passes, and the komi decides


def test_pig_ends_at_a_near_horizon_which_counts_no_rolls_of_the_die():
    game = make_game("openspiel:pig(winscore=50,horizon=4)")
    three_sixes = [0, 5] * 3
    assert game.outcome(replay(game, three_sixes))[0] == ONGOING
    assert game.outcome(replay(game, [*three_sixes, 1]))[0] == 0


def test_the_network_sees_the_die_in_einstein():
    game = make_game("openspiel:einstein_wurfelt_nicht")
    assert len({game.observe(replay(game, [0, 0, face])).tobytes() for face in range(6)}) == 6


@pytest.mark.parametrize("name", SHOWING_LEGAL)
def test_a_tensor_that_is_said_to_show_the_legal_moves_does(name):
    rules = OpenSpielRules(pyspiel.load_game(name))
    random = Random(0)
    seen = {}
    state = rules.initial()
    for _ in range(300):
        if state.current_player() >= 0:
            assert seen.setdefault(rules.observe(state), state.legal_actions()) == state.legal_actions()
        state = state.child(random.choice(state.legal_actions()[:4]))
        if state.is_terminal() or random.random() < 0.1:
            state = rules.initial()


def test_a_stored_run_that_does_not_name_net_legal_keeps_its_inputs_and_its_digest():
    # As version 0.1.0 recorded it.
    stored = {"observe": "023af232a6dae372", "max_moves": "52bdaf0199445ca8", "legal or step": "976a21acaa2bd2af"}
    game, config = resolve(None, {}, {"game": "openspiel:einstein_wurfelt_nicht", "survey": "large"})
    assert game.observation_shape == (301,) and not config.net.legal and not changed_rules(stored, game)


def test_go_keeps_the_windows_network_although_it_is_shown_the_legal_moves():
    _, config = resolve(None, {"game": "openspiel:go(board_size=5)"}, {})
    assert config.net.legal and config.net.kind == "windows"


def test_oware_that_outlasts_its_stated_length_is_an_error_that_names_it():
    game = make_game("openspiel:oware(num_houses_per_player=14,num_seeds_per_house=20)")
    with pytest.raises(UserError, match=r"oware.* after 1,00\d moves"):
        game.rollouts(game.initial(50), np.random.default_rng(0))


def test_a_game_has_one_name_however_it_is_typed():
    spellings = ["openspiel:breakthrough(rows=6,columns=8)", "OpenSpiel: Breakthrough( rows = 6 )"]
    assert {make_game(spelling).name for spelling in spellings} == {"openspiel:breakthrough(rows=6)"}


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("dark_chess", "no information state"),
        ("markov_soccer", "no information state"),
        ("pig(players=7)", "for 7 players, and the limit is 6"),
        ("negotiation", "how likely its chance events are"),
        ("mfg_crowd_modelling", "mean-field"),
        ("dark_hex_ir", "the same view in two positions, but observe differs"),
        ("morpion_solitaire", "no observation tensor"),
        ("tictactoe", "Did you mean openspiel:tic_tac_toe?"),
        ("breakthrough(row=6)", "Unknown parameter 'row'"),
        ("breakthrough(rows=6", "closing bracket"),
        ("hex(num_rows=2,num_cols=4,swap=True)", "needs a square board"),
        ("hex(board_size=3,num_rows=4,swap=True)", "needs a square board"),
        ("hex(board_size=1)", "there is no legal move"),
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
