import inspect

import numpy as np
import onnxruntime
import pytest
import torch

from envs.errors import UserError
from envs.registry import make_game
from rl import api
from rl.nets.build import build_network
from rl.nets.evaluator import make_evaluator
from rl.nets.network import Inputs
from rl.nets.sparse.marks import read_marks
from rl.nets.sparse.shapes import choose_windows
from rl.runs.fitting import preset_for
from rl.runs.model import load_model
from rl.runs.presets import resolve
from rl.runs.stored_network import load_weights
from rl.settings.games import NetSettings
from tests.board_games import PawnRace, Relay
from tests.own_games import Kalah
from tests.toys import random_positions

BREAKTHROUGH = "openspiel:breakthrough(rows=6,columns=6)"
TINY = {
    "iterations": 2,
    "selfplay.games": 16,
    "learn.steps": 2,
    "learn.batch": 32,
    "threads": 1,
    "judge.every": 0,
    "net.width": 16,
}


def windows(game, **options):
    settings = {"kind": "windows", "width": 32, "depth": 1, "patterns": 256, "playable": True, "direct": True}
    network = build_network(game, NetSettings(**settings | options), 0)
    if network.head.direct is not None:
        network.head.direct.detach().normal_(0, 0.01, generator=torch.Generator().manual_seed(0))
    return network


def inputs_of(game, states):
    return game.observe(states), game.to_play(states), game.legal(states)


@pytest.mark.slow
@pytest.mark.parametrize("spec", ["othello", "othello:6", "hex:3", "hex:13", "connect4", BREAKTHROUGH, PawnRace, Relay])
def test_the_kernels_give_what_plain_torch_does(spec):
    game = make_game(spec, "large").showing_board(True)
    assert_kernels_are_torch(game, windows(game))


@pytest.mark.parametrize("spec", ["othello:6", "hex:5"])
def test_with_one_table_for_both_players_they_still_do(spec):
    game = make_game(spec)
    assert_kernels_are_torch(game, network := windows(game, shared=True))
    assert len(network.table) == network.features.per_player + 1


def test_a_shared_table_sees_the_second_players_position_as_the_firsts_turned():
    game = make_game("hex:5")
    network, cells = windows(game, shared=True), np.arange(25).reshape(5, 5).T.ravel()
    moves, first, second = np.array([3, 7, 16, 5]), game.initial(1), game.initial(1)
    second[:, -1] ^= np.uint64(1)  # the player to move
    for move in moves[:, None]:
        first, second = game.step(first, move), game.step(second, cells[move])
    evaluate = make_evaluator(game, network)
    assert evaluate(first)[1] != evaluate(second)[1]
    network.table.detach()[-1] = network.table.detach()[0]  # all that tells the players apart
    (logits, value), (turned, same) = evaluate(first), evaluate(second)
    assert (logits[0].tolist(), value) == (turned[0, cells].tolist(), same)


def test_only_a_game_that_swaps_colours_shares_its_table():
    assert [resolve(None, {"game": spec}, {})[1].net.shared for spec in ("hex:5", BREAKTHROUGH)] == [True, False]
    with pytest.raises(UserError, match="net.shared = true is for Othello and Hex"):
        windows(make_game("connect4"), shared=True)


def assert_kernels_are_torch(game, network):
    states = random_positions(game, 70, min(game.max_moves, 30))
    network.table.detach().mul_(5)
    logits, values = make_evaluator(game, network)(states)
    with torch.no_grad():
        expected, raw = network(*(torch.tensor(array).float() for array in inputs_of(game, states)))
    legal = game.legal(states)
    np.testing.assert_allclose(logits[legal], expected[legal], atol=2e-5)
    np.testing.assert_allclose(values, raw.tanh(), atol=2e-5)


@pytest.mark.slow
def test_random_play_finds_the_cells_that_a_move_leaves_and_reaches():
    cells = read_marks(make_game(PawnRace)).move_cells
    seen = np.flatnonzero(cells[:, 1] >= 0)
    assert len(seen) > 150  # of the 160 moves that the pawns have
    assert cells[seen].tolist() == [list(divmod(action, 36)) for action in seen]


def test_random_play_finds_the_cell_of_a_move_that_also_turns_others():
    cells = read_marks(make_game("openspiel:othello")).move_cells
    assert cells[:64, 1].tolist() == [-1 if cell in (27, 28, 35, 36) else cell for cell in range(64)]
    assert cells[64].tolist() == [-1, -1]  # the pass


@pytest.mark.parametrize(("spec", "shown"), [("othello", True), ("hex:5", False), ("connect4", False)])
def test_legal_moves_are_a_mark_only_where_the_board_does_not_show_them(spec, shown):
    assert windows(make_game(spec)).sees_legal == shown


@pytest.mark.parametrize(("spec", "steps"), [("othello", {1, 7, 8, 9}), ("hex:8", set())])
def test_strips_run_the_ways_in_which_moves_change_cells_and_blocks_cover_the_board(spec, steps):
    marks = read_marks(make_game(spec))
    chosen = choose_windows(marks.changes, marks.ends, 3, 4, 256)
    assert {abs(w.cells[1] - w.cells[0]) for w in chosen if not w.playable} == steps
    assert {cell for w in chosen if w.playable for cell in w.cells} == set(range(64))


