"""The page with three players or more, and with something hidden, in a real Chromium."""

import re

import pytest

from rl.web.choice import answers_for
from tests.rl.web.browsing import click, click_on, expect, forgive, look, press, settle, visit
from tests.rl.web.serving import serving
from tests.tabletop import Coins, ObservedPoker
from tests.untrained import untrained

pytestmark = pytest.mark.slow

PASS = 1
BET = 2


@pytest.fixture(scope="module")
def poker():
    answers = answers_for(untrained(ObservedPoker), 0, "first", seed=0)
    with serving(answers) as url:
        yield answers, url


def test_three_seats_are_each_a_persons_or_the_networks(page):
    with serving(answers_for(untrained(Coins, net_kind="mlp"), 50, "first")) as url:
        visit(page, url)
        expect(page.locator("#seat-values .seat")).to_have_text([re.compile(f"Player {n} ") for n in (1, 2, 3)])
        look(page, "#show-steps")
        page.get_by_label("Player 2").check()
        click(page, 1)
        expect(page.locator("#status")).to_have_text("Your move, as Player 2.")
        click(page, 1)
        expect(page.locator("#lately p")).to_have_text(["Player 2 played left.", re.compile("Player 3 played")])
        page.reload()
        settle(page)
        press(page, "u")
        assert "moves=1&side=first-second&" in page.url

        visit(page, f"{url}#moves=1,1,1,1,1,1&side=second")  # the coins are 3, 1, 4, 1, 5 and 2
        expect(page.locator("#status")).to_have_text("You and Player 3 win with 6, out of 16.")
        expect(page.locator("#lately")).to_contain_text("Player 1 scored 4. You scored 6. Player 3 scored 6.")
        expect(page.locator("#mistakes-count")).to_have_text(re.compile(r"Mistakes: (none|\d likely by)"))
        assert "minimax" not in page.inner_text("#panels").lower()
        page.goto("about:blank")


def cards(answers, page):
    deal = answers.deals.find(re.search("deal=([0-9a-f]+)", page.url)[1])
    return ObservedPoker().deals[deal.moves[0] - 1]


def test_a_hidden_game_shows_the_own_card_and_mix_and_counts_an_undo(page, poker):
    answers, url = poker
    visit(page, url)
    view = f"card: {cards(answers, page)[0]}\nbets: -"
    assert page.text_content("#as-text pre") == view
    assert sum(int(text[:-1]) for text in page.locator("#mix .prior").all_inner_texts()) == pytest.approx(100, abs=1)
    click(page, BET)
    expect(page.locator("#status")).to_contain_text("out of a possible 2")
    click_on(page, "#seen button")
    expect(page.locator("#status")).to_have_text("Looking back, to before your move 1.")
    click_on(page, "#latest")
    press(page, "u")
    page.reload()
    settle(page)
    assert page.text_content("#as-text pre") == view and "moves" not in page.url
    expect(page.locator("#status")).to_have_text("Your move, as Player 1. You took back 1 move.")


def test_people_who_share_the_screen_have_a_curtain_between_their_turns(page, poker):
    answers, url = poker
    visit(page, f"{url}#side=both")
    for seat in (0, 1):
        expect(page.locator("#status")).to_have_text(f"Pass the screen to Player {seat + 1}.")
        assert "card" not in page.inner_text("main")
        click_on(page, "#lift")
        expect(page.locator("#as-text pre")).to_contain_text(f"card: {cards(answers, page)[seat]}")
        expect(page.locator("#undo")).to_be_disabled()
        click(page, PASS)
    first, second = cards(answers, page)
    expect(page.locator("#status")).to_contain_text(f"Player {1 if first > second else 2} wins by 1")


def test_a_link_to_a_deal_that_has_gone_says_so(page, poker):
    visit(page, f"{poker[1]}#deal=0123")
    expect(page.locator("#problem")).to_contain_text("that deal is gone")
    expect(page.locator("#status")).to_contain_text("Your move")
    forgive(page, "400")
