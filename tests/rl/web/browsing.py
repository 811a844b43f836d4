"""Using the page as a person does."""

import pytest

expect = pytest.importorskip("playwright.sync_api").expect
expect.set_options(timeout=60_000)


_UNTIL_SETTLED = """() => new Promise((settled, failed) => {
    const check = () => document.querySelector("main[data-waiting=false]") && settled();
    new MutationObserver(check).observe(document, { subtree: true, attributeFilter: ["data-waiting"] });
    scheduler.postTask(() => failed(new Error("the page is still waiting")), { delay: 60_000 }); // tests stop timers
    check();
})"""

_AIM = """(target) => {
    document.querySelector(".shield")?.remove(); // as the pause after a click would
    target.scrollIntoView({ block: "nearest" });
    const box = target.getBoundingClientRect();
    return [box.x + box.width / 2, box.y + box.height / 2];
}"""


def settle(page):
    """Playwright's own waits and clicks poll, and so take several times as long as the page does."""
    page.evaluate(_UNTIL_SETTLED)


def click_on(page, selector):
    page.mouse.click(*page.eval_on_selector(selector, _AIM))
    settle(page)


def visit(page, url):
    page.goto(url)
    settle(page)


def click(page, *moves):
    for move in moves:
        click_on(page, f'#stage [data-move="{move}"]')


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)
        settle(page)


def look(page, selector):
    """Press a button of the panel that looks inside the search."""
    page.click(selector)
    page.wait_for_selector("#inside[aria-busy=false]")


def marks(page, board="#board"):
    """The board as it is drawn: row by row or, in Connect Four, column by column, from the top left."""
    return page.eval_on_selector_all(f"{board} .cell", "cells => cells.map(cell => cell.dataset.mark || '.').join('')")


def moves_of(page, selector):
    return page.eval_on_selector_all(selector, "all => all.map(each => Number(each.closest('button').dataset.move))")


def history(page):
    """The text of every row, once nothing in them is awaited."""
    expect(page.locator("#history")).not_to_contain_text("…")
    return page.locator("#history tbody tr").all_inner_texts()


def forgive(page, *causes):
    """The console's errors that the test itself brought about."""
    page.goto("about:blank")
    page.problems[:] = [problem for problem in page.problems if not any(cause in problem for cause in causes)]
