import json
import os
import re
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from envs.errors import UserError
from rl import solve
from rl.exact.games import book
from rl.exact.games.hex import HexSolver
from tests.chance_games import RULES, plain_values


@pytest.fixture
def run(capsys):
    def run(*arguments):
        solve.main([str(argument) for argument in arguments])
        printed = capsys.readouterr().out
        return [json.loads(line) for line in printed.splitlines()] if "--json" in arguments else printed

    return run


def test_the_start_is_a_draw_whatever_is_played(run):
    whose = {"player": 0, "player_name": "X", "to_play": 0, "values": [0, 0]}
    assert run("--json") == [{"position": "-", "value": 0, "score": 0, "best": list(range(1, 10)), "nodes": 0} | whose]


def test_best_lists_slow_wins_too(run):
    # X wins at once on 3. After any other move O must block there, and X gets a line or a double threat through 5.
    [line] = run("--position", "XX./O../O..", "--json")
    assert (line["value"], line["score"]) == (1, 3)
    assert line["best"] == [3, 5, 6, 8, 9]


def test_a_position_is_shown_with_the_result_of_each_move(run):
    printed = run("--position", "1,", "5,", "2")
    assert "| X | X |   |" in printed and "Player O to move: draw" in printed
    assert printed.count("loss") == 5 and "keep the draw: 3\n" in printed


def test_a_file_gets_a_line_per_position_in_order(run, tmp_path):
    (tmp_path / "p.txt").write_text("1425\n12 7\n125\n1425\n" * 5, encoding="utf-8")
    lines = run("--positions", tmp_path / "p.txt", "--json")
    assert [(line["position"], line["value"]) for line in lines] == [
        ("1425", 1),
        ("12", 1),
        ("125", -1),
        ("1425", 1),
    ] * 5
    assert "best" not in lines[0]
    assert run("--positions", tmp_path / "p.txt", "--best", "--json")[1]["best"] == [4, 5, 7]
    assert run("--positions", tmp_path / "p.txt", "--best").startswith("1425  win   score   3 for X  best 3\n")


def test_minimax_draws_against_itself(run):
    lines = run("--play-out").splitlines()
    assert [line for line in lines if line.startswith("Player")] == (["Player X", "Player O"] * 5)[:9]
    assert lines[-10:-3:2] == ["-------------"] * 4
    assert lines[-9:-3:2] == ["| X | X | O |", "| O | O | X |", "| X | O | X |"]
    assert lines[-2:] == ["Moves: 1 5 2 3 7 4 6 8 9", "Result: a draw"]
    assert [line["move"] for line in run("--play-out", "--json")] == [1, 5, 2, 3, 7, 4, 6, 8, 9]


def test_a_tree_shows_its_value_and_pruned_leaves(run, tmp_path):
    (tmp_path / "t.json").write_text("# two moves\n[[4,8,5],[9,3,7],[2,4,6]]", encoding="utf-8")
    assert run("--tree", tmp_path / "t.json", "--json") == [{"value": 4, "pruned": [7, 4, 6]}]
    assert "[[4, 8, 5], [9, 3, (7)], [2, (4), (6)]]" in run("--tree", tmp_path / "t.json")


def test_a_hopeless_solve_gives_up_and_names_the_flag(run, monkeypatch):
    monkeypatch.setattr("rl.exact.alphabeta.AlphaBetaSolver.patience", 10_000)
    with pytest.raises(UserError, match="out of reach.*--max-nodes"):
        run("--game", "mnk:15,15,5")


@pytest.mark.parametrize(
    ("game", "limit", "empty"),
    [("othello", "games.othello.OthelloSolver.patience", 60), ("hex:9", "alphabeta.AlphaBetaSolver.patience", 81)],
)
def test_the_start_of_a_large_board_is_given_up_without_a_warning(command, monkeypatch, game, limit, empty):
    monkeypatch.setattr(f"rl.exact.{limit}", 10_000)
    result = command("rl.solve", "--game", game)
    assert (result.returncode, result.stdout) == (2, "")
    assert f"within 10,000 nodes. It has {empty} empty cells" in result.stderr and "very long" not in result.stderr


def test_a_hopeless_position_does_not_limit_the_others_in_its_file(command, monkeypatch, tmp_path):
    monkeypatch.setattr(HexSolver, "patience", 1)
    monkeypatch.setattr(HexSolver, "__init__", feasible_up_to(14, HexSolver.__init__))
    (tmp_path / "p.txt").write_text("b3a1\n" * 3 + "-\n", encoding="utf-8")
    result = command("rl.solve", "--game", "hex:4", "--positions", "p.txt")
    assert (result.returncode, result.stdout) == (2, "b3a1  win   score   1 for X\n" * 3)


def feasible_up_to(empty, init):
    def patched(solver, game):
        init(solver, game)
        solver.feasible = empty

    return patched


# Black's only move, a1, takes the top row. White has none left, so Black has every disc and gets the empty squares.
WIPE_OUT = ".OOOOX/....../..XX../..XX../....../...... X"


def test_an_othello_score_is_the_final_lead_in_discs(run):
    printed = run("--game", "othello:6", "--position", WIPE_OUT)
    assert "win, score 36 (the final lead in discs)" in printed
    assert printed.endswith("  a1  win        36\n\nMoves that keep the win: a1\n")
    [line] = run("--game", "othello:6", "--position", f"{WIPE_OUT}; A1:+36;", "--play-out", "--json")
    assert [line[key] for key in ("position", "score", "move", "name")] == [WIPE_OUT, 36, 1, "a1"]


