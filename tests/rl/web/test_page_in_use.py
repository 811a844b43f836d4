"""What people really do to the page: reload it, tap twice, change sides, and stop its server."""

import re
import shutil
from functools import partial
from urllib.parse import urlsplit

import pytest

from rl.analysis.verdicts import NoSolver
from rl.exact.choice import exact_solver
from rl.runs.model import load_model
from rl.web import minimax_answers
from rl.web.answers import Answers
from tests.rl.web.browsing import click, expect, forgive, history, marks, moves_of, press, settle, visit
from tests.rl.web.serving import serving, serving_untrained

pytestmark = pytest.mark.slow

PHONE = {"width": 360, "height": 640}


def reload(page):
    page.reload()
    settle(page)


def centre(page, selector):
    box = page.locator(selector).bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def test_hidden_help_stays_hidden_after_a_reload_and_in_the_link(page, tictactoe_url):
    visit(page, tictactoe_url)
    page.click("#show-tree")
    expect(page.locator("#board .hint")).to_have_count(9)
    page.uncheck("#reveal")
    expect(page.locator("#inside")).to_be_hidden()
    click(page, 1, 2, 4)
    page.click("#undo")
    page.click("#copy")
    link = page.input_value("#link")
    page.goto("about:blank")
    for arrive in (partial(visit, url=link), reload):
        arrive(page)
        assert marks(page) == "XXO.O...." and not page.is_checked("#reveal")
        expect(page.locator(".hint, .revealing").locator("visible=true")).to_have_count(0)


def test_changing_sides_after_a_loss_changes_neither_the_result_nor_who_blundered(page, tictactoe_url):
    visit(page, f"{tictactoe_url}#game=tictactoe&moves=1,5,2,3,4,7&side=first&sims=50")
    page.select_option("#side", "second")
    for arrive in (settle, reload):
        arrive(page)
        expect(page.locator("#status")).to_have_text("It played 7. The network wins.")
        expect(page.locator("#history .wrong button")).to_have_text("5. You: 4")
    page.click("#restart")
    expect(page.locator("#status")).to_contain_text("Your move, as O.")


def test_a_second_tap_plays_nothing_even_after_the_reply(page, connect4_url):
    visit(page, f"{connect4_url}#help=off")
    page.evaluate("() => { window.timers = []; window.setTimeout = (action) => timers.push(action); }")  # time stops
    column = centre(page, '#board [data-move="4"]')
    for _ in range(2):
        page.mouse.click(*column)
        settle(page)
        assert marks(page).count("X") == 1
    page.evaluate("timers.forEach((action) => action())")
    page.mouse.click(*column)
    settle(page)
    assert marks(page).count("X") == 2


def test_a_press_that_began_on_an_earlier_board_plays_nothing(page, tictactoe_url):
    visit(page, f"{tictactoe_url}#side=both")
    page.mouse.move(*centre(page, '#board [data-move="9"]'))
    page.mouse.down()
    press(page, "1")
    page.mouse.up()
    settle(page)
    assert marks(page) == "X........"


def test_a_double_click_on_a_move_button_is_one_move_and_undo_stays_put(page, stones_url):
    visit(page, f"{stones_url}#moves=3,3,2&side=both")
    page.evaluate("() => { window.setTimeout = () => 0; }")
    button, undo = centre(page, '#moves [data-move="1"]'), centre(page, "#undo")
    for _ in range(2):
        page.mouse.click(*button)
        settle(page)
    assert page.inner_text("#board pre").startswith("2 left")
    press(page, "2")
    assert (page.locator("#moves button").count(), centre(page, "#undo")) == (0, undo)


def retry_sooner(page):
    page.evaluate("""() => {
        const later = setTimeout;
        window.setTimeout = (action, wait) => later(action, Math.min(wait, 50));
    }""")


