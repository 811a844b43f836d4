"""The exported pages of users' classes, in a real Chromium. Pyodide is npm's copy, also where a page would fetch it."""

import os
import re
from pathlib import Path

import numpy as np
import pytest

from envs.game import replay
from envs.records import read_records
from rl.exporters import PageOptions, export_model
from tests.rl.web.browsing import click_on, expect, settle, visit
from tests.runs import ROOT
from tests.untrained import untrained

PYODIDE = Path(os.environ.get("NOUGHT_PYODIDE", ROOT / "node_modules" / "pyodide"))
ADDRESS = "https://cdn.jsdelivr.net/pyodide/v314.0.8/full/"

pytestmark = [
    pytest.mark.slow,
    pytest.mark.usefixtures("brief_checks"),
    pytest.mark.skipif(not PYODIDE.is_dir(), reason="there is no node_modules/pyodide"),
]

RACE = f"""
import sys
sys.path.append({str(ROOT / "tests")!r})
from tabletop import DiceRace

class Race(DiceRace):
    observe = None

    def render(self, state):
        if sys.platform == "emscripten" and state.places == (2, 2, 2):
            raise KeyError("<b>all level</b>")
        return str(state.places)
"""


class Requests:
    """Answers all that a page asks of any host, so that nothing leaves this machine."""

    def __init__(self):
        self.asked = []
        self.spoiled = ""

    def __call__(self, route):
        name = route.request.url.removeprefix(ADDRESS)
        self.asked.append(name)
        body = (PYODIDE / name).read_bytes() + (b"\n" if name == self.spoiled else b"")
        route.fulfill(body=body, headers={"Access-Control-Allow-Origin": "*"})


@pytest.fixture
def phone(browser):
    """It is offline as well, so that a request which escaped the routing would go nowhere."""
    with browser.browser.new_context(viewport={"width": 360, "height": 640}, offline=True) as context:
        page = context.new_page()
        page.asks = Requests()
        context.route(re.compile("^https?:"), page.asks)
        yield page


def exported(spec, folder, runtime=None):
    model = untrained(spec, judge_simulations=12)
    export_model(model, folder / "game.html", page_options=PageOptions(spec, runtime))
    return model, (folder / "game.html").as_uri()


def saved_moves(page, game):
    with page.expect_download() as download:
        page.evaluate("document.getElementById('save').click()")
    [record] = read_records(game, download.value.path().rename(download.value.path().with_suffix(".jsonl")))
    return list(record.moves)


def take_every_seat(page):
    for seat in (2, 3):
        click_on(page, f"#seats label:nth-of-type({seat}) input")


def test_a_page_with_its_runtime_asks_for_nothing_plays_pythons_moves_and_shows_a_fault(phone, tmp_path):
    (tmp_path / "race.py").write_text(RACE, encoding="utf-8")
    model, url = exported(f"{tmp_path}/race.py:Race(goal=5)", tmp_path, PYODIDE)
    game = model.game
    visit(phone, url)
    while "Your move" in phone.inner_text("#status"):
        click_on(phone, '#moves [data-move="2"]')
    moves = saved_moves(phone, game)
    winner = game.results(replay(game, moves))[0].argmax()
    expect(phone.locator("#status")).to_contain_text(["You win", "Player 2 wins", "Player 3 wins"][winner])
    states = np.concatenate([replay(game, moves[:ply]) for ply in range(len(moves))])
    turns = np.flatnonzero(game.movers(states) > 0)
    assert model.player().decide(states[turns]).moves.tolist() == [moves[ply] for ply in turns]

    click_on(phone, "#restart")
    take_every_seat(phone)
    for _ in range(2):
        click_on(phone, '#moves [data-move="1"]')
    phone.evaluate("document.querySelector('#moves [data-move]').click()")
    expect(phone.locator("#problem")).to_contain_text("KeyError: '<b>all level</b>'\n  race.py, line 11, in render")
    assert phone.asks.asked == []


def test_a_fetched_runtime_is_checked_and_people_who_share_the_screen_see_only_their_own_card(phone, tmp_path):
    model, url = exported(f"{ROOT}/tests/tabletop.py:OneCardPoker(players=3)", tmp_path)
    phone.asks.spoiled = "pyodide.asm.wasm"
    phone.goto(url)
    expect(phone.locator("#problem")).to_contain_text(f"{ADDRESS}pyodide.asm.wasm")
    phone.asks.spoiled = ""
    visit(phone, url)
    assert set(phone.asks.asked) == {"pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "python_stdlib.zip"}

    take_every_seat(phone)
    cards = model.game.rules.instance.deals[saved_moves(phone, model.game)[0]]
    for seat, card in enumerate(cards):
        expect(phone.locator("#status")).to_have_text(f"Pass the screen to Player {seat + 1}.")
        assert "card" not in phone.inner_text("#stage")
        click_on(phone, "#lift")
        assert f"card: {card}" in phone.text_content("#game")
        click_on(phone, '#moves [data-move="1"]')
    settle(phone)
    expect(phone.locator("#status")).to_contain_text(f"Player {np.argmax(cards) + 1} wins")
