"""Self-play in other processes, for a user's rules and for many cores."""

import importlib
import linecache
import os
import runpy
import stat
import threading
import time
from contextlib import closing

import pytest
import torch

from envs.errors import UserError
from rl.learn.cluster import Cluster
from rl.learn.selfplay import SelfPlay
from rl.nets.build import build_network
from rl.nets.hardware import Hardware
from rl.parallel.parcel import pack, unpack
from rl.parallel.plan import Plan
from rl.parallel.ranks import Ranks
from rl.runs.presets import resolve
from rl.runs.trainers import make_trainer
from tests.runs import ROOT

pytestmark = pytest.mark.slow

Ataxx = runpy.run_path(str(ROOT / "examples" / "ataxx.py"))["Ataxx"]
SMALL = {"threads": 2, "selfplay.games": 32, "selfplay.simulations": 3, "learn.steps": 2, "learn.batch": 64}

CELL = '''
class Fussy(Ataxx):
    """As in a notebook: no other process can import it."""

    def step(self, state, move):
        if os.getpid() != HOME:
            print("a stray line")
            assert not stat.S_ISFIFO(os.fstat(0).st_mode)  # on Windows, a pipe there can block an import
            assert not FUSE.exists(), "it has blown"
        return super().step(state, move)
'''


@pytest.fixture(autouse=True)
def short_set_up(monkeypatch):
    monkeypatch.setattr("envs.adapters.checks.random_games.MOVES_PLAYED", 100)
    monkeypatch.setattr("envs.adapters.load_class.looks_large", lambda histories: True)
    monkeypatch.setattr("rl.nets.positions._PYTHON_GAMES", 8)


def trainer_for(game, config, state=None):
    return closing(make_trainer(game, build_network(game, config.net, 0), config, Hardware(), Cluster(), state))


def wait_for_the_worker(trainer):
    deadline = time.monotonic() + 240
    while trainer.games.shards[-1]._replies.empty():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_a_worker_plays_the_same_games_shows_the_users_line_and_ends(tmp_path, monkeypatch):
    monkeypatch.setitem(linecache.cache, "<cell 1>", (1, None, CELL.splitlines(True), "<cell 1>"))
    names = {"Ataxx": Ataxx, "os": os, "stat": stat, "HOME": os.getpid(), "FUSE": tmp_path / "fuse"}
    names["__name__"] = "__main__"
    exec(compile(CELL, "<cell 1>", "exec"), names)
    game, config = resolve(None, {"game": names["Fussy"](size=4), **SMALL}, {})
    with trainer_for(game, config) as shared:
        shared.iterate(0)
        wait_for_the_worker(shared)
        reports = [shared.iterate(0)[0] for _ in range(3)]
        assert all(report.worker_cpu_seconds > 0 for report in reports)
        with trainer_for(game, config.model_copy(update={"threads": 1}), shared.state()) as resumed:
            resumed.network.load_state_dict(shared.weights)
            resumed.learner.table.refresh()
            assert resumed.iterate(0)[0].worker_cpu_seconds == 0 < shared.iterate(0)[0].worker_cpu_seconds
            assert all(torch.equal(resumed.weights[name], shared.weights[name]) for name in shared.weights)
        names["FUSE"].touch()
        with pytest.raises(UserError, match=r"(?s)it has blown.*<cell 1>, line 9, in step\n    assert not FUSE"):
            shared.iterate(0)
    assert shared.games.shards[1]._process.poll() is not None


def test_compiled_rules_play_the_same_games_in_a_worker(monkeypatch):
    monkeypatch.setattr("rl.runs.split.GAMES_PER_THREAD", 16)
    game, config = resolve(None, {"game": f"{ROOT}/examples/ur.py:Ur(pieces=2)", **SMALL}, {})
    with trainer_for(game, config) as shared:
        shared.iterate(0)
        wait_for_the_worker(shared)
        with trainer_for(game, config.model_copy(update={"threads": 1}), shared.state()) as alone:
            alone.network.load_state_dict(shared.weights)
            assert alone.iterate(0)[0].worker_cpu_seconds == 0 < shared.iterate(0)[0].worker_cpu_seconds
            assert all(torch.equal(alone.weights[name], shared.weights[name]) for name in shared.weights)


def test_many_threads_of_a_built_in_game_share_processes_and_play_the_same_games(monkeypatch):
    monkeypatch.setattr("rl.runs.split.GAMES_PER_THREAD", 4)
    game, config = resolve(None, {"game": "connect4", **SMALL, "threads": 7, "learn.replay_size": 1000}, {})
    with trainer_for(game, config) as shared:
        assert len(shared.games.shards) == 4  # three here, and a process with the other four
        shared.iterate(0)
        wait_for_the_worker(shared)
        shared.iterate(0)
        with trainer_for(game, config.model_copy(update={"threads": 2}), shared.state()) as few:
            few.network.load_state_dict(shared.weights)
            few.learner.table.refresh()
            for _ in range(2):  # with overlap, games are learned from an iteration later
                assert few.iterate(0)[0].worker_cpu_seconds == 0 < shared.iterate(0)[0].worker_cpu_seconds
            assert all(torch.equal(few.weights[name], shared.weights[name]) for name in shared.weights)
        with trainer_for(game, config, few.state()) as many_again:
            assert [entry["random"] for entry in many_again.games.state()] == [e["random"] for e in few.games.state()]


