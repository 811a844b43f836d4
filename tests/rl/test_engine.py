import io
import sys

import numpy as np
import pytest

from envs.errors import UserError
from envs.game import ONGOING, replay
from envs.registry import make_game
from rl.interactive.protocols.engine import Engine
from rl.interactive.protocols.gomocup import Gomocup
from rl.interactive.protocols.gtp import Gtp
from rl.runs.agent import load_agent

BLACK_IS_STUCK = ["d3", "c3", "b3", "b2", "f5", "a3", "a1", "c1"]  # so White moves again
WHITE_IS_WIPED_OUT = ["e6", "f4", "e3", "f6", "g5", "d6", "e7", "f5", "c5"]  # the shortest game: 13 discs to none


class FirstLegal(Engine):
    """Plays the lowest legal action, and notes the time that it was given."""

    def __init__(self, game):
        self.game, self.limits = make_game(game), []

    def move(self, state, moves, limit):
        assert (state == replay(self.game, moves)).all()
        self.limits.append(limit)
        return int(self.game.legal(state)[0].argmax())

    def limit_memory(self, most_bytes):
        self.most_bytes = most_bytes


def talk(session, *lines):
    return [answer.strip() for answer in session.answers(lines)]


def plays(moves):
    return [f"play {'bw'[ply % 2]} {move}" for ply, move in enumerate(moves)]


def test_gtp_frames_its_answers_and_tidies_its_input():
    lines = ["", " # a comment", "7\tprotocol_version\r\n", "8 frobnicate", "na\x01me # why", "9", "quit", "name"]
    answers = list(Gtp(FirstLegal("othello")).answers(lines))
    assert answers == ["=7 2\n\n", "?8 unknown command\n\n", "= Nought\n\n", "?9 unknown command\n\n", "= \n\n"]


def test_gtp_knows_the_commands_that_the_specification_requires():
    required = "protocol_version name version known_command list_commands quit boardsize clear_board komi play genmove"
    session = Gtp(FirstLegal("othello"))
    assert set(required.split()) < set(talk(session, "list_commands")[0].split())
    assert talk(session, "known_command undo", "known_command loadsgf") == ["= true", "= false"]


@pytest.mark.parametrize(
    ("line", "error"),
    [
        ("boardsize 19", "unacceptable size"),
        ("boardsize eight", "syntax error"),
        ("komi", "syntax error"),
        ("komi nan", "syntax error"),
        ("play black a1", "illegal move"),
        ("play black z99", "illegal move"),
        ("play black pass", "illegal move"),
        ("play white d3", "illegal move"),
        ("play purple d3", "syntax error"),
        ("play black", "syntax error"),
        ("genmove white", "it is black's turn"),
        ("undo", "cannot undo"),
        ("final_score", "cannot score"),
        ("time_settings 1 2", "syntax error"),
        ("set_game Go", "unsupported game"),
    ],
)
def test_a_bad_gtp_command_changes_nothing(line, error):
    assert talk(Gtp(FirstLegal("othello")), line, "genmove BLACK") == [f"? {error}", "= d3"]


@pytest.mark.parametrize("passing", [[], ["play black PASS"], ["genmove black"]])
def test_a_forced_pass_may_be_sent_asked_for_or_left_out(passing):
    answers = talk(Gtp(FirstLegal("othello")), *plays(BLACK_IS_STUCK), *passing, "genmove white")
    assert answers[8:] == ["= pass" if "genmove" in line else "=" for line in passing] + ["= e3"]


def test_undo_takes_back_a_pass_as_a_move():
    lines = [*plays(BLACK_IS_STUCK), "play b pass", "undo", "reg_genmove w", "undo", "play w c1"]
    assert talk(Gtp(FirstLegal("othello")), *lines)[8:] == ["=", "=", "= e3", "=", "="]


def test_a_finished_game_is_scored():
    session = Gtp(FirstLegal("othello"))
    assert talk(session, *plays(WHITE_IS_WIPED_OUT), "genmove w", "final_score")[-2:] == ["= pass", "= B+13"]
    assert "\n\n" not in talk(session, "showboard")[0]
    lines = ["boardsize 3 3", *plays(["a1", "b1", "a2", "b2", "a3"]), "genmove w", "final_score"]
    assert talk(Gtp(FirstLegal("hex:3")), *lines) == ["="] * 6 + ["= resign", "= B+1"]


