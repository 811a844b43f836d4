"""The exported page and the guide's web game, in a real Chromium."""

import re
import shutil
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest

from envs.game import replay
from rl.exporters import export_model, recorded_games
from rl.runs.model import load_model
from tests.plain_games import has_line
from tests.rl.web.browsing import click, expect, marks, press, settle, visit
from tests.runs import ROOT
from tests.untrained import DOTS, untrained

pytestmark = pytest.mark.slow


@pytest.fixture
def phone(browser):
    """A test fails if the console has an error, or the page asks for anything but itself."""
    with browser.new_page() as page:
        page.set_viewport_size({"width": 360, "height": 640})
        problems, asked = [], []
        page.on("console", lambda message: message.type in ("error", "warning") and problems.append(message.text))
        page.on("pageerror", lambda error: problems.append(str(error)))
        page.on("request", lambda request: asked.append(request.url))
        yield page
    assert problems == [] and len([url for url in asked if not url.startswith(("blob:", "data:"))]) == 1


def open_file(page, model, folder, level=None):
    export_model(model, file := folder / "player.html", level=level)
    visit(page, file.as_uri())
    return file


def test_a_whole_game_of_connect_four_from_a_file_on_a_phone(phone, tmp_path):
    assert open_file(phone, load_model("pretrained:connect4"), tmp_path).stat().st_size <= 10e6
    assert phone.title() == "Connect Four" and len(phone.workers) == 1
    phone.select_option("#side", "second")
    settle(phone)
    assert marks(phone) == "." * 23 + "X" + "." * 18  # the middle column is the one that wins
    while column := phone.query_selector('#board [aria-disabled="false"]'):
        click(phone, column.get_attribute("data-move"))
    assert has_line(re.findall(".{6}", marks(phone)), 4, "X")
    expect(phone.locator("#status")).to_contain_text("The network wins.")
    assert phone.locator(".won").count() >= 4
    assert phone.evaluate("document.documentElement.scrollWidth <= innerWidth")
    stones = 42 - marks(phone).count(".")
    press(phone, "u")
    assert 42 - marks(phone).count(".") == stones - 2


def test_a_reload_keeps_the_game_and_the_level(page, tmp_path):
    file = open_file(page, untrained("tictactoe", judge_simulations=4), tmp_path)
    page.select_option("#level", "2")
    click(page, 5)
    before = marks(page)
    visit(page, file.as_uri())
    assert marks(page) == before and before.count(".") == 7 and page.input_value("#level") == "2"
    page.asked.clear()


@pytest.mark.parametrize("spec", ["othello:6", "hex:3"])
def test_discs_stand_where_pythons_rules_put_them(phone, tmp_path, spec):
    model = untrained(spec, net_kind="mlp")
    open_file(phone, model, tmp_path, level=2)
    assert phone.input_value("#level") == "2"
    phone.select_option("#side", "both")
    game, moves = model.game, []
    while len(legal := np.flatnonzero(game.legal(replay(game, moves)))):
        moves.append(legal[len(legal) // 2])
    phone.evaluate(
        "moves => moves.forEach(move => document.querySelector(`[data-move='${move}']`).click())",
        [int(move) + 1 for move in moves],
    )
    end = replay(game, moves)
    assert marks(phone) == "".join(".XO"[mark] for mark in game.facts.grid.cells(end).ravel()) and game.is_over(end)[0]
    expect(phone.locator("#status")).to_have_text(["A draw.", "Black wins.", "White wins."][game.outcome(end)[0]])


def test_the_guides_web_game_plays_to_the_end(page, tmp_path, monkeypatch):
    monkeypatch.setattr(recorded_games, "MOST_GAMES", 2)
    shutil.copytree(ROOT / "examples" / "web", tmp_path, dirs_exist_ok=True)
    export_model(untrained(DOTS, judge_simulations=4), tmp_path / "player.mjs")
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        try:
            page.goto(f"http://127.0.0.1:{server.server_port}/")
            while (
                expect(page.locator("#status")).not_to_contain_text("Thinking") or page.locator(":enabled.line").count()
            ):
                page.locator(":enabled.line").first.click()
            yours, its = (page.locator(f'.box[data-by="{player}"]').count() for player in (0, 1))
            assert yours + its == 4
            assert page.inner_text("#status") == ["A draw.", "You win!", "You lose."][np.sign(yours - its)]
        finally:
            server.shutdown()