def test_a_worker_ends_when_the_trainers_end_of_its_pipe_closes_as_at_a_kill():
    game, config = resolve(None, {"game": f"{ROOT}/examples/ataxx.py:Ataxx(size=4)", **SMALL}, {})
    with trainer_for(game, config) as trainer:
        trainer.iterate(0)
        wait_for_the_worker(trainer)
        assert trainer.iterate(0)[0].worker_cpu_seconds > 0
        trainer.games.shards[1]._process.stdin.close()
        assert trainer.games.shards[1]._process.wait(60) == 0


VARIANT = """
import functools
WINNER = 1
@functools.cache
def winner(): return WINNER
class Ladder:
    __slots__ = ("spare",)
    num_actions = 3
    length = 12
    def initial(self): return ()
    def to_play(self, state): return len(state) % 2
    def legal(self, state): return [0, 1, 2]
    def step(self, state, move): return (*state, move)
    def outcome(self, state): return winner() if len(state) >= self.length else None
    def observe(self, state): return [*state, *[3] * (12 - len(state))]
"""


@pytest.mark.filterwarnings("ignore:player 1 wins every game")
def test_a_worker_plays_the_scripts_variant_and_a_silent_one_is_replaced(tmp_path, monkeypatch, capsys):
    (tmp_path / "ladder_game.py").write_text(VARIANT, encoding="utf-8")
    monkeypatch.syspath_prepend(tmp_path)
    module = importlib.import_module("ladder_game")
    module.WINNER = -1
    module.Ladder.length = 10
    game, config = resolve(None, {"game": module.Ladder, "selfplay.moves": 10, **SMALL}, {})
    with trainer_for(game, config) as shared:
        shared.iterate(0)
        wait_for_the_worker(shared)
        report = shared.iterate(0)[0]
        assert report.worker_cpu_seconds > 0
        assert report.second == report.games > 0
        monkeypatch.setattr("rl.parallel.processes.LEAST_PATIENCE", 0)
        monkeypatch.setattr("rl.parallel.processes.PATIENCE", 0)
        with trainer_for(game, config.model_copy(update={"threads": 1}), shared.state()) as alone:
            alone.network.load_state_dict(shared.weights)
            assert alone.iterate(0)[0].worker_cpu_seconds == shared.iterate(0)[0].worker_cpu_seconds == 0
            assert all(torch.equal(alone.weights[name], shared.weights[name]) for name in shared.weights)
    assert "it gave no answer" in capsys.readouterr().err


def test_rules_that_play_differently_where_they_are_unpacked_are_refused(monkeypatch):
    class FromTheEnvironment(Ataxx):
        def legal(self, state):
            return super().legal(state)[: int(os.getenv("MOST_MOVES"))]

    monkeypatch.setenv("MOST_MOVES", "99")
    game, config = resolve(None, {"game": FromTheEnvironment(size=4), **SMALL, "threads": 1}, {})
    network = build_network(game, config.net, 0)
    plan = Plan(game.for_self_play(large=True), network, None, Hardware(), config, 32, None, SelfPlay)
    parcel = pack(plan, game.facts.user, slowness=1)
    assert unpack(parcel).games == 32
    monkeypatch.setenv("MOST_MOVES", "2")
    with pytest.raises(ValueError, match="not the same"):
        unpack(parcel)


def test_every_rank_refuses_if_one_has_other_rules():
    game, config = resolve(None, {"game": Ataxx(size=4), **SMALL}, {})
    other = resolve(None, {"game": Ataxx(size=3), **SMALL}, {})[0].rules_digest()

    class SecondOfTwo(Ranks):
        def broadcast(self, value):
            return other

        def gather(self, value, everywhere=False):
            return [[], value]

    with pytest.raises(UserError, match="rank 1 has other rules"):
        make_trainer(game, build_network(game, config.net, 0), config, Hardware(), SecondOfTwo(rank=1, size=2))


def test_rules_that_cannot_be_sent_stay_in_this_process(capsys):
    rules = Ataxx(size=4)
    rules.lock = threading.Lock()
    with trainer_for(*resolve(None, {"game": rules, **SMALL}, {})) as trainer:
        assert trainer.iterate(0)[0].simulations > 0
    assert "so it may be slower: cannot pickle" in capsys.readouterr().err
