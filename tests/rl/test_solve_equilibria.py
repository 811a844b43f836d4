import json

import numpy as np
import pytest

from envs.errors import UserError
from envs.registry import make_game
from rl import api, solve
from rl.exact.choice import exact_solver
from rl.exact.tree_size import tree_surely_exceeds
from tests import equilibria, tabletop


@pytest.fixture
def run(capsys):
    def run(rules, *arguments):
        solve.main(["--game", f"{tabletop.__file__}:{rules}", *map(str, arguments)])
        printed = capsys.readouterr().out
        return [json.loads(line) for line in printed.splitlines()] if "--json" in arguments else printed

    return run


class Indifferent(tabletop.HotPotato):
    """Only the first player may drop it, and that is nothing to them. But it makes the second win."""

    def legal(self, state):
        return self.all_moves if state[0] == 0 else ["pass"]

    def outcome(self, state):
        return [0, 1, -1] if state[1] else None


@pytest.mark.parametrize(
    "rules",
    [
        tabletop.LastStone(3),
        tabletop.LastStone(4, stones=10),
        tabletop.Teams(),
        tabletop.Coins(3),
        tabletop.DiceRace(4),
        tabletop.SlipperyRace(3, goal=2),
        tabletop.HotPotato(3),
        tabletop.HotPotato(4, max_moves=6),
        tabletop.Trust(),
    ],
    ids=lambda rules: type(rules).__name__,
)
def test_the_values_are_those_of_plain_backward_induction(rules):
    assert api.solve(rules).values == pytest.approx(equilibria.plain_equilibrium(rules, horizon=80), abs=1e-7)


def test_a_kingmaker_makes_the_results_depend_on_ties(run):
    # With four stones the first player loses either way. Taking one lets the third win, and taking two the second.
    [line] = run("LastStone(stones=4)", "--json")
    assert line["depends_on_ties"]
    assert [move["probability"] for move in line["moves"]] == [0.5, 0.5]
    assert [move["values"] for move in line["moves"]] == [[-1, -1, 1], [-1, 1, -1]]
    printed = run("LastStone(stones=4)")
    assert "depend on how ties are broken" in printed
    assert "optimal" not in printed and "unbeatable" not in printed


def test_ties_between_two_teams_decide_nothing(run):
    assert "ties" not in run("Teams(stones=6)")


def test_choosing_to_go_on_for_ever_is_a_way_to_break_a_tie():
    solution = api.solve(Indifferent())
    assert solution.values == pytest.approx([0, 1, -1])
    assert solution.assurances["depends_on_ties"]


def test_values_that_do_not_settle_are_refused():
    with pytest.raises(UserError, match="do not settle"):
        api.solve(equilibria.Chicken())


def test_a_position_gives_the_results_of_each_move(run):
    [line] = run("Trust", "--position", "trust", "--json")
    moves = [(move["name"], move["probability"], move["value"], move["values"]) for move in line["moves"]]
    assert moves == [("share", 0, 2, [2, 2]), ("grab", 1, 3, [0, 3])]


@pytest.mark.parametrize(
    ("rules", "value"),
    [(tabletop.OneCardPoker(), -1 / 18), (equilibria.Sneak(), -1 / 5), (equilibria.ThreeDoors(), 1 / 3)],
    ids=["poker", "sneak", "doors"],
)
def test_a_hidden_games_value_is_within_the_stated_precision(rules, value):
    solution = api.solve(rules)
    assert abs(solution.values[0] - value) <= solution.assurances["precision"] + 1e-12 < 2e-4


def test_the_mix_is_kuhns_and_does_not_depend_on_the_other_hand(run, tmp_path):
    # In the first and the last deal the second player holds the middle card, and should call a third of bets.
    (tmp_path / "p.txt").write_text("1, bet\n6, bet\n", encoding="utf-8")
    one, other = run("OneCardPoker", "--positions", tmp_path / "p.txt", "--best", "--json")
    assert one["moves"][1]["probability"] == pytest.approx(1 / 3, abs=0.002)
    assert one | {"position": ""} == other | {"position": ""}


def test_results_that_are_not_opposed_are_promised_no_equilibrium(run):
    solution = api.solve(equilibria.Dilemma())
    assert solution.values == pytest.approx([1, 1], abs=1e-3)
    assert (solution.best, solution.assurances["precision"]) == ([1], None)
    assert "promises no equilibrium" in run("OneCardPoker(3)")


def test_a_game_is_played_out_by_the_mix(run):
    assert [turn["name"] for turn in run("Trust", "--play-out", "--json")] == ["keep"]
    assert "Result: " in run("SealedBid", "--play-out")


def test_views_that_are_not_sound_are_refused():
    with pytest.raises(UserError, match="which the view forgets"):
        api.solve(tabletop.ForgetfulPoker())
    with pytest.raises(UserError, match="legal"):
        api.solve(equilibria.SecretLimit())


@pytest.mark.parametrize("rules", [tabletop.Trust(), tabletop.SealedBid()], ids=["several", "hidden"])
def test_minimax_gives_no_verdict_no_opponent_and_no_tree(rules):
    game = make_game(rules)
    solver = exact_solver(game)
    assert set(solver.verdicts(game.initial(1), 10**6).values()) == {None}
    assert np.isnan(solver.values(game.initial(1))).all()
    with pytest.raises(UserError, match="no minimax player"):
        solver.require_reach()
    with pytest.raises(UserError, match="no minimax tree"):
        api.solve(rules).draw()


def test_a_huge_tree_is_refused_without_listing_it_and_a_small_one_is_not(monkeypatch):
    pytest.importorskip("pyspiel")
    monkeypatch.delattr("rl.exact.listing.walk")
    with pytest.raises(UserError, match="2,000,000 states"):
        api.solve("openspiel:liars_dice(numdice=2)")
    kuhn = make_game("openspiel:kuhn_poker")
    assert not tree_surely_exceeds(kuhn, kuhn.initial(1), limit=58)
