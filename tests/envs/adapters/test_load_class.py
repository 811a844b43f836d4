import dataclasses
import enum
import gc
import math
import runpy
import subprocess
import sys
import tracemalloc
from collections import Counter
from fractions import Fraction

import numpy as np
import pytest

from envs.adapters.identity.fingerprint import fingerprint
from envs.adapters.plain.remembered_game import RememberedGame
from envs.arrays import ONGOING
from envs.errors import UserError
from envs.game import replay
from envs.registry import make_game
from envs.walk import walk
from rl.exact.choice import exact_solver
from rl.exact.table import enumerate_positions
from rl.players.fixed_opponents import rollout_player
from rl.runs.fitting import preset_for
from tests.own_games import Chomp, Corridor, Kalah, variant
from tests.plain_games import random_states
from tests.runs import ROOT

EXAMPLES = ROOT / "examples"
Nim = runpy.run_path(str(EXAMPLES / "nim.py"))["Nim"]
TicTacToe = runpy.run_path(str(EXAMPLES / "tictactoe.py"))["TicTacToe"]
FastDots = runpy.run_path(str(EXAMPLES / "fast_dots.py"))["FastDots"]


def refusal(game):
    with pytest.raises(UserError) as caught:
        make_game(game)
    return str(caught.value)


def test_nim_is_lost_exactly_at_multiples_of_four():
    table = enumerate_positions(make_game(Nim))
    assert len(table.states) == 42
    assert [value == -1 for value in table.values] == [node.state[0] % 4 == 0 for node in table.states]


@pytest.mark.slow
def test_plain_tictactoe_has_the_known_positions_and_eight_symmetries():
    game = make_game(TicTacToe)
    table = enumerate_positions(game)
    assert (len(table.states), table.ongoing.sum(), table.values[0]) == (5478, 4520, 0)
    assert len(game.symmetries) == 8 and game.symmetries[0].actions.tolist() == list(range(9))


@pytest.mark.slow
def test_the_batched_dots_and_boxes_is_the_same_game_as_the_plain_one(monkeypatch):
    monkeypatch.setattr("envs.adapters.checks.random_games.MOST_GAMES", 5)
    plain, fast = (enumerate_positions(make_game(game)) for game in (f"{EXAMPLES}/dots.py:DotsAndBoxes", FastDots))

    def facts(table):
        return {
            (seen.astype(int).tobytes(), value)
            for seen, value in zip(table.game.observe(table.states), table.values, strict=True)
        }

    assert plain.values[0] == 1  # two boxes by two is the first player's, 3 to 1
    assert len(plain.states) == len(fast.states) and facts(plain) == facts(fast)


def at_17(answer, method):
    return lambda self, state, *more: answer if state[0] == 17 else getattr(Nim, method)(self, state, *more)


@pytest.mark.parametrize(
    ("method", "answer", "words"),
    [
        ("step", None, "gave None"),
        ("observe", [0] * 21, "changed shape"),
        ("observe", [math.nan] * 22, "not finite"),
        ("observe", [1e300] * 22, "not finite"),
        ("observe", [[1], [1, 2]], "numbers of a fixed shape"),
        ("observe", ["x"] * 22, "numbers of a fixed shape"),
        ("legal", [0, 3], "action 3, which is out of range"),
        ("legal", [-1], "action -1, which is out of range"),
        ("legal", [], "no legal move"),
        ("legal", None, "list of actions"),
        ("legal", [True, True, False], "whole numbers"),
        ("legal", [1, 1, 0], "looks like a mask"),
        ("outcome", 2, "out of range"),
        ("outcome", 0.5, "out of range"),
        ("outcome", False, "out of range"),
        ("to_play", -1, "0 or 1"),
    ],
)
def test_a_wrong_answer_names_the_method_and_moves_that_lead_there(method, answer, words):
    message = refusal(variant(Nim, **{method: at_17(answer, method)}))
    assert message.startswith(f"Nim.{method}((17, ") and words in message
    assert sum(map(int, message.split("after the moves ")[1].split()[0].split(","))) == 21 - 17


@pytest.mark.parametrize("method", ["initial", "to_play", "legal", "step", "outcome"])
def test_a_missing_method_is_named(method):
    assert f"Nim has no method {method}" in refusal(variant(Nim, **{method: None}))


@pytest.mark.parametrize(("key", "value"), [("num_actions", 0), ("num_actions", 10**9), ("max_moves", 2.5)])
def test_a_size_out_of_range_is_named(key, value):
    assert f"Nim.{key} should be a whole number" in refusal(variant(Nim, **{key: value}))


