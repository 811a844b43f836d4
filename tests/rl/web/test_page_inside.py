"""The panel that looks inside the search."""

import math
import re

import pytest

from tests.rl.web.browsing import click, expect, look, marks, visit
from tests.rl.web.stones import MARKUP

pytestmark = pytest.mark.slow


def numbers(page, selector):
    texts = page.locator(selector).all_inner_texts()
    return [float(text.replace("−", "-").rstrip("%")) for text in texts]


def favourite(page):
    return int(page.locator("#branches .chosen").first.get_attribute("data-move"))


def test_any_move_opens_to_any_depth_and_plays_nothing(page, tictactoe_url):
    visit(page, f"{tictactoe_url}#moves=1&side=both&sims=200")
    [visits] = numbers(page, '#options [data-move="5"] .visits')
    look(page, '#options [data-move="5"] button')
    assert sum(numbers(page, "#branches .visits")) == visits - 1  # the first visit went no further
    second = favourite(page)
    look(page, f'#branches [data-move="{second}"] button')
    third = favourite(page)
    look(page, f'#glimpse [data-move="{third}"]')
    assert [marks(page, "#glimpse")[cell - 1] for cell in (1, 5, second, third)] == list("XOXO")
    expect(page.locator("#trail button")).to_have_text(["Now", "O: 5", f"X: {second}", f"O: {third}"])
    look(page, '#trail :text-is("O: 5")')
    assert (marks(page, "#glimpse"), marks(page)) == ("X...O....", "X........")
    click(page, 2)
    expect(page.locator("#trail button")).to_have_text(["Now"])


def test_the_tree_shows_a_proof(page, tictactoe_url):
    visit(page, f"{tictactoe_url}#moves=1593&side=both&sims=200")  # X blocks at 7, which makes two threats
    look(page, "#show-tree")
    expect(page.locator("#story")).to_contain_text("proven win for X")
    expect(page.locator('#branches [data-move="7"] .proof')).to_have_text("win")


def test_each_step_shows_the_terms_that_chose_its_move_on_a_phone(page, tictactoe_url):
    page.set_viewport_size({"width": 340, "height": 640})
    visit(page, f"{tictactoe_url}#moves=1&side=both&sims=10")
    look(page, "#show-steps")
    expect(page.locator("#branches thead th")).to_have_text(["Move", "P", "N", "Q", "U", "score"])
    exploration = float(re.search(r"U = ([\d.]+)", page.inner_text("#formula"))[1])
    assert "× P × √max(sum of N, 1) / (1 + N)" in page.inner_text("#formula")
    for done in range(4):
        expect(page.locator("#step-title")).to_have_text(f"Simulation {done + 1} of 10")
        assert sum(numbers(page, "#branches .visits")) == done
        p, n, q, u, score = numbers(page, "#branches .chosen td")
        assert u == pytest.approx(exploration * p * math.sqrt(max(done, 1)) / (1 + n), abs=0.003)
        assert score == pytest.approx(q + u, abs=0.0011)
        expect(page.locator("#glimpse .lit")).to_have_count(1)
        look(page, "#step-on")
    assert page.evaluate("document.documentElement.scrollWidth") <= 340
    look(page, '#trail :text-is("Leaf")')
    assert marks(page, "#glimpse").count(".") < marks(page).count(".") == 8
    page.select_option("#strength", "0")
    expect(page.locator("#story")).to_contain_text("There was no simulation")


def test_a_games_text_stays_text_in_the_tree(page, stones_url):
    visit(page, stones_url)
    look(page, '#options [data-move="2"] button')
    assert page.inner_text("#glimpse pre") == f"9 left\n{MARKUP}"
