import pytest

from rl.interactive.web.answers import Answers
from rl.runs.agent import load_agent
from tests.rl.interactive.web.serving import serving


@pytest.fixture(scope="session")
def tictactoe_url(tictactoe_run):
    with serving(Answers(load_agent(tictactoe_run), 50, "first")) as url:
        yield url


@pytest.fixture(scope="session")
def connect4_url(connect4_run):
    with serving(Answers(load_agent(connect4_run), 10, "first")) as url:
        yield url
