import pytest

from rl.trained import load_trained
from rl.web.answers import Answers
from tests.rl.web.serving import serving


@pytest.fixture(scope="session")
def tictactoe_url(tictactoe_run):
    with serving(Answers(load_trained(tictactoe_run), 50, "first")) as url:
        yield url


@pytest.fixture(scope="session")
def connect4_url(connect4_run):
    with serving(Answers(load_trained(connect4_run), 10, "first")) as url:
        yield url