def test_a_mutated_state_is_noticed():
    class Pile:
        def __init__(self):
            self.items = [21, 0]

        def __getitem__(self, index):
            return self.items[index]

    def step(self, state, action):
        state.items = list(Nim.step(self, state, action))
        return state

    message = refusal(variant(Nim, initial=lambda self: Pile(), step=step))
    assert message.startswith("Nim.step(") and "mutated" in message and "at the start" in message


def test_rules_with_chance_in_them_are_noticed():
    dice = np.random.default_rng(0)
    assert "two different answers" in refusal(
        variant(Nim, step=lambda s, state, a: (max(0, state[0] - int(dice.integers(1, 3))), 0))
    )


def test_a_false_symmetry_is_refused():
    mirror = [2, 1, 0, 5, 4, 3, 8, 7, 6]
    assert "symmetries[0] is not a symmetry" in refusal(variant(TicTacToe, symmetries=[(range(18), mirror)]))
    assert "each of 0 to 17" in refusal(variant(TicTacToe, symmetries=[(mirror, mirror)]))
    assert "should be a pair" in refusal(variant(TicTacToe, symmetries=[mirror]))


def test_a_batched_class_is_checked_too():
    def in_place(self, states, actions):
        states[:] = FastDots.step(self, states, actions)
        return states

    assert "FastDots.step changed (mutated)" in refusal(variant(FastDots, step=in_place))
    assert "of shape (1, 12)" in refusal(variant(FastDots, legal=lambda self, states: np.ones((1, 9), bool)))
    first_only = variant(
        FastDots, step=lambda self, states, actions: FastDots.step(self, states, actions * 0 + actions[0])
    )
    assert "another in a batch" in refusal(first_only)


@pytest.mark.parametrize(
    ("source", "spec", "words"),
    [
        ("class Game:\n  pass\n", "game.py", "game.py:Class"),
        ("class Game:\n  pass\n", "game.py:game", "Did you mean game.py:Game?"),
        ("class Game:\n  pass\n", "other.py:Game", "cannot read other.py"),
        ("x = 1\nclass Game\n", "game.py:Game", "line 2\n    class Game"),
        ("x = 1\nimport no_such_module\n", "game.py:Game", "line 2, in <module>\n    import no_such_module"),
        ("class Game:\n  def __init__(self, size): pass\n", "game.py:Game", "with no arguments"),
        ("raise SystemExit(0)\n", "game.py:Game", "raised SystemExit"),
    ],
)
def test_a_file_that_cannot_be_used_says_why(command, tmp_path, source, spec, words):
    (tmp_path / "game.py").write_text(source, encoding="utf-8")
    result = command("rl.train", "--game", spec)
    assert result.returncode == 2 and words in result.stderr and "Traceback" not in result.stderr
    assert not (tmp_path / "runs").exists()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_an_exception_shows_the_users_line_and_none_of_ours(command, tmp_path, encoding):
    source = (EXAMPLES / "nim.py").read_text(encoding="utf-8").replace("return state[1]", "return 0 // (state[0] - 9)")
    (tmp_path / "my nim.py").write_text(source, encoding=encoding, newline="\r\n")
    result = command("rl.solve", "--game", "my nim.py:Nim")
    assert result.returncode == 2 and "raised ZeroDivisionError" in result.stderr
    assert "my nim.py, line 10, in to_play\n    return 0 // (state[0] - 9)" in result.stderr
    assert "adapters" not in result.stderr and "after the moves" in result.stderr


def test_a_file_imports_its_neighbours_and_is_read_again_once_edited(tmp_path):
    (tmp_path / "neighbouring_nim.py").write_bytes((EXAMPLES / "nim.py").read_bytes())
    for longest in (30, 40):
        source = f"from neighbouring_nim import Nim\nclass Mine(Nim):\n    max_moves = {longest}\n"
        (tmp_path / "json.py").write_text(source, encoding="utf-8")
        game = make_game(f"{tmp_path}/json.py:Mine")
        assert (game.name, game.max_moves) == ("json.py:Mine", longest)


def test_a_game_that_cycles_is_a_draw_at_max_moves():
    game = make_game(Corridor)
    shuffle = [0, 0, 2, 2] * 8
    assert [game.outcome(replay(game, shuffle[:count]))[0] for count in (29, 30)] == [ONGOING, 0]
    assert not game.legal(replay(game, shuffle[:30])).any()
    assert game.keys(replay(game, shuffle[:4])) != game.keys(game.initial(1))
    assert game.legal(game.initial(1))[0, rollout_player(game, 200)(game.initial(1), np.random.default_rng(0))]


def test_a_win_that_comes_after_max_moves_is_a_draw():
    """From 21 stones the winner needs 11 moves."""
    games = [make_game(variant(Nim, max_moves=limit)) for limit in (10, 11)]
    assert [exact_solver(game).values(game.initial(1))[0] for game in games] == [0, 1]


