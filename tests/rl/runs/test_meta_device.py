"""Whole runs with the network on torch's `meta` device, which stands in for a GPU.

Like a GPU's, its tensors cannot be read as NumPy arrays or be mixed with the CPU's. They hold no numbers.
"""

import pytest
import torch

from rl import api
from rl.learn.cluster import Cluster
from rl.nets.build import build_network
from rl.nets.hardware import Hardware
from rl.runs.presets import resolve
from rl.runs.trainers import make_trainer
from rl.store.checkpoint import as_arrays
from tests.runs import ROOT

TINY = {
    "iterations": 2,
    "threads": 1,
    "net.width": 8,
    "selfplay.games": 8,
    "selfplay.moves": 10,
    "selfplay.simulations": 2,
    "learn.steps": 1,
    "learn.batch": 8,
    "learn.replay_size": 256,
    "judge.every": 0,
}

GAMES = {
    "alphazero": "tictactoe",
    "chance": f"{ROOT}/examples/pig.py:Pig(goal=4)",
    "connect4": "connect4:4,4",
    "gomoku": "mnk:4,4,3",
    "hidden": f"{ROOT}/examples/kuhn.py:Kuhn",
    "large-board": "hex:3",
    "large-game": "tictactoe",
    "large-hidden": f"{ROOT}/examples/kuhn.py:Kuhn",
    "small-board": "mnk:4,3,3",
    "small-game": f"{ROOT}/examples/nim.py:Nim",
    "tictactoe": "tictactoe",
}


@pytest.fixture(autouse=True)
def zeros_from_meta(monkeypatch):
    """What is properly copied to the CPU is zeros."""
    to, numpy, item = torch.Tensor.to, torch.Tensor.numpy, torch.Tensor.item

    def readable(tensor):
        return torch.zeros(tensor.shape, dtype=tensor.dtype) if tensor.is_meta else tensor

    def moved(tensor, *where, **named):
        return to(readable(tensor) if where[:1] == ("cpu",) else tensor, *where, **named)

    def as_array(tensor, force=False):
        return numpy(readable(tensor) if force else tensor, force=force)

    monkeypatch.setattr(torch.Tensor, "to", moved)
    monkeypatch.setattr(torch.Tensor, "cpu", readable)
    monkeypatch.setattr(torch.Tensor, "numpy", as_array)
    monkeypatch.setattr(torch.Tensor, "item", lambda tensor: item(readable(tensor)))


@pytest.mark.slow
@pytest.mark.parametrize("preset", sorted(path.stem for path in (ROOT / "configs").glob("*.toml")))
def test_every_preset_trains_to_the_end_and_resumes_on_another_device(preset, tmp_path, monkeypatch):
    monkeypatch.setattr("rl.runs.training.choose_hardware", lambda *given: Hardware("meta"))
    monkeypatch.setattr("rl.judge.against_untrained.GAMES", 8)
    judged = {"judge.every": 2, "judge.games": 2} if preset == "tictactoe" else {}
    iterations = []
    for budget in (1, 2):
        api.train(
            GAMES[preset],
            preset=preset,
            run_dir=tmp_path / "run",
            resume=budget > 1,
            settings=TINY | judged | {"iterations": budget},
            on_iteration=lambda row: iterations.append(row["iteration"]),
        )
    assert iterations == [0, 1, 2]


def test_a_run_that_overlapped_on_the_cpu_goes_on_with_its_games_on_another_device():
    game, config = resolve("connect4", TINY | {"game": "connect4:4,4", "threads": 2, "learn.overlap": True}, {})
    first = make_trainer(game, build_network(game, config.net, 0), config, Hardware(), Cluster())
    first.iterate(0)
    assert first.split.overlap
    network = build_network(game, config.net, 0)
    resumed = make_trainer(game, network, config, Hardware("meta"), Cluster(), as_arrays(first.state()))
    assert (resumed.games.so_far.moves == first.games.shards[0].so_far.moves).all()
    assert resumed.iterate(0)[1].replay > len(first.replay)
