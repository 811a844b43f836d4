from types import SimpleNamespace

import numpy as np
import pytest

from envs.errors import UserError
from envs.facts import Facts
from envs.registry import make_game
from rl.nets.build import build_network
from rl.runs.fitting import RULES, Traits, fitted_preset, preset_for
from rl.runs.formulas import FORMULAS
from rl.runs.presets import resolve
from rl.settings import PRESETS
from rl.settings.base import build, flatten
from rl.settings.files import read_toml
from rl.settings.games import Config, NetSettings
from tests.own_games import Wythoff
from tests.runs import ROOT


@pytest.mark.parametrize(
    ("game", "preset"),
    [
        ("tictactoe", "tictactoe"),
        ("mnk:5,2,3", "small-board"),
        ("connect4:5,5", "small-board"),
        ("connect4:6,5", "connect4"),
        ("mnk:6,5,4", "gomoku"),
        ("hex:3", "large-board"),
        (f"{ROOT}/examples/nim.py:Nim", "small-game"),
        (f"{ROOT}/examples/pig.py:Pig(goal=4)", "chance"),
    ],
)
def test_a_game_gets_the_preset_for_its_kind_and_size(game, preset):
    assert preset_for(make_game(game)) == preset


def test_every_rule_names_only_presets_traits_settings_and_formulas_that_exist():
    presets = {path.stem for path in PRESETS.glob("*.toml")}
    traits = {*dir(Traits(make_game("tictactoe"))), "cells_at_most", "core_minutes_at_least"}
    assert {choice["preset"] for choice in RULES["choices"]} == presets - {"alphazero"}
    for rule in [*RULES["choices"], *RULES["changes"]]:
        assert rule["when"].keys() <= traits
    for change in RULES["changes"]:
        assert change.keys() <= {"when", "set", "work_out"}
        assert set(np.atleast_1d(change["when"].get("preset", []))) <= presets
        build(Config, flatten(change.get("set", {})))
    assert {change["work_out"] for change in RULES["changes"] if "work_out" in change} == FORMULAS.keys()


@pytest.mark.parametrize(("threads", "size"), [(1, 1024), (2, 1024), (3, 2048), (16, 8192), (256, 16_384)])
def test_every_thread_gets_512_games_up_to_a_limit_and_the_batch_grows_alike(threads, size):
    settings = fitted_preset(make_game("mnk:6,5,4"), threads)
    assert settings["selfplay.games"] == settings["learn.batch"] == size


def test_a_small_game_with_chance_gets_a_shorter_budget_and_ignores_the_threads():
    settings = fitted_preset(make_game(f"{ROOT}/examples/pig.py:Pig(goal=4)"), 16)
    assert (settings["iterations"], settings["selfplay.games"]) == (40, 256)


@pytest.mark.filterwarnings("ignore:player 1 wins every game")
def test_the_preset_makes_few_samples_at_a_time_of_a_large_observation():
    seen = type("Seen", (Wythoff,), {"observe": lambda self, state: np.arange(100_000) == state[0], "max_moves": 2})
    _, config = resolve(None, {"game": seen}, {})
    assert 400_000 * max(config.selfplay.games * config.selfplay.moves, config.learn.batch) <= 2**26


def test_a_first_layer_that_is_too_large_is_refused_with_the_limit():
    game = SimpleNamespace(observation_shape=(2**20,), num_actions=3, facts=Facts())
    with pytest.raises(UserError, match="1,048,576 observed numbers .* the limit is 200,000,000"):
        build_network(game, NetSettings(width=192), 0)


@pytest.mark.parametrize("threads", [1, 64])
def test_the_rules_change_nothing_in_the_preset_that_tic_tac_toe_takes_without_them(threads):
    assert fitted_preset(make_game("tictactoe"), threads) == read_toml(PRESETS / "tictactoe.toml")


@pytest.mark.slow
def test_the_table_learns_more_slowly_where_a_position_sums_hundreds_of_rows():
    game, config = resolve(None, {"game": "openspiel:quoridor(players=4,board_size=5)", "threads": 1}, {})
    rows = build_network(game, config.net, 0).features.usually_selected
    assert rows > 300
    assert rows * config.learn.rate * config.learn.table_rate_factor < 0.1


@pytest.mark.parametrize("preset", [None, "connect4"])
def test_more_minutes_or_threads_pick_a_larger_network_and_more_search(preset):
    def sizes(minutes, threads, **given):
        _, config = resolve(preset, {"game": "connect4", "minutes": minutes, "threads": threads, **given}, {})
        return np.array([config.net.width, config.selfplay.simulations, config.learn.replay_size])

    assert (sizes(1, 2) == sizes(10, 2)).all()
    assert (sizes(10, 2) < sizes(60, 2)).all()
    assert (sizes(60, 2) < sizes(480, 2)).all()
    assert (sizes(60, 16) == sizes(480, 2)).all()
    assert sizes(480, 2, **{"net.width": 40})[0] == 40


@pytest.mark.parametrize(("game", "direct"), [("othello", False), ("othello:6", False), ("hex:7", True)])
def test_a_game_whose_few_moves_turn_pieces_over_gets_no_direct_path(game, direct):
    assert fitted_preset(make_game(game), 1)["net.direct"] == direct


@pytest.mark.slow
def test_a_board_that_marks_its_legal_moves_turns_no_piece_over(shared_data):
    _, config = resolve(None, {"game": f"{shared_data.parent}/games/compiled_ultimate.py:Ultimate"}, {})
    assert config.net.direct


def test_a_night_on_a_large_board_keeps_no_more_samples_than_fit_in_a_laptop():
    samples = fitted_preset(make_game("hex:13"), 2, 480)["learn.replay_size"]
    assert 1_000_000 < samples < 2e9 / (2 * 169 + 6 * 169)


def test_the_preset_s_own_minutes_pick_the_same_sizes_however_they_are_asked_for():
    usual = {"game": "connect4", "threads": 16}
    unnamed = resolve(None, usual, {})[1]
    assert resolve("connect4", usual, {})[1] == unnamed
    assert resolve(None, usual | {"minutes": 10}, {})[1] == unnamed
    assert resolve(None, usual | {"iterations": 5}, {})[1].net.width < unnamed.net.width
