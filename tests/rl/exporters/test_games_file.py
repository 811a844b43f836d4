import json

import pytest

from examples.pig import Pig
from examples.shut_the_box import ShutTheBox
from rl import api
from rl.exporters import GameOptions, export_model
from tests.tabletop import Coins, OneCardPoker
from tests.untrained import untrained

TINY = {"iterations": 1, "threads": 1, "selfplay.games": 16, "learn.steps": 1, "net.width": 8, "judge.every": 0}
ROWS = [{0, 1, 2}, {3, 4, 5}, {6, 7, 8}, {0, 3, 6}, {1, 4, 7}, {2, 5, 8}, {0, 4, 8}, {2, 4, 6}]


def games_in(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def has_a_row(cells):
    return any(row <= set(cells) for row in ROWS)


def test_games_are_whole_and_each_move_has_targets_for_its_own_position(command, tictactoe_run, tmp_path):
    assert command("rl.export", tictactoe_run, "--out", "games.jsonl", "--games", 300).returncode == 0
    games = games_in(tmp_path / "games.jsonl")
    assert len(games) == 300
    assert len({tuple(game["moves"]) for game in games}) > 200
    for game in games:
        moves = game["moves"]
        lead = has_a_row(moves[::2]) - has_a_row(moves[1::2])
        assert game["results"] == [lead, -lead]
        assert lead or len(moves) == 9
        for ply, policy in enumerate(game["policies"]):
            assert sum(policy.values()) == pytest.approx(1, abs=1e-3)
            assert not set(map(int, policy)) & set(moves[:ply])
        if lead:
            assert game["values"][-1] == 1  # whichever player made the winning move


def test_a_seed_decides_the_games(tictactoe_run, tmp_path):
    files = [api.export(tictactoe_run, tmp_path / f"{n}.jsonl", games=9, seed=n // 2) for n in range(3)]
    assert files[0].read_bytes() == files[1].read_bytes() != files[2].read_bytes()


def test_a_number_of_games_is_refused_for_another_kind_of_file(command, tictactoe_run):
    refused = command("rl.export", tictactoe_run, "--out", "player.mjs", "--games", 5)
    assert refused.returncode == 2
    assert "are for a .jsonl file" in refused.stderr


@pytest.mark.slow
@pytest.mark.parametrize("rules", [Pig(goal=8), ShutTheBox(tiles=4)], ids=["dice", "solitaire-with-scores"])
@pytest.mark.usefixtures("brief_checks")
def test_games_with_chance_replay_by_the_users_own_class_and_start_a_run(rules, tmp_path, monkeypatch):
    # No control match: two untrained players of Pig can take thousands of moves to end a game.
    monkeypatch.setattr("rl.runs.game_job.GameJob._did_it_work", lambda job: [])
    run = api.train(rules, settings=TINY, run_dir=tmp_path / "run")
    path = api.export(run, tmp_path / "games.jsonl", game=rules, games=20)
    low, high = getattr(rules, "score_range", (-1, 1))
    for game in games_in(path):
        state = rules.initial()
        for move, player, policy in zip(game["moves"], game["players"], game["policies"], strict=True):
            assert (player is None) == (policy is None) == bool(rules.chances(state))
            state = rules.step(state, move if player is None else rules.all_moves[move])
        assert low + (game["results"][0] + 1) / 2 * (high - low) == pytest.approx(rules.outcome(state))
    api.train(rules, settings=TINY, run_dir=tmp_path / "new", from_games=path)


@pytest.mark.slow
@pytest.mark.parametrize("rules", [Coins(), OneCardPoker(players=3)], ids=["three-players", "hidden"])
@pytest.mark.usefixtures("brief_checks")
def test_games_for_three_replay_by_the_users_own_class_with_each_players_result(rules, tmp_path):
    path = tmp_path / "games.jsonl"
    export_model(untrained(rules), path, options=GameOptions(games=12))
    low, high = rules.score_range
    for game in games_in(path):
        state = rules.initial()
        for move, player, policy in zip(game["moves"], game["players"], game["policies"], strict=True):
            assert player is None or (player == rules.to_play(state) and sum(policy.values()) == pytest.approx(1, 1e-3))
            state = rules.step(state, move if player is None else rules.all_moves[move])
        assert [low + (result + 1) / 2 * (high - low) for result in game["results"]] == pytest.approx(
            rules.outcome(state)
        )
        assert game["values"][-1] == pytest.approx(game["results"][game["players"][-1]], abs=0.3)


def test_a_methods_targets_are_written_and_its_file_is_asked_for(tmp_path):
    method = tmp_path / "even.py"
    method.write_text("def value_target(turns, outcome):\n    return [0.25] * len(turns)\n", encoding="utf-8")
    run = api.train(settings=TINY, method=method, run_dir=tmp_path / "run")
    with pytest.raises(api.UserError, match="--method even.py"):
        api.export(run, tmp_path / "games.jsonl", games=3)
    games = games_in(api.export(run, tmp_path / "games.jsonl", games=3, method=method))
    assert {value for game in games for value in game["values"]} == {0.25}
