import json
import os
import signal
import subprocess
import sys

import pytest

from envs.errors import UserError
from rl import solve
from rl.exact import book


@pytest.fixture
def run(capsys):
    def run(*arguments):
        solve.main([str(argument) for argument in arguments])
        printed = capsys.readouterr().out
        return [json.loads(line) for line in printed.splitlines()] if "--json" in arguments else printed

    return run


def test_the_start_is_a_draw_whatever_is_played(run):
    assert run("--json") == [{"position": "-", "value": 0, "score": 0, "best": list(range(1, 10))}]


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
    assert run("--positions", tmp_path / "p.txt", "--best").startswith("1425  win   score   3  best 3\n")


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
    monkeypatch.setattr("rl.interactive.solving.LARGE_GAME_NODES", 10_000)
    with pytest.raises(UserError, match="out of reach.*--max-nodes"):
        run("--game", "mnk:15,15,5")


def test_without_the_book_the_command_says_how_to_get_it(capsys, monkeypatch):
    monkeypatch.setattr(book, "installed", lambda: False)
    with pytest.raises(UserError, match="within 1,000 nodes"):
        solve.main(["--game", "connect4", "--max-nodes", "1000"])
    assert "pip install bitbully-databases" in capsys.readouterr().err


def test_a_mistake_ends_with_status_2_and_no_traceback():
    done = subprocess.run([sys.executable, "-m", "rl.solve", "--game", "tictactow"], capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (2, "")
    assert "Did you mean tictactoe" in done.stderr and "Traceback" not in done.stderr


def test_help_imports_neither_numba_nor_torch():
    command = [sys.executable, "-X", "importtime", "-m", "rl.solve", "--help"]
    imported = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "argparse" in imported and "numba" not in imported and "torch" not in imported


@pytest.mark.skipif(os.name == "nt", reason="Windows cannot send Ctrl-C to one process")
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