def test_a_stopped_server_is_reported_in_view_and_play_goes_on_when_it_is_back(page, tictactoe_run):
    page.set_viewport_size(PHONE)
    model = load_model(tictactoe_run)
    with serving(Answers(model, 50, "first")) as url:
        visit(page, url)
    retry_sooner(page)
    page.evaluate("scrollTo(0, 10000)")
    page.keyboard.press("1")
    expect(page.locator("#problem")).to_contain_text("the server does not answer")
    expect(page.locator("#problem")).to_be_in_viewport(ratio=1)
    with serving(Answers(model, 50, "first"), urlsplit(url).port):
        settle(page)
        assert marks(page) == "X...O...."
        expect(page.locator("#problem")).to_be_hidden()
        forgive(page, "ERR_")


def test_a_suspended_server_is_reported_and_play_goes_on_when_it_wakes(page, tictactoe_url):
    visit(page, tictactoe_url)
    page.evaluate("""() => {
        const [every, timeout] = [setInterval, AbortSignal.timeout];
        window.setInterval = (action) => every(action, 20);
        AbortSignal.timeout = (wait) => timeout.call(AbortSignal, window.awake ? wait : 20);
    }""")  # the page's patience, shortened
    retry_sooner(page)
    page.route("**/api/*", lambda route: None)
    page.keyboard.press("1")
    expect(page.locator("#problem")).to_contain_text("the server does not answer")
    page.evaluate("window.awake = true")
    page.unroute("**/api/*")  # which lets the held requests through
    expect(page.locator("#problem")).to_be_hidden()
    settle(page)
    assert marks(page) == "X...O...."


def test_another_game_on_the_same_port_gets_a_prompt_and_the_game_is_kept(page, tictactoe_run, connect4_run):
    with serving(Answers(load_model(tictactoe_run), 50, "first")) as url:
        visit(page, f"{url}#moves=15&help=off")
    with serving(Answers(load_model(connect4_run), 10, "first"), urlsplit(url).port):
        page.keyboard.press("2")
        expect(page.locator("#remedy")).to_have_text("Play connect4 instead")
        assert marks(page) == "X...O...."
        reload(page)
        expect(page.locator("#problem")).to_contain_text("it is for tictactoe")
        assert "#game=tictactoe&moves=1,5,2&" in page.url
        page.click("#remedy")
        assert "#game=connect4&moves=-&" in page.url
        forgive(page, "409", "ERR_")


def test_a_pasted_link_that_fails_leaves_the_game_as_it_was(page, tictactoe_url):
    visit(page, f"{tictactoe_url}#moves=15")
    page.goto(f"{tictactoe_url}#moves=55")
    expect(page.locator("#problem")).to_contain_text("illegal")
    assert marks(page) == "X...O...." and "moves=1,5&" in page.url
    forgive(page, "400")


def test_gomoku_on_a_phone_has_coordinates_and_a_row_lights_its_cell(page):
    page.set_viewport_size(PHONE)
    with serving_untrained("mnk:15,15,5") as url:
        visit(page, url)
        expect(page.locator("#board .axis span")).to_have_text([*"abcdefghijklmno", *map(str, range(1, 16))])
        x, y = centre(page, '#board [data-move="113"]')
        assert centre(page, '#board .axis :text-is("h")')[0] == pytest.approx(x, abs=2)
        assert centre(page, '#board .axis :text-is("8")')[1] == pytest.approx(y, abs=2)
        sizes = (
            "all => all.filter(e => e.firstChild?.data && e.checkVisibility()).map(e => getComputedStyle(e).fontSize)"
        )
        assert min(float(size[:-2]) for size in page.eval_on_selector_all("#board *", sizes)) >= 10
        assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
        row = page.locator("#options tbody tr").nth(2)
        row.hover()
        assert moves_of(page, "#board .lit") == [int(row.get_attribute("data-move"))]
        page.goto("about:blank")


def test_undo_while_looking_back_takes_one_step_back_and_deletes_nothing(page, tictactoe_url):
    visit(page, f"{tictactoe_url}#moves=159287364&side=both")
    page.get_by_role("button", name="3. X: 9").click()
    settle(page)
    press(page, "u")
    assert marks(page) == "X........"
    expect(page.locator("#history tbody tr")).to_have_count(9)


