import pytest

from envs.spelling import nearest

KNOWN = ["learn.rate", "learn.batch", "loss/total", "minimax", "random", "connect4", "gomoku", "tictactoe", "hex"]


@pytest.mark.parametrize(
    ("word", "meant"),
    [
        ("learn.rat", "learn.rate"),
        ("lern.rate", "learn.rate"),
        ("MinMax", "minimax"),
        ("conect4", "connect4"),
        ("randmo", "random"),
    ],
)
def test_a_slip_is_recognised(word, meant):
    assert nearest(word, KNOWN) == meant


@pytest.mark.parametrize(
    "word", ["learn.epochs", "learn.gamma", "loss/foo", "minigo", "connect_the_dots", "goku2000", "hanoi", ""]
)
def test_another_word_is_not_taken_for_a_slip(word):
    assert nearest(word, KNOWN) is None
