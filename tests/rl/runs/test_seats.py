"""Training's judge, `rl.eval` and `rl.compare --variants`, on games for several players and with hidden cards."""

import csv
import json
from pathlib import Path

import pytest

from rl import api
from rl.api import UserError
from tests import tables
from tests.runs import metrics
from tests.tables import Lottery
from tests.tabletop import ObservedPoker

LOTTERY = f"{tables.__file__}:Lottery"


@pytest.fixture(scope="module")
def lottery_run(tmp_path_factory):
    settings = {"iterations": 4, "threads": 1, "selfplay.games": 64, "selfplay.moves": 4, "judge.games": 30}
    return api.train(LOTTERY, settings=settings, run_dir=tmp_path_factory.mktemp("lottery"))


@pytest.fixture(scope="module")
def poker_run(tmp_path_factory):
    settings = {"iterations": 2, "threads": 1, "selfplay.games": 64, "selfplay.moves": 2, "judge.games": 20}
    return api.train(ObservedPoker(), settings=settings, run_dir=tmp_path_factory.mktemp("poker"))


def stay(game, state):
    return "stay"


def always_bet(game, view):
    return "bet"


@pytest.mark.slow
def test_training_has_curves_for_each_seat_and_no_elo(lottery_run):
    last = metrics(lottery_run)[-1]
    assert sum(last[f"seats/win_share_of_{seat}"] for seat in ("first", "second", "third")) == pytest.approx(1)
    assert {"random/win_share_as_third", "exploitability/seat_3", "earlier_self/win_share"} <= set(last)
    assert not any("elo" in tag or "minimax" in tag for tag in last)


@pytest.mark.slow
def test_a_report_for_three_has_shares_and_calls_nothing_optimal(lottery_run, command):
    flags = (lottery_run, "--game", LOTTERY, "--games", 30, "--sims", 8)
    text = command("rl.eval", *flags, "--csv", "e.csv", "--png", "e.png").stdout
    assert "fair share" in text
    assert "as third" in text
    assert not any(word in text for word in ("optimal", "unbeatable", "Elo", "perfect"))
    rows = list(csv.DictReader(Path("e.csv").read_text("utf-8").splitlines()))
    assert [float(row["fair_share"]) for row in rows] == pytest.approx([1 / 3] * 3)
    with pytest.raises(UserError, match="two opposed players"):
        api.evaluate(lottery_run, game=LOTTERY, vs="minimax:2")


@pytest.mark.slow
def test_a_rule_of_thumb_is_given_the_state_and_gives_a_move():
    def leave(game, state, legal):
        assert isinstance(game, Lottery)
        assert (len(state), legal) == (2, ["stay", "quit"])
        return "quit"

    found = api.evaluate(stay, game=Lottery(), vs=leave, games=30)["player"]
    assert (found["share"], found["exploitability"]) == (1, pytest.approx(0))
    # Among quitters a seat wins a third, and by staying it wins all: from -1/3 to 1.
    assert api.evaluate(leave, game=Lottery(), games=3)["player"]["exploitability"] == pytest.approx(4 / 3)
    with pytest.raises(UserError, match=r"chose 'go', which is illegal. The legal moves are \['stay', 'quit'\]"):
        api.evaluate(lambda game, state: "go", game=Lottery())
    with pytest.raises(UserError, match="class of your own"):
        api.evaluate(stay, game="tictactoe")


@pytest.mark.slow
def test_rollouts_play_for_their_own_seat():
    """Both others stay, so a quitter never wins."""
    assert api.evaluate(lambda game, state: "quit", game=Lottery(), vs="mcts:60", games=12)["player"]["share"] == 0


@pytest.mark.slow
def test_a_function_sees_only_its_view_and_its_own_moves():
    seen = set()

    def passes(turn):
        seen.add((turn.state, len(turn.view), turn.view.bets, turn.moves))
        return 0

    report = api.evaluate(passes, game=ObservedPoker(), vs=always_bet, games=20)
    assert seen == {(None, 2, (), ()), (None, 2, ("bet",), ()), (None, 2, ("pass", "bet"), (0,))}
    assert report["player"]["mean_score"] == -1
    assert "turn.moves" in report["no_proof"]


@pytest.mark.slow
def test_always_betting_at_kuhn_poker_gives_away_a_third():
    """The best reply folds a jack, breaks even with a queen and wins 2 with a king."""
    assert api.evaluate(always_bet, game=ObservedPoker(), games=2)["player"]["exploitability"] == pytest.approx(1 / 3)
    varying = api.evaluate(lambda turn: turn.random.integers(2), game=ObservedPoker(), games=2)
    assert "exploitability" not in varying["player"]