def test_a_reload_gives_the_same_history_and_replies_though_settings_changed(page, tictactoe_url):
    visit(page, tictactoe_url)
    click(page, 1)
    page.select_option("#strength", "10")
    page.focus("#checkpoint")
    press(page, "Home")
    click(page, 9)
    rows, link = history(page), page.url
    press(page, *"u9")
    assert (history(page), page.url) == (rows, link)
    reload(page)
    assert (history(page), page.url) == (rows, link)
    expect(page.locator("#iteration")).to_have_text("untrained")
    assert int(page.locator("#history .visits").nth(1).inner_text()) > 10  # from the search of 50


def test_an_opening_without_the_book_says_how_to_get_it(page, connect4_run, monkeypatch):
    monkeypatch.setattr(minimax_answers, "solver_for", partial(exact_solver, use_book=False))
    monkeypatch.setattr(minimax_answers, "EFFORTS", (10, 10, 10))
    with serving(Answers(load_model(connect4_run), 10, "first")) as url:
        visit(page, f"{url}#moves=1")
        expect(page.locator("#history .minimax")).to_have_text(["unknown"] * 2)
        expect(page.locator("#advice")).to_contain_text("pip install bitbully-databases")
        expect(page.locator("#advice")).to_be_in_viewport()
        page.goto("about:blank")


def test_all_of_the_networks_extra_turns_are_told(page, stones_url):
    visit(page, f"{stones_url}#moves=3,3,1")  # 11 to 8; then the network, to 5 and so again, to 4
    expect(page.locator("#status")).to_have_text("It played 3, then 1. Your move, as X.")


def test_arrows_and_digits_on_a_control_play_nothing_and_change_nothing(page, tictactoe_url):
    visit(page, tictactoe_url)
    link = page.url
    for control in ("#reveal", "#checkpoint", "#strength", "#side"):
        page.focus(control)
        press(page, "1", "2")
        if control in ("#strength", "#side"):
            press(page, "ArrowRight", "End", "ArrowDown", "Escape")
        assert (marks(page), page.url) == (".........", link)


def test_the_mistakes_of_a_finished_game_are_counted_in_view_and_can_be_reached(page, tictactoe_url):
    page.set_viewport_size(PHONE)
    visit(page, f"{tictactoe_url}#moves=129587364")  # O's 2 loses, and X's 9 lets it off
    expect(page.locator("#mistakes-count")).to_have_text("Mistakes: You 1, Network 1.")
    expect(page.locator("#mistakes")).to_be_in_viewport(ratio=1)
    page.get_by_role("button", name="You, move 3").click()
    settle(page)
    assert marks(page) == "XO......."


def test_mistakes_that_minimax_cannot_reach_are_called_likely(page, tictactoe_run, monkeypatch):
    monkeypatch.setattr(minimax_answers, "solver_for", NoSolver)
    with serving(Answers(load_model(tictactoe_run), 10, "first")) as url:
        visit(page, f"{url}#moves=129587364")
        counts = "Mistakes: You 1 likely, Network 1 likely. The search judged 9 moves, and may be wrong."
        expect(page.locator("#mistakes-count")).to_have_text(counts)
        expect(page.locator("#mistakes button")).to_have_text(["Network, move 2 (likely)", "You, move 3 (likely)"])
        expect(page.locator("#history .mistake")).to_have_text(["likely mistake"] * 2)
        page.goto("about:blank")


def test_a_single_checkpoint_has_no_slider(page, tictactoe_run, tmp_path):
    with serving(Answers(load_model(shutil.copy(load_model(tictactoe_run).path, tmp_path)), 10, "first")) as url:
        visit(page, f"{url}#checkpoint=0&help=off")
        expect(page.locator("#iteration")).to_have_text(re.compile(r"iteration [1-9]\d*, the only one kept"))
        expect(page.locator("#checkpoint")).to_be_hidden()
        expect(page.locator("#problem")).to_contain_text("no checkpoint 0")
        page.goto("about:blank")