@pytest.mark.parametrize(
    ("lines", "limit"),
    [
        ([], None),
        (["time_settings 0 5 0"], None),
        (["time_settings 0 10 5"], 2),
        (["time_settings 250 0 0"], 10),
        (["time_settings 250 0 0", "time_left b 25 0", "time_left w 200 0"], 1),
        (["time_settings 250 30 10", "time_left b 6 2"], 3),
        (["time_settings 250 0 0", "time_left b 25 0", "clear_board"], 10),
    ],
)
def test_gtp_shares_its_clock_among_the_moves(lines, limit):
    talk(Gtp(engine := FirstLegal("othello")), *lines, "genmove b")
    assert engine.limits == [limit]


def test_gomocup_plays_a_game_in_columns_and_rows():
    lines = ["START 4\r\n", "RECTSTART 4,3", "", "INFO folder C:\\x", "BEGIN", "turn 3,2", "TAKEBACK 1,0"]
    answers = talk(Gomocup(FirstLegal("mnk:4,3,3")), *lines, "TAKEBACK 3,2", "TURN 1,0", "RESTART", "END", "BEGIN")
    assert answers[0].startswith("ERROR")
    assert answers[1:] == ["OK", "0,0", "1,0", "OK", "OK", "2,0", "OK"]


def test_a_gomocup_board_may_come_in_any_order():
    stones = ["1,0,2", "2,2,2", "0,0,1"]
    assert talk(Gomocup(FirstLegal("tictactoe")), "START 3", "BOARD", *stones, "DONE", "TURN 0,1") == [
        "OK",
        "2,0",
        "1,1",
    ]


@pytest.mark.parametrize(
    "lines",
    [
        ["TURN 3,0"],
        ["TURN 0,0"],
        ["TURN one"],
        ["BEGIN"],
        ["TAKEBACK 2,2"],
        ["START 20"],
        ["BOARD", "0,0,1", "DONE"],
        ["BOARD", "0,0,2", "nonsense", "1,1,1", "DONE"],
        ["BOARD", "0,0,2", "1,0,2", "2,0,2", "0,1,1", "1,1,1", "DONE"],
        ["INFO rule 4", "TURN 1,1", "INFO rule 0"],
    ],
)
def test_a_bad_gomocup_command_gets_one_error_and_changes_nothing(lines):
    answers = talk(Gomocup(FirstLegal("tictactoe")), "START 3", "BEGIN", *lines, "SWAP2BOARD", "TURN 1,0")
    assert [answer.split()[0] for answer in answers] == ["OK", "0,0", "ERROR", "UNKNOWN", "2,0"]


@pytest.mark.parametrize(
    ("info", "limit"),
    [
        ([], None),
        (["timeout_turn 0"], 0),
        (["timeout_turn 5000", "time_left 2147483647"], 5),
        (["timeout_turn 5000", "time_left 25000"], 1),
        (["timeout_match 50000"], 2),
        (["timeout_turn 5000", "time_left -3"], 0),
    ],
)
def test_gomocup_keeps_to_the_tighter_limit(info, limit):
    talk(Gomocup(engine := FirstLegal("mnk:15,15,5")), "START 15", *(f"INFO {each}" for each in info), "BEGIN")
    assert engine.limits == [limit]


def test_each_protocol_refuses_a_game_that_it_cannot_carry(request):
    with pytest.raises(UserError, match="m,n,k"):
        Gomocup(FirstLegal("connect4"))
    with pytest.raises(UserError, match="no chance"):
        Gtp(FirstLegal(f"{request.config.rootpath}/examples/pig.py:Pig(goal=4)"))


def test_a_time_limit_caps_the_flags_and_never_lifts_them(tictactoe_run):
    engine = Engine(load_agent(tictactoe_run), simulations=7, seconds=None, level=None, seed=0)
    start = engine.game.initial(1)
    assert engine.game.outcome(engine.game.step(start, np.array([engine.move(start, [], 600)])))[0] == ONGOING
    assert engine.contestant.strength.simulations == 7
    assert 500 < engine.contestant.strength.seconds < 600


def test_the_command_writes_only_answers(command, monkeypatch, tictactoe_run):
    typed = b"play b a1\nplay w b2\nplay b b1\n\xff\ngenmove w\n"
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(typed), encoding="utf-8"))
    monkeypatch.setattr("rl.runs.agent.rules_change", lambda *_: print("a user's class may print"))
    result = command("rl.engine", tictactoe_run)
    assert (result.returncode, result.stdout) == (0, "= \n\n" * 3 + "? unknown command\n\n= c1\n\n")
    assert "may print" in result.stderr
