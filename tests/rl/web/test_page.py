"""The page, in a real Chromium."""

import re

import pytest

from rl.web import minimax_answers
from tests.plain_games import has_line
from tests.rl.web.browsing import click, expect, forgive, marks, moves_of, press, settle, visit
from tests.rl.web.serving import serving_untrained
from tests.rl.web.stones import MARKUP

pytestmark = pytest.mark.slow


def test_a_whole_game_of_tictactoe_marks_the_persons_mistake(page, tictactoe_url):
    visit(page, tictactoe_url)
    click(page, 1, 2, 4)
    assert marks(page) == "XXOXO.O.."
    expect(page.locator("#status")).to_have_text("It played 7. The network wins.")
    expect(page.locator(".cell.won")).to_have_count(3)
    expect(page.locator("#history .minimax")).to_have_text(["draw"] * 4 + ["loss mistake", "win"])
    press(page, "9")
    assert marks(page) == "XXOXO.O.."

    page.get_by_role("button", name="5. You: 4").click()
    expect(page.locator("#options .minimax")).to_have_text(["loss mistake"] * 2 + ["draw"] + ["loss mistake"] * 2)
    expect(page.locator("#options .chosen th")).to_contain_text("7 ★")
    click(page, 7)
    assert marks(page) == "XXOOO.X.."


def test_a_whole_game_of_connect_four_ends_as_its_board_says(page, connect4_url):
    visit(page, connect4_url)
    page.select_option("#side", "second")
    settle(page)
    while column := page.query_selector('#board [aria-disabled="false"]'):
        click(page, column.get_attribute("data-move"))
    columns = re.findall(".{6}", marks(page))
    assert all(re.fullmatch(r"\.*[XO]*", column) for column in columns)
    winners = [mark for mark in "XO" if has_line(columns, 4, mark)]
    assert len(winners) == 1 or "." not in marks(page)
    ending = {"X": "The network wins.", "O": "You win!", "": "A draw."}["".join(winners)]
    expect(page.locator("#status")).to_contain_text(ending)
    expect(page.locator("#history tbody tr")).to_have_count(42 - marks(page).count("."))


def test_undo_takes_back_a_move_and_its_reply(page, tictactoe_url):
    visit(page, tictactoe_url)
    click(page, 1, 2, 4)
    for board in ("XXO.O....", "X...O....", "........."):
        page.click("#undo")
        settle(page)
        assert marks(page) == board
    expect(page.locator("#undo")).to_be_disabled()


def test_the_link_restores_the_game_in_a_tab_of_its_own(page, browser, tictactoe_url):
    visit(page, tictactoe_url)
    page.select_option("#strength", "600")
    click(page, 1, 2)
    page.click("#copy")
    link = r"#game=tictactoe&moves=1,5,2,3&side=first&sims=600&checkpoint=\d+&level=5$"
    expect(page.locator("#link")).to_have_value(re.compile(link))
    with browser.new_page() as other:
        visit(other, page.input_value("#link"))
        assert (marks(other), other.input_value("#strength")) == ("XXO.O....", "600")
        expect(other.locator("#history .visits")).to_have_count(4)
        click(other, 9)
        assert marks(other) == "XXO.O.O.X"
    click(page, 7)
    page.reload()
    settle(page)
    assert marks(page) == "XXOOO.X.."


def test_a_link_that_does_not_fit_says_why(page, tictactoe_url):
    for link, cause in [("game=connect4", "it is for connect4"), ("moves=<b>", "expected"), ("moves=55", "illegal")]:
        visit(page, f"{tictactoe_url}#{link}")
        expect(page.locator("#problem")).to_contain_text(cause)
    assert "400" in page.problems.pop() and "400" in page.problems.pop()
    click(page, 1)
    assert marks(page) == "X...O...."
    expect(page.locator("#problem")).to_be_hidden()


def test_the_slider_shows_the_network_learning_the_only_safe_reply(page, tictactoe_url):
    def centre():
        return int(page.inner_text('#options [data-move="5"] .prior').rstrip("%"))

    visit(page, f"{tictactoe_url}#moves=1&side=both")
    trained = centre()
    page.focus("#checkpoint")
    press(page, "Home")
    expect(page.locator("#iteration")).to_have_text("untrained")
    expect(page.locator("#learned")).to_contain_text(f"{centre()}% of its prior")
    assert centre() < 25 < trained
    assert (marks(page), "checkpoint=0" in page.url) == ("X........", True)
    press(page, "End")
    assert centre() == trained


def test_it_can_be_played_by_keyboard_alone(page, tictactoe_url):
    visit(page, tictactoe_url)
    press(page, "Tab", "Enter", "ArrowRight", "Space")
    assert marks(page) == "XXO.O...."
    expect(page.get_by_role("button", name="Cell 2, row 1, column 2: X")).to_be_focused()
    press(page, "u", "9")
    assert re.search(r"#game=tictactoe&moves=1,5,9,[2468]&side=first&sims=50&", page.url)
    press(page, "Tab", "Tab", "Enter")
    assert marks(page) == "........."


