"""The page tells the game as a person would, explains one search, and keeps still."""

import re

import pytest

from rl.runs.model import load_model
from rl.web.answers import Answers
from tests.rl.web.browsing import click, click_on, expect, look, marks, press, settle, visit
from tests.rl.web.serving import serving, serving_untrained
from tests.runs import ROOT

pytestmark = pytest.mark.slow

UPRIGHT = {"width": 360, "height": 640}
SIDEWAYS = {"width": 640, "height": 320}
ROLL = 1
HOLD = 2


@pytest.fixture(scope="module")
def pig_url():
    with serving_untrained(f"{ROOT}/examples/pig.py:Pig(goal=20)") as url:
        yield url


@pytest.fixture(scope="module")
def ataxx_url():
    with serving_untrained(f"{ROOT}/examples/ataxx.py:Ataxx(size=4)", "both") as url:
        yield url


def rolls(*faces):
    return ",".join(f"{ROLL},{face}" for face in faces)


def test_the_loser_at_pig_keeps_what_was_banked(page, pig_url):
    visit(page, f"{pig_url}#moves={rolls(6, 6, 6)},{HOLD},{rolls(6, 6, 6, 5)}&help=off")
    expect(page.locator("#as-text pre")).to_contain_text("First player 18, second player 23.")
    told = ["You rolled 6, 6 and 6, then played hold.", "The network rolled 6, 6, 6 and 5."]
    expect(page.locator("#lately p")).to_have_text(told)
    expect(page.locator("#status")).to_contain_text("The network wins.")


def test_a_lost_turn_says_who_rolled_what(page, pig_url):
    visit(page, f"{pig_url}#moves={rolls(4, 1)},{rolls(1)}&sims=0")
    told = ["You rolled 4 and 1, and could not go on.", "The network rolled 1, and could not go on."]
    expect(page.locator("#lately p")).to_have_text(told)
    expect(page.locator("#status")).to_have_text("The network rolled 1, and could not go on. Your move, as Player 1.")
    expect(page.locator("#history button").nth(5)).to_have_text("6. Network rolled 1")


def test_a_roll_that_allows_no_move_says_who_could_not_move(page):
    with serving_untrained(Sixes) as url:
        visit(page, f"{url}#moves=2,3,6&help=off")
        told = ["You rolled 2, and could not move.", "The network rolled 3, and could not move.", "You rolled 6."]
        expect(page.locator("#lately p")).to_have_text(told)
        click(page, 2)
        expect(page.locator("#status")).to_have_text("The network wins, 6 to 3, out of 9.")
        page.goto("about:blank")


class Sixes:
    """Whoever first rolls a 6 says how many of nine coins the first player gets: 7 or 3."""

    all_moves = [7, 3]
    score_range = (0, 9)

    def initial(self):
        return (0, False, None)

    def to_play(self, state):
        return state[0]

    def chances(self, state):
        return None if state[1] else [(face, 1 / 6) for face in range(6)]

    def chance_name(self, state, face):
        return f"roll {face + 1}"

    def legal(self, state):
        return self.all_moves

    def step(self, state, move):
        player, has_six, _ = state
        if has_six:
            return (player, True, move)
        return (player, True, None) if move == 5 else (1 - player, False, None)

    def outcome(self, state):
        return state[2]

    def observe(self, state):
        return [state[0]]


def test_an_ending_says_who_won_and_out_of_how_much(page, tictactoe_url):
    cases = [
        ({"players": 2, "score_range": [-4, 4]}, 3, "You win by 3, out of a possible 4."),
        ({"players": 2, "score_range": [-1, 3]}, -1, "B wins by 1, out of a possible 1."),
        ({"players": 2, "score_range": [0, 8]}, 4, "A draw, 4 to 4, out of 8."),
        ({"players": 2, "score_range": [2, 10]}, 3, "B wins. You scored 3, on a scale from 2 to 10."),
        ({"players": 3, "score_range": [0, 9]}, [2, 4, 4], "B and C win with 4, out of 9."),
        ({"players": 3}, [1, -1, 1], "You and C win!"),
        ({"players": 3}, [-1, -1, -1], "Everyone loses."),
        ({"players": 3}, [0, -1, 0], "Nobody wins. B lost."),
    ]
    visit(page, f"{tictactoe_url}#help=off")
    say = """async ([about, outcome]) => {
        const { endText } = await import("./endings.js");
        return endText(about, { outcome }, (seat) => ["You", "B", "C"][seat]);
    }"""
    for about, outcome, ending in cases:
        assert page.evaluate(say, [about, outcome]) == ending


def test_a_piece_and_then_its_neighbour_is_a_copy_and_a_click_that_does_nothing_says_so(page, ataxx_url):
    visit(page, f"{ataxx_url}#help=off")
    for cell in (0, 14):  # beside the other piece, and too far for this one
        click_on(page, f'#board [data-cell="{cell}"]')
    expect(page.locator("#status")).to_have_text("That move cannot go there. X to move.")
    for cell in (0, 1):
        click_on(page, f'#board [data-cell="{cell}"]')
    assert marks(page) == "XX.O........O..X"
    expect(page.locator("#status")).to_have_text("O to move.")