@pytest.mark.slow
def test_a_tracked_function_gets_its_exploitability(tmp_path):
    with api.track(always_bet, ObservedPoker(), run_dir=tmp_path / "run") as curves:
        assert curves.judge(1)["exploitability/mean"] == pytest.approx(1 / 3)


@pytest.mark.parametrize("opponent", ["minimax", "minimax:2", "mcts:10"])
def test_no_opponent_may_look_at_hidden_cards(opponent):
    with pytest.raises(UserError, match="what is hidden"):
        api.evaluate(always_bet, game=ObservedPoker(), vs=opponent)


@pytest.mark.slow
def test_a_hidden_game_has_no_search_row(poker_run):
    report = api.evaluate(poker_run, game=ObservedPoker(), games=20)
    assert "search" not in report
    assert report["opponent"] == "random"
    assert report["network"]["exploitability"] == pytest.approx(metrics(poker_run)[-1]["exploitability/mean"])
    with pytest.raises(UserError, match="nobody searches"):
        api.evaluate(poker_run, game=ObservedPoker(), sims=10)


@pytest.mark.slow
def test_the_exploiter_is_for_hidden_games_and_stays_below_the_exact_figure():
    found = api.evaluate(always_bet, game=ObservedPoker(), vs="exploiter", minutes=0.002)["player"]
    assert found["exploiter"]["interval"][0] < found["exploitability"]
    with pytest.raises(UserError, match="all is in sight"):
        api.evaluate(stay, game=Lottery(), vs="exploiter")


@pytest.mark.slow
def test_the_balance_report_has_every_seat_and_finds_the_idle_move(lottery_run, poker_run, command):
    flags = (lottery_run, "--game", LOTTERY, "--balance", "--games", 90, "--sims", 16)
    report = json.loads(command("rl.eval", *flags, "--json", "--png", "b.png", "--csv", "b.csv").stdout)
    assert all(seat["interval"][0] - 0.05 < 1 / 3 < seat["interval"][1] + 0.05 for seat in report["seats"])
    assert len(report["seats"]) == 3
    assert "Almost never: quit" in command("rl.eval", *flags).stdout
    hidden = api.evaluate(poker_run, game=ObservedPoker(), balance=True, games=40)
    assert [seat["share"] for seat in hidden["seats"]] == [hidden["first"]["share"], hidden["second"]["share"]]


@pytest.mark.slow
def test_an_unfair_variant_is_found_and_one_that_differs_only_in_name_is_not(command, monkeypatch):
    monkeypatch.setattr("rl.judge.seats_control.MOST_ROUNDS", 4)
    variants = [LOTTERY, f"{LOTTERY}(colour='blue')", f"{LOTTERY}(tickets=8)"]
    flags = ("--variants", *variants, "--minutes", 0.002, "--threads", 1, "--games", 150, "--sims", 16)
    report = json.loads(command("rl.compare", *flags, "--json", "--png", "v.png", "--csv", "v.csv").stdout)
    by_key = {trait["key"]: trait["variants"] for trait in report["traits"]}
    assert by_key["seat_1_share"][2]["differs"]
    assert by_key["seat_1_share"][2]["mean"] == pytest.approx(0.8, abs=0.1)
    assert not any(figures[1]["differs"] for key, figures in by_key.items() if "share" in key or key == "skill")

    trained = {path: path.stat().st_mtime_ns for path in Path("runs").glob("*/checkpoints/*")}
    text = command("rl.compare", *flags).stdout
    assert "C differs from A beyond chance" in text
    assert "not that of training" in text
    assert {path: path.stat().st_mtime_ns for path in Path("runs").glob("*/checkpoints/*")} == trained


@pytest.mark.slow
def test_a_match_goes_on_where_listing_the_game_would_take_too_long(lottery_run, command, monkeypatch):
    monkeypatch.setattr("rl.runs.evaluation_parts.LISTING_NODES", 1)
    flags = (lottery_run, "--game", LOTTERY, "--games", 3, "--sims", 0, "--json")
    hurried = command("rl.eval", *flags)
    assert "exploitability" not in json.loads(hurried.stdout)["network"]
    assert "--max-nodes N tries longer" in hurried.stderr
    assert "exploitability" in json.loads(command("rl.eval", *flags, "--max-nodes", 10**6).stdout)["network"]
