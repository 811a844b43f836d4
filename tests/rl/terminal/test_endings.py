"""A game that ends by a limit on moves says so, wherever it is played."""

import io
import json
import sys

import pytest

from envs.errors import UserError
from envs.notation.positions import parse_position
from rl.analysis.explaining_player import ExplainingPlayer
from rl.analysis.solutions import solving
from rl.exporters import export_model, recorded_games
from rl.terminal.game import TerminalGame
from rl.terminal.minimax_solutions import MinimaxPrinter
from rl.terminal.open_table import OpenTable
from tests.rings import Compass, Ring, ShortRing, ring_model
from tests.rl.exporters.in_node import run_module

BY_RULE = "The game reached its limit of 4 moves (max_moves)."
BY_SAFETY = "The game is unfinished: Nought stopped it at its safety limit of 6 moves."


@pytest.fixture
def play(monkeypatch, capsys):
    def play(rules, typed):
        monkeypatch.setattr(sys, "stdin", io.StringIO(typed))
        game = TerminalGame(OpenTable(ExplainingPlayer(ring_model(rules), 4), person=0))
        game.play()
        return game.moves, capsys.readouterr().out

    return play


@pytest.mark.parametrize(
    ("rules", "length", "ending"),
    [(ShortRing, 4, f"{BY_RULE}\nResult: a draw\n"), (Ring, 6, f"{BY_SAFETY}\nResult: unfinished\n")],
)
def test_the_terminal_stops_at_a_limit_and_says_which(play, rules, length, ending):
    moves, printed = play(rules, "2\n" * 20)
    assert len(moves) == length and printed.endswith(ending)
    assert set(moves[::2]) == {0}  # the move named 2 is the first in the list
    assert "Legal moves: 2, 1\n" in printed


def test_a_moves_name_wins_over_a_command_of_the_terminal(play):
    moves, printed = play(Compass, "u\n/undo\nquit\n/quit\n")
    assert moves[::2] == [1] and "\nLeft at position quit, " in printed
    assert "For the command, type /quit." in printed


@pytest.mark.parametrize(
    ("rules", "limit", "sentence"), [(ShortRing, "max_moves", BY_RULE), (Ring, "safety", BY_SAFETY)]
)
def test_a_play_out_stops_at_a_limit_and_says_which(capsys, rules, limit, sentence):
    game = ring_model(rules).game
    start = parse_position(game, "-")
    with solving(game, [start], None) as task:
        MinimaxPrinter(task, as_json=False).play_out(start)
        assert sentence in capsys.readouterr().out
        MinimaxPrinter(task, as_json=True).play_out(start)
    *earlier, last = map(json.loads, capsys.readouterr().out.splitlines())
    assert (len(earlier) + 1, last["limit"]) == (game.max_moves, limit)
    assert not any("limit" in line for line in earlier)
    assert parse_position(game, last["position"]).moves == tuple(line["move"] - 1 for line in earlier)


def test_a_typed_line_may_pass_the_safety_limit_but_not_max_moves():
    assert len(parse_position(ring_model(Ring).game, "2" * 9).moves) == 9
    with pytest.raises(UserError, match=r"it is a draw, at its limit of 4 moves \(max_moves\)"):
        parse_position(ring_model(ShortRing).game, "2222")


@pytest.mark.parametrize(("rules", "refusal"), [(ShortRing, "it reached its limit of 4 moves"), (Ring, None)])
@pytest.mark.slow
def test_the_module_ends_a_game_only_at_the_classes_own_limit(tmp_path, monkeypatch, rules, refusal):
    monkeypatch.setattr(recorded_games, "MOST_GAMES", 2)
    model = ring_model(rules)
    assert {len(game["moves"]) for game in recorded_games.record_games(model)["games"]} == {model.game.max_moves}
    export_model(model, tmp_path / "player.mjs")
    body = """
        const ring = {
          all_moves: [2, 1], initial: () => [0, 0], to_play: ([, player]) => player, legal: () => [2, 1],
          step: ([place, player], move) => [(place + move) % 5, 1 - player], outcome: () => null,
          observe: ([place]) => [0, 1, 2, 3, 4].map((each) => each === place),
        };
        return refusal(() => createPlayer({ rules: ring, sims: 300 }).move(Array(8).fill(0)));
    """
    message = run_module(tmp_path / "player.mjs", body)
    assert message is None if refusal is None else refusal in message