def test_a_score_is_that_of_the_named_mover_even_if_they_must_pass(run, tmp_path):
    board = WIPE_OUT.replace(" X", " O")
    (tmp_path / "p.obf").write_text(f"{board.replace('/', '')}; PA:-36;\n", encoding="utf-8")
    [line] = run("--game", "othello:6", "--positions", tmp_path / "p.obf", "--json")
    assert [line[key] for key in ("value", "score", "player", "player_name", "to_play")] == [-1, -36, 1, "O", 0]
    printed = run("--game", "othello:6", "--positions", tmp_path / "p.obf", "--best")
    assert printed.endswith("loss  score -36 for O  best a1 for X, after a pass\n")
    printed = run("--game", "othello:6", "--position", board)
    assert "Player O must pass: loss, score -36" in printed and "Player X to move: win, score 36" in printed


def test_hex_is_solved_and_played_out_by_name(run, tmp_path):
    [line] = run("--game", "hex:4", "--json")  # only the short diagonal wins
    assert (line["best"], line["best_names"]) == ([4, 7, 10, 13], ["d1", "c2", "b3", "a4"]) and line["nodes"] > 0
    (tmp_path / "p.txt").write_text("-\n", encoding="utf-8")
    assert run("--game", "hex:4", "--positions", tmp_path / "p.txt", "--best").endswith("best d1,c2,b3,a4\n")
    assert re.search(r"\nMoves: d1( [a-d][1-4])+\nResult: X wins\n$", run("--game", "hex:4", "--play-out"))
    lines = run("--game", "hex:4", "--position", "b3", "--play-out", "--json")
    assert [line["position"] for line in lines[:2]] == ["b3", "b3" + lines[0]["name"]]


@pytest.mark.slow
def test_a_games_own_names_are_shown_alone_and_json_keeps_the_numbers(run):
    game = "--game", "openspiel:tic_tac_toe", "--position", "x(0,0) o(1,1) x(0,1)"
    printed = run(*game)
    assert "\no(0,2)  draw        0\n" in printed and printed.endswith("keep the draw: o(0,2)\n")
    assert [(line["best"], line["best_names"]) for line in run(*game, "--json")] == [([3], ["o(0,2)"])]
    assert "\nMoves: o(0,2), x(2,0), o(1,0), x(1,2), o(2,1), x(2,2)\n" in run(*game, "--play-out")


def test_without_the_book_the_command_says_how_to_get_it(capsys, monkeypatch):
    monkeypatch.setattr(book, "installed", lambda: False)
    with pytest.raises(UserError, match="within 1,000 nodes"):
        solve.main(["--game", "connect4", "--max-nodes", "1000"])
    assert "pip install bitbully-databases" in capsys.readouterr().err


@pytest.mark.slow
def test_a_mistake_ends_with_status_2_and_no_traceback():
    done = subprocess.run([sys.executable, "-m", "rl.solve", "--game", "tictactow"], capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (2, "")
    assert "Did you mean tictactoe" in done.stderr and "Traceback" not in done.stderr


@pytest.mark.slow
def test_help_imports_neither_numba_nor_torch():
    command = [sys.executable, "-X", "importtime", "-m", "rl.solve", "--help"]
    imported = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "argparse" in imported and "numba" not in imported and "torch" not in imported


@pytest.mark.skipif(os.name == "nt", reason="Windows cannot send Ctrl-C to one process")
@pytest.mark.slow
def test_a_long_solve_shows_progress_and_stops_on_ctrl_c():
    script = (
        "import signal, rl.cli, rl.console.progress, rl.solve;"
        "signal.signal(signal.SIGINT, signal.default_int_handler);"
        "rl.console.progress.LOG_SECONDS = 0.1; rl.cli.run_command(rl.solve.main)"
    )
    command = [sys.executable, "-c", script, "--game", "connect4:8,7"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            assert any("may take a very long time" in line for line in process.stderr)
            assert any("nodes" in line for line in process.stderr)
            process.send_signal(signal.SIGINT)
            _, messages = process.communicate(timeout=60)
        finally:
            process.kill()
    assert process.returncode == 130 and "Traceback" not in messages


EXAMPLES = Path(__file__).parents[2] / "examples"
PIG = f"{EXAMPLES}/pig.py:Pig(goal=10)"


@pytest.mark.slow
def test_a_game_with_dice_gives_each_moves_expected_result(command):
    plain = plain_values(RULES["pig"])
    line = json.loads(command("rl.solve", "--game", PIG, "--position", "1,4", "--json").stdout)
    assert line["value"] == pytest.approx(plain[0, 0, 4, 0, False], abs=1e-9)
    expected = [plain[0, 0, 4, 0, True], plain[0, 4, 0, 1, False]]
    assert [move["value"] for move in line["moves"]] == pytest.approx(expected, abs=1e-9)
    assert line["best"] == [1] and line["precision"] < 1e-9
    assert f"{(plain[0, 0, 0, 0, False] + 1) / 2:.4%} of games won" in command("rl.solve", "--game", PIG).stdout


def test_a_solitaire_is_solved_from_its_first_roll_in_its_own_units(command, tmp_path):
    box = f"{EXAMPLES}/shut_the_box.py:ShutTheBox(tiles=5)"
    line = json.loads(command("rl.solve", "--game", box, "--json", "--draw", "box.svg").stdout)
    assert line["value"] == pytest.approx(plain_values(RULES["box"])[RULES["box"].initial()])
    assert sum(event["probability"] * event["value"] for event in line["events"]) == pytest.approx(line["value"])
    assert f"can expect {line['value']:.5g}" in (tmp_path / "box.svg").read_text(encoding="utf-8")
    assert "Result: the score is" in command("rl.solve", "--game", box, "--play-out").stdout


def test_max_nodes_bounds_the_listing_of_a_game_with_dice():
    with pytest.raises(UserError, match="out of reach within 1,000 nodes"):
        solve.main(["--game", PIG, "--max-nodes", "1000"])