def test_a_board_of_smaller_boards_gets_the_lines_of_each():
    ends = np.zeros((4, 6, 6), bool)  # in each position, the legal moves fill one quarter
    for position, (top, left) in enumerate([(0, 0), (0, 3), (3, 0), (3, 3)]):
        ends[position, top : top + 3, left : left + 3] = True
    chosen = {tuple(sorted(window.cells)) for window in choose_windows(ends, ends, 3, 4, 256)}
    lines = [(0, 1, 2), (6, 7, 8), (12, 13, 14), (0, 6, 12), (1, 7, 13), (2, 8, 14), (0, 7, 14), (2, 7, 12)]
    assert chosen == {tuple(cell + corner for cell in line) for line in lines for corner in (0, 3, 18, 21)}


def test_a_position_s_images_have_its_own_views_in_another_order():
    game = make_game("othello")
    network, (observation, to_play, legal) = windows(game), inputs_of(game, random_positions(game, 1, 30))

    def views(symmetry):
        image = observation.reshape(1, -1)[:, symmetry.observation].reshape(observation.shape)
        inputs = Inputs(image, to_play, legal[:, symmetry.actions].copy())
        sums = np.empty((network.views, 2 * network.width), np.float32)
        return sorted(network.front(inputs, sums=sums).selected.tolist())

    assert len({tuple(view) for view in views(game.symmetries[0])}) == 8
    assert all(views(symmetry) == views(game.symmetries[0]) for symmetry in game.symmetries)


def test_a_checkpoint_keeps_its_own_windows():
    game = make_game("othello:6")
    stored, fresh, states = windows(game, patterns=81), windows(game), random_positions(game, 5, 20)
    load_weights(fresh, stored.state_dict(), "file")
    np.testing.assert_equal(make_evaluator(game, fresh)(states), make_evaluator(game, stored)(states))


@pytest.mark.parametrize("name", ["cells", "weights", "move_cells", "plain"])
def test_windows_that_would_read_outside_the_table_are_refused(name):
    network = windows(make_game("othello:6"))
    weights = network.state_dict() | {f"features_{name}": network.state_dict()[f"features_{name}"] + 100}
    with pytest.raises(UserError, match="file.pt do not fit"):
        load_weights(network, weights, "file.pt")


def test_a_game_with_no_planes_of_marks_is_refused():
    with pytest.raises(UserError, match="planes, rows, columns"):
        windows(make_game(Kalah))


@pytest.mark.slow
@pytest.mark.parametrize("spec", ["othello", "othello:6", "hex:3", "hex:11", BREAKTHROUGH, PawnRace])
def test_a_large_board_game_gets_the_windows(spec):
    assert preset_for(make_game(spec)) == "large-board"


def test_openings_go_two_thirds_as_deep_as_a_random_game():
    assert resolve(None, {"game": "othello"}, {})[1].selfplay.random_opening in (38, 39, 40)  # games last 60 moves
    assert 18 < resolve(None, {"game": "othello:6"}, {})[1].selfplay.random_opening < 22  # and these 32


@pytest.mark.slow
@pytest.mark.parametrize(
    ("spec", "names", "version"), [("othello:6", 3, "2"), ("hex:5", 2, "1"), (BREAKTHROUGH, 2, "1")]
)
@pytest.mark.usefixtures("brief_checks", "one_onnx_registry")
def test_the_export_matches_the_search_s_evaluator(tmp_path, spec, names, version):
    run = api.train(spec, settings=TINY, run_dir=tmp_path)
    session, model = onnxruntime.InferenceSession(api.export(run, tmp_path / "player.onnx")), load_model(run)
    states = random_positions(model.game, 50, 20)
    arrays = dict(zip(["observation", "to_play", "legal"][:names], inputs_of(model.game, states), strict=False))
    found = session.run(["logits", "value"], {name: np.float32(array) for name, array in arrays.items()})
    for got, wanted in zip(found, make_evaluator(model.game, model.network)(states), strict=True):
        np.testing.assert_allclose(got, wanted, atol=1e-4)
    assert session.get_modelmeta().custom_metadata_map["nought_format"] == version


@pytest.mark.slow
@pytest.mark.usefixtures("brief_checks")
def test_a_run_keeps_its_inputs_when_its_class_gains_a_board(tmp_path):
    file, source = tmp_path / "race.py", inspect.getsource(PawnRace)
    file.write_text(f"import numpy as np\n{source}", encoding="utf-8")
    game = f"{file}:PawnRace"
    settings = TINY | {"net.direct": False}  # whose kernels are compiled anew for each size of window
    before = api.train(game, settings=settings, run_dir=tmp_path / "before")
    board = "[[(6 * r + c in state[0]) + 2 * (6 * r + c in state[1]) for c in range(6)] for r in range(6)]"
    member = f"\n    marks = '.XO'\n\n    def board_rows(self, state):\n        return {board}\n"
    file.write_text(f"import numpy as np\n{source}{member}", encoding="utf-8")
    after = api.train(game, settings=settings, run_dir=tmp_path / "after")
    api.train(game, settings={"iterations": 3}, run_dir=before, resume=True)
    assert load_model(before, game).game.observation_shape == (2, 6, 6)
    assert load_model(after, game).game.observation_shape == (144,)
    result = api.evaluate(after, game=game, vs=before, games=2, sims=0)["network"]
    assert result["wins"] + result["draws"] + result["losses"] == 2
