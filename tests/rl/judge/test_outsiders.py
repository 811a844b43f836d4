import json
import os
import shutil
import sys
import time
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest

from envs.errors import UserError
from envs.game import replay
from envs.registry import make_game
from rl import api
from rl.console.messages import shell_words
from rl.judge.outsiders import GtpEngine

RHINO = shutil.which("gtp-rhino") or shutil.which("gtp-rhino", path="/usr/games")
needs_rhino = pytest.mark.skipif(RHINO is None, reason="Debian's grhino is not installed")

FAKE = """
import os, subprocess, sys, time
child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(300)"], stdin=-3, stdout=-3, stderr=-3)
open("pids", "w").write(f"{os.getpid()} {child.pid}")
for line in sys.stdin:
    asked = line.startswith(("genmove", "TURN", "BEGIN", "BOARD"))
    if asked and sys.argv[2] == "crash":
        sys.exit("my last words")
    if asked and sys.argv[2] == "hang":
        time.sleep(300)
    if sys.argv[1] == "gtp":
        print("=", sys.argv[2] if asked else "", end="\\r\\n\\r\\n", flush=True)
    elif asked or "START" in line:
        print("MESSAGE hello", sys.argv[2] if asked else "OK", sep="\\r", end="\\r", flush=True)
"""

BOT = """
def lowest(turn):
    assert turn.observation.sum() == len(turn.moves)
    return turn.action_mask.argmax()
"""


def fake(protocol, answer):
    Path("a fake.py").write_text(FAKE, encoding="utf-8")
    return f"{protocol}:{shell_words(sys.executable, 'a fake.py', protocol, answer)}"


def is_running(pid):
    status = Path(f"/proc/{pid}/stat")
    return status.exists() and status.read_text(encoding="utf-8").rpartition(")")[2].split()[0] not in "ZX"


def ends(pid):
    """A kill takes a moment, and only a parent can wait for it."""
    for _ in range(1000):
        if not is_running(pid):
            return True
        time.sleep(0.01)
    return False


@pytest.mark.parametrize(
    ("protocol", "answer", "said"),
    [
        ("gtp", "crash", "my last words"),
        ("gtp", "hang", "did not answer within 2 seconds"),
        ("gtp", "a1", "played 'a1', which is not a legal move"),
        ("gtp", "pass", "played 'pass', which is not a legal move"),
        ("gomocup", "crash", "ended with status 1"),
        ("gomocup", "7,7", "played '7,7', which is not a legal move"),
        ("gomocup", "ERROR out of luck", "ERROR out of luck"),
    ],
)
def test_a_faulty_engine_ends_the_match_and_leaves_no_process(
    command, tictactoe_run, monkeypatch, protocol, answer, said
):
    monkeypatch.setattr("rl.judge.program.SECONDS_TO_QUIT", 0.01)
    timeout = ["--timeout", 2] * (answer == "hang")
    result = command("rl.eval", tictactoe_run, "--sims", 0, "--games", 2, "--vs", fake(protocol, answer), *timeout)
    assert (result.returncode, result.stdout) == (2, "")
    assert said in result.stderr
    assert all(map(ends, Path("pids").read_text(encoding="utf-8").split()))


def test_a_resignation_is_a_win_and_is_reported(command, tictactoe_run):
    arguments = "--sims", 0, "--games", 4, "--vs", fake("gtp", "resign"), "--json", "--save-games", "games.txt"
    network = json.loads(command("rl.eval", tictactoe_run, *arguments).stdout)["network"]
    assert (network["wins"], network["resignations"]) == (4, 4)
    assert Path("games.txt").read_text(encoding="utf-8").count("the opponent resigned; won") == 4


@pytest.mark.parametrize(
    ("opponent", "error"),
    [
        ("gtp:", "needs its command line"),
        ("gtp:no-such-program; touch ran", "no such program"),
        ("gomocup:'open", "no closing quotation"),
        ("level:6", "level:L (1 to 5)"),
        ("bot.py", "a file and a function"),
        ("bot.py:play", "no such file"),
    ],
)
def test_a_bad_opponent_is_refused_before_any_run_is_looked_for(command, opponent, error):
    result = command("rl.eval", "no-such-run", "--vs", opponent)
    assert result.returncode == 2
    assert error in result.stderr


@pytest.mark.parametrize("protocol", ["gtp", "gomocup"])
def test_nought_draws_with_itself(command, tictactoe_run, monkeypatch, request, protocol):
    monkeypatch.setenv("PYTHONPATH", str(request.config.rootpath), prepend=os.pathsep)
    engine = shell_words(sys.executable, "-m", "rl.engine", tictactoe_run, "--protocol", protocol, "--sims", 0)
    arguments = "--sims", 0, "--games", 10, "--json", "--timeout", 300, "--vs", f"{protocol}:{engine}"
    report = json.loads(command("rl.eval", tictactoe_run, *arguments).stdout)
    assert (report["network"]["draws"], report["network"]["distinct_games"], report["openings"]) == (10, 10, 5)
    assert report["control"]["losses"] > 0


@needs_rhino
def test_the_pretrained_network_beats_grhino_and_an_untrained_one_does_not(command):
    arguments = "--sims", 50, "--games", 4, "--json", "--vs", f"gtp:{RHINO} -l 1 -b 0"
    report = json.loads(command("rl.eval", "pretrained:othello", *arguments).stdout)
    assert report["search"]["wins"] >= 3 > report["control"]["wins"]


@needs_rhino
def test_grhino_follows_a_pass():
    game, moves = make_game("othello"), [19, 18, 17, 9, 37, 16, 0, 2]  # Black now has no move
    with closing(GtpEngine(game, f"{RHINO} -l 1 -b 0", None, 60)) as engine:
        engine.start()
        assert engine.reply(replay(game, moves), moves, np.random.default_rng(0)) in (20, 45)  # e3 or f6


def test_a_function_plays_from_a_file_or_from_python(command, tictactoe_run):
    Path("bot.py").write_text(BOT, encoding="utf-8")
    report = json.loads(
        command("rl.eval", tictactoe_run, "--sims", 0, "--games", 8, "--vs", "bot.py:lowest", "--json").stdout
    )
    direct = api.evaluate(tictactoe_run, sims=0, games=8, vs=lambda turn: turn.action_mask.argmax())
    assert report["network"] == direct["network"]
    assert report["network"]["wins"] > report["network"]["losses"] == 0


@pytest.mark.parametrize(("function", "error"), [(lambda turn: 9, "illegal"), (lambda turn: 1 / 0, "1 / 0")])
def test_a_faulty_function_ends_the_match(tictactoe_run, function, error):
    with pytest.raises(UserError, match=error):
        api.evaluate(tictactoe_run, sims=0, games=2, vs=function)
