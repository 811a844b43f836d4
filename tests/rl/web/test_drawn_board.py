"""A game that is drawn as shapes, in a real Chromium."""

import pytest

from tests.rl.web.browsing import click_on, expect, press, visit
from tests.rl.web.serving import serving_untrained

pytestmark = pytest.mark.slow

MARKUP = "<b>bold</b> &amp;"


class Errands:
    """Four moves, each made once: by a shape, by two cells, by a cell that is not drawn, and by nothing drawn."""

    all_moves = ["ring", "carry", "far", "rest"]
    perfect_information = True

    def initial(self):
        return frozenset()

    def to_play(self, done):
        return len(done) % 2

    def legal(self, done):
        return [move for move in self.all_moves if move not in done]

    def step(self, done, move):
        return done | {move}

    def outcome(self, done):
        return 0 if len(done) == 4 else None

    def observe(self, done):
        return [move in done for move in self.all_moves]

    def move_cells(self, move):
        return {"carry": [(0, 0), (0, 2)], "far": [(9, 9)]}.get(move)

    def drawing(self, done, player):
        cells = [{"rect": (column, 0, 1, 1), "cell": (0, column)} for column in range(3)]
        bell = {"line": [(0, 1.5), (3, 1.5)], "move": "ring"}
        return [*cells, bell, {"text": MARKUP, "at": (1.5, 2)}, {"text": f"seat {player}", "at": (1.5, 2.4)}]


@pytest.fixture(scope="module")
def url():
    with serving_untrained(Errands) as address:
        yield address


def test_shapes_are_clicked_and_a_classs_text_stays_text(page, url):
    visit(page, f"{url}#side=both")
    expect(page.locator("#board .art text")).to_have_text([MARKUP, "seat 0"])
    expect(page.locator("#board text *")).to_have_count(0)
    expect(page.locator("#moves button")).to_have_text(["far", "rest"])
    expect(page.locator("#board .badge")).to_have_count(2)

    click_on(page, '#board [data-move="1"]')
    expect(page.locator("#board .art text").last).to_have_text("seat 1")
    click_on(page, '#board [data-move="1"]')
    expect(page.locator("#status")).to_contain_text("That cannot be played now.")
    click_on(page, '#board [data-cell="0,0"]')
    click_on(page, '#board [data-cell="0,2"]')
    assert "moves=1,2&" in page.url
    page.goto("about:blank")


def test_shapes_are_pressed_by_keyboard_and_a_person_keeps_their_side_of_the_table(page, url):
    visit(page, f"{url}#side=both")
    page.focus('#board [tabindex="0"]')
    press(page, "Enter", "ArrowRight", " ", "Enter")
    assert "moves=2,1&" in page.url

    visit(page, f"{url}#moves=1,2,3,4&side=second")
    expect(page.locator("#board .art text").last).to_have_text("seat 1")
    page.goto("about:blank")