def test_it_fits_a_phone(page, connect4_url):
    page.set_viewport_size({"width": 320, "height": 640})
    visit(page, f"{connect4_url}#moves=44536145&side=second&sims=0")
    page.wait_for_selector("#history .mistake")
    overflows = "parts => parts.filter(part => part.scrollWidth > part.clientWidth).length"
    assert page.eval_on_selector_all("html, .scroll", overflows) == 0
    assert page.locator('#board [data-move="7"]').bounding_box()["width"] > 36


def test_play_goes_on_while_minimax_is_slow_or_gives_up(page, tictactoe_url, monkeypatch):
    held = []
    page.route("**/api/exact", lambda route: held.append(route))
    visit(page, tictactoe_url)
    click(page, 1)
    assert marks(page) == "X...O...."
    expect(page.locator("#options .minimax")).to_have_text(["…"] * 7)
    monkeypatch.setattr(minimax_answers, "move_verdicts", lambda *_: dict.fromkeys(range(9)))
    page.unroute("**/api/exact")  # which lets the held request through
    expect(page.locator("#options .minimax")).to_have_text(["unknown"] * 7)
    assert len(held) == 1


def test_a_refused_question_is_reported_and_can_be_retried(page, tictactoe_url):
    visit(page, tictactoe_url)
    page.route("**/api/search", lambda route: route.fulfill(status=500, json={"error": "out of memory"}), times=1)
    page.keyboard.press("1")
    expect(page.locator("#problem")).to_contain_text("out of memory")
    page.click("#retry")
    settle(page)
    assert marks(page) == "X...O...."
    forgive(page, "500")


def test_any_other_game_gets_its_text_as_text_and_a_button_per_move(page, stones_url):
    visit(page, stones_url)
    expect(page.locator("#moves button")).to_have_text(["1", "2", "3"])
    click(page, 1)
    assert page.inner_text("#board pre") == f"10 left\n{MARKUP}"
    expect(page.locator("#board pre *")).to_have_count(0)
    expect(page.locator("#status")).to_have_text("Your move, as X.")  # an extra turn
    while page.query_selector("#moves button"):
        click(page, 1)
    expect(page.locator("#board pre")).to_contain_text("0 left")
    expect(page.locator("#status")).to_contain_text("win")


def test_othello_shows_legal_moves_the_count_the_last_disc_and_a_pass(page):
    with serving_untrained("othello") as url:
        visit(page, f"{url}#game=othello&side=both")
        expect(page.locator("#subject")).to_contain_text("Othello (most discs wins)")
        assert moves_of(page, ".legal") == [20, 27, 38, 45]
        click(page, 20)
        assert marks(page)[16:40] == "...X.......XX......XO..."
        assert moves_of(page, ".last") == [20]
        expect(page.locator(".count")).to_have_text(["Black 4", "White 1"])
        expect(page.locator('#board [data-move="20"]')).to_have_attribute("aria-label", "Cell 20, d3: Black")
        click(page, 19, 18, 10, 38, 17, 1, 3)  # c3 b3 b2 f5 a3 a1 c1
        expect(page.locator("#status")).to_have_text("Black has no move, and passes. White to move.")
        page.goto("about:blank")


def test_hex_is_played_on_hexagons_at_phone_width_and_lights_the_chain(page):
    page.set_viewport_size({"width": 340, "height": 640})
    with serving_untrained("hex:4") as url:
        visit(page, f"{url}#game=hex:4&side=both")
        a1, b1, a2 = (page.locator(f'#board [data-move="{move}"]').bounding_box() for move in (1, 2, 5))
        assert a2["x"] == pytest.approx((a1["x"] + b1["x"]) / 2, abs=1) and a1["y"] < a2["y"] < a1["y"] + a1["height"]
        assert page.evaluate("document.documentElement.scrollWidth") <= 340
        expect(page.locator("#board text")).to_have_text(list("abcd1234"))
        click(page, 4, 1, 16, 2, 7, 3, 10, 5, 13)  # Black joins d1 to a4, and d4 is no part of that
        expect(page.locator("#status")).to_have_text("Black wins.")
        assert moves_of(page, ".won") == [4, 7, 10, 13]
        assert "moves=d1,a1,d4,b1,c2,c1,b3,a2,a4&" in page.url
        page.reload()
        expect(page.locator("#status")).to_have_text("Black wins.")
        visit(page, f"{url}#moves=B2c3&side=both")
        expect(page.locator("#history button")).to_have_text(["1. Black: b2", "2. White: c3"])
        page.goto("about:blank")