def test_a_batched_game_that_cycles_is_a_draw_at_max_moves():
    game = make_game(variant(FastDots, max_moves=5, step=lambda self, states, actions: states ^ [0, 0, 1]))
    assert [game.outcome(replay(game, [0] * count))[0] for count in (4, 5)] == [ONGOING, 0]


def test_a_state_that_no_game_reaches_still_ends_at_max_moves():
    game = make_game(variant(Nim, max_moves=25))
    states = game.state_of((100, 0))
    for _ in range(24):
        states = game.step(states, np.array([0]))
    assert game.outcome(states)[0] == 0


@pytest.mark.parametrize("base", [Nim, variant(FastDots, max_moves=2)])
def test_moves_have_the_names_that_the_class_gives_them(base):
    games = make_game(base), make_game(variant(base, move_name=lambda self, state, action: f"take {action + 1}"))
    assert [game.move_name(game.initial(1)[0], 1) for game in games] == ["", "take 2"]


def test_each_question_is_put_to_the_class_once():
    asked = Counter()

    def step(self, state, action):
        asked[state, action] += 1
        return Nim.step(self, state, action)

    game = make_game(variant(Nim, step=step))
    asked.clear()
    random_states(game, 50)
    assert not asked


@pytest.mark.slow
def test_forgetting_bounds_the_memory_and_keeps_the_keys(monkeypatch):
    monkeypatch.setattr("envs.adapters.checks.random_games.MOST_GAMES", 5)
    chomp = make_game(Chomp)
    expected = chomp.keys(random_states(chomp, 200)).tolist()

    def bytes_held(memory):
        game = RememberedGame("", chomp.rules, chomp.symmetries, counted=False, memory=memory)
        tracemalloc.start()
        try:
            assert game.keys(random_states(game, 200)).tolist() == expected
            gc.collect()  # only a full collection empties Python's free lists
            snapshot = tracemalloc.take_snapshot()
        finally:
            tracemalloc.stop()
        ours = [tracemalloc.Filter(True, str(ROOT / folder / "*")) for folder in ("envs", "tests")]
        return sum(trace.size for trace in snapshot.filter_traces(ours).traces)  # other threads allocate too

    assert bytes_held(50_000) < 100_000 < bytes_held(10**9) / 2


@pytest.mark.slow
def test_a_large_observation_is_kept_neither_by_the_checks_nor_by_a_listing():
    size = 2**18  # a MiB

    def observe(self, state):
        return np.arange(size) == state[0]

    tracemalloc.start()
    try:
        game = make_game(variant(Nim, observe=observe, initial=lambda self: (60, 0)))
        game.memory = 2**23
        states = walk(game, lambda positions, moves: False).states
        assert [game.observe(states[[row]]).argmax() for row in range(len(states))] == [s.state[0] for s in states]
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert len(states) > 100 and peak < 40 * 2**20


def test_states_differ_exactly_where_their_content_does():
    Colour = enum.Enum("Colour", "RED BLUE")
    Frozen = dataclasses.make_dataclass("Frozen", ["cells"], frozen=True)

    class Slotted:
        __slots__ = ("cells",)

        def __init__(self, cells):
            self.cells = cells

    def states():
        return [(-1,), (-2,), "ab", ("a", "b"), Colour.RED, Colour.BLUE, Frozen((1, 2)), Frozen((2, 1)), Fraction(1, 3),
                Fraction(2, 3), *map(Slotted, (np.arange(3), np.ones(3, int), {1: 2}, {2: 1}))]  # fmt: skip

    prints = list(map(fingerprint, states()))
    assert len(set(prints)) == len(prints) and prints == list(map(fingerprint, states()))
    assert fingerprint(frozenset([0, 8, 16])) == fingerprint(frozenset([16, 8, 0]))
    assert fingerprint(Frozen(frozenset([0, 8]))) == fingerprint(Frozen(frozenset([8, 0])))


@pytest.mark.slow
def test_a_fingerprint_is_the_same_in_another_process():
    code = "from envs.adapters.identity.fingerprint import fingerprint as f; print(f(frozenset('abcdefg')).hex())"
    printed = subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True)
    assert printed.strip() == fingerprint(frozenset("gfedcba")).hex()


@pytest.mark.slow
def test_the_preset_follows_the_number_of_positions(monkeypatch):
    monkeypatch.setattr("envs.adapters.measure.safety_limit.LONGEST_TRIAL", 1000)

    class Endless(Nim):
        drawing = None  # it would draw every stone

        def step(self, state, action):
            return (state[0] * 3 + action, 1 - state[1])

    assert [preset_for(make_game(game)) for game in (Kalah, Endless)] == ["small-game", "large-game"]