def test_a_link_keeps_its_level_on_a_server_of_another(page, tictactoe_url, tictactoe_run):
    visit(page, tictactoe_url)
    link = page.url.partition("#")[2]
    with serving(Answers(load_model(tictactoe_run), 50, "first", level=2)) as url:
        for fields, level in [(link, "5"), (link.replace("&level=5", ""), "5"), ("moves=1,5", "2")]:
            page.goto("about:blank")
            visit(page, f"{url}#{fields}")
            assert page.input_value("#level") == level
        page.goto("about:blank")


def test_a_backed_up_q_is_what_the_legend_says(page, tictactoe_url):
    visit(page, f"{tictactoe_url}#moves=1&side=both&sims=2")
    look(page, "#show-steps")
    first_sight = number(re.search(r"rates it (\S+) for X", page.inner_text("#story"))[1])
    look(page, "#step-on")
    story = page.inner_text("#story")
    leaf = number(re.search(r"rates it (\S+) for O", story)[1])
    assert "(the network’s value + sum of N × Q) / (1 + sum of N)" in page.inner_text("#legend")
    after = number(re.search(r"goes from \S+ to (\S+)\.$", story)[1])
    assert after == pytest.approx(-(first_sight + 1 * -leaf) / (1 + 1), abs=0.0011)


def number(text):
    return float(text.replace("−", "-"))


def test_the_table_the_tree_and_the_steps_count_the_same_simulations(page, tictactoe_url):
    visit(page, f"{tictactoe_url}#moves=5,6,3,7&side=both&sims=600")
    count = int(re.fullmatch(r"proven after (\d+) simulations", page.inner_text("#effort"))[1])
    assert sum(map(int, page.locator("#options .visits").all_inner_texts())) == count
    look(page, "#show-tree")
    expect(page.locator("#story")).to_contain_text(f"After {count} simulations")
    look(page, "#show-steps")
    page.focus("#step-number")
    press(page, "End")
    expect(page.locator("#step-title")).to_have_text(f"Simulation {count} of {count}")
    expect(page.locator("#story")).to_contain_text(f"proven after {count} simulations")


def test_the_star_is_the_trees_bold_row_and_says_how_it_is_picked(page, tictactoe_url):
    visit(page, f"{tictactoe_url}#side=both")
    look(page, "#show-tree")
    for link in ("moves=-&sims=10", "moves=1,5&sims=10", "moves=5,6,3,7&sims=600"):
        page.goto(f"{tictactoe_url}#{link}&side=both")
        page.wait_for_url("**level=5")
        settle(page)
        page.wait_for_selector("#inside[aria-busy=false]")
        [starred] = page.locator("#options .chosen").all()
        [bold] = page.locator("#branches .chosen").all()
        assert starred.get_attribute("data-move") == bold.get_attribute("data-move")
        assert re.search("highest value − |keeps the proven result", page.inner_text("#picking"))


def test_hiding_the_help_puts_out_a_move_that_a_touch_lit(page, tictactoe_url):
    visit(page, tictactoe_url)
    page.dispatch_event("#options .chosen", "pointerover", {"pointerType": "touch"})
    expect(page.locator("#board .lit")).to_have_count(1)
    page.dispatch_event("#reveal", "click")
    assert page.locator("#stage .lit, #stage .hint").count() == 0


def test_the_focus_stays_on_roll_through_the_dice_and_the_networks_turn(page, pig_url, stones_url):
    for url, move in [(pig_url, ROLL), (stones_url, 2)]:
        visit(page, f"{url}#help=off&seed=1")
        button = page.locator(f'#moves [data-move="{move}"]')
        button.focus()
        press(page, "Enter")
        expect(button).to_be_focused()


def test_a_double_click_on_undo_goes_one_turn_back(page, tictactoe_url):
    visit(page, f"{tictactoe_url}#help=off")
    click(page, 1, 2)
    page.dblclick("#undo", delay=30)
    settle(page)
    assert marks(page) == "X...O...."


def test_changing_sides_at_the_start_gives_the_network_one_move(page, tictactoe_url):
    visit(page, f"{tictactoe_url}#help=off")
    for side, stones in [("second", 1), ("first", 0), ("second", 1)]:
        page.select_option("#side", side)
        settle(page)
        assert 9 - marks(page).count(".") == stones


def boxes(page):
    """Where the parts are that a game needs, each of which must be wholly on the screen."""
    measure = "all => all.filter(e => e.checkVisibility()).map(e => e.getBoundingClientRect().toJSON())"
    found = page.eval_on_selector_all("#status, #board, #beneath, #undo, #restart, #copy", measure)
    screen = page.viewport_size
    assert all(box["right"] <= screen["width"] and box["bottom"] <= screen["height"] for box in found)
    return found


@pytest.mark.parametrize("screen", [UPRIGHT, SIDEWAYS])
def test_on_a_phone_the_board_and_the_buttons_stay_put_and_in_view(page, screen, connect4_url, pig_url, ataxx_url):
    page.set_viewport_size(screen)
    for url in (connect4_url, pig_url, ataxx_url):
        visit(page, f"{url}#help=off&seed=1")
        start = boxes(page)
        for _ in range(3):
            click_on(page, '#stage [aria-disabled="false"]')
            assert boxes(page) == start
