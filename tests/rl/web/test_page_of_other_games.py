"""The page with a user's board, dice, a score, levels and a clock, in a real Chromium."""

import re

import pytest

from rl.web.answers import Answers
from tests.pawns import Pawns
from tests.rings import Ring, ShortRing, ring_model
from tests.rl.web.browsing import click, click_on, expect, marks, press, visit
from tests.rl.web.serving import serving, serving_untrained
from tests.untrained import BOX, PIG, untrained

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def pawns_url():
    with serving_untrained(Pawns, "both") as url:
        yield url


def tap(page, *cells):
    for cell in cells:
        click_on(page, f'#board [data-cell="{cell}"]')


def choose(page, name):
    click_on(page, f'#moves button:has-text("{name}")')


def cells_of(page, selector):
    return page.eval_on_selector_all(f"#board {selector}", "all => all.map(each => Number(each.dataset.cell))")


def test_a_users_board_takes_moves_of_one_cell_of_two_and_of_none(page, pawns_url):
    visit(page, f"{pawns_url}#help=off")
    assert (marks(page), cells_of(page, ".legal")) == ("wwww........bbbb", list(range(12)))
    expect(page.locator("#status")).to_have_text("Player 1 to move.")
    tap(page, 0)
    assert (cells_of(page, '[aria-pressed="true"]'), cells_of(page, ".legal")) == ([0], [4, 5])  # 5 is a drop beside it
    tap(page, 1)  # a change of mind
    assert (cells_of(page, '[aria-pressed="true"]'), cells_of(page, ".legal")) == ([1], [4, 5, 6])
    tap(page, 7)  # which could be a move in itself, but was more likely a slip
    tap(page, 1)
    press(page, "Escape")
    assert (marks(page), cells_of(page, '[aria-pressed="true"]')) == ("wwww........bbbb", [])
    tap(page, 1, 5, 11)
    assert marks(page) == "w.ww.w.....<bbbb" and page.inner_text('[data-cell="11"]') == "<"
    tap(page, 5, 9)
    choose(page, "pass")
    tap(page, 9, 12)
    expect(page.locator("#moves button")).to_have_text([re.compile(end) for end in ("12-K", "12-Q", "pass")])
    choose(page, "12-Q")
    assert marks(page) == "w.ww.......<♛bbb"
    expect(page.locator("#status")).to_have_text("Player 1 wins.")


def test_a_cell_shows_the_prior_of_its_moves_and_a_row_lights_them(page, pawns_url):
    visit(page, pawns_url)
    shares = [int(text[:-1]) for text in page.locator("#board .share").all_inner_texts()]
    passing = page.locator("#options tr", has_text="pass").locator(".prior").inner_text()
    assert len(shares) == 12 and sum(shares) + int(passing[:-1]) == pytest.approx(100, abs=6)
    page.locator("#options tr", has_text="2-6").hover()
    assert cells_of(page, ".lit") == [2, 6]


def test_rolls_are_shown_and_neither_a_link_nor_undo_changes_them(page, browser):
    with serving(Answers(untrained(PIG), 4, "first", seed=3)) as url:
        visit(page, f"{url}#moves=1,4&help=off")
        expect(page.locator("#status")).to_have_text("You rolled 4. Your move, as Player 1.")
        click(page, 1)
        rolled = page.inner_text("#lately")
        assert re.match(r"You rolled 4 and [1-6]", rolled) and "seed=3" in page.url
        with browser.new_page() as other:
            visit(other, page.url)
            assert (other.inner_text("#lately"), other.text_content("#as-text pre")) == (
                rolled,
                page.text_content("#as-text pre"),
            )
        press(page, "u", "1")
        assert page.inner_text("#lately") == rolled
        page.check("#reveal")
        while page.query_selector('#moves [aria-disabled="false"]'):
            click(page, 1)
        expect(page.locator("#status")).to_contain_text(re.compile("You win!|The network wins."))
        page.locator("#history button", has_text="rolled").first.click()
        expect(page.locator("#thoughts-title")).to_have_text("Chance moves here")
        page.goto("about:blank")


def test_a_solitaire_can_be_watched_to_its_score(page):
    with serving(Answers(untrained(BOX), 4, "second", seed=0)) as url:
        visit(page, f"{url}#help=off")
        left = re.findall(r"\d", page.text_content("#as-text pre").partition("roll")[0])
        expect(page.locator("#status")).to_contain_text(f"The score is {21 - sum(map(int, left))}, out of 21.")
        page.goto("about:blank")


def test_a_low_level_varies_from_game_to_game_and_its_link_repeats_it(page):
    with serving(Answers(untrained("tictactoe"), 10, "second", level=1, seconds=0.01, seed=0)) as url:
        visit(page, f"{url}#help=off")
        assert (page.input_value("#level"), page.input_value("#strength")) == ("1", "clock")
        page.select_option("#strength", "10")
        openings = []
        for _ in range(5):
            click_on(page, "#restart")
            openings.append(marks(page))
        assert len(set(openings)) > 1 and "level=1&seed=5" in page.url
        page.goto("about:blank")
        visit(page, f"{url}#sims=10&seed=2&help=off")
        assert marks(page) == openings[1]
        page.goto("about:blank")


@pytest.mark.parametrize(
    ("rules", "ending"),
    [(ShortRing, r"limit of 4 moves \(max_moves\)\. A draw\.$"), (Ring, r"unfinished: .* safety limit of 6 moves\.$")],
)
def test_a_key_plays_the_move_of_that_name_until_a_limit_ends_the_game(page, rules, ending):
    model = ring_model(rules)
    with serving(Answers(model, 4, "both")) as url:
        visit(page, f"{url}#moves=1")  # a link has numbers, and the first move is named 2
        expect(page.locator("#board")).to_contain_text("place 2")
        expect(page.locator("#whose")).to_have_text(re.compile("^Value for (O|Player 2)$"))
        press(page, "1")
        expect(page.locator("#board")).to_contain_text("place 3")
        press(page, *"2" * 6)
        expect(page.locator("#status")).to_have_text(re.compile(ending))
        assert f"moves=1,2{',1' * (model.game.max_moves - 2)}&" in page.url
        page.goto("about:blank")
