"""Two ranks on this machine, over loopback."""

import gc
import importlib
import multiprocessing
import os
import signal
import socket
import sys
from pathlib import Path

import pytest
import torch
import torch.distributed.run

from rl import train
from rl.cli import run_command
from rl.learn.cluster import Cluster
from rl.parallel.overlap import OverlappedTrainer
from rl.runs import request
from tests.runs import SHORT, assert_same_run, sets, start

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(not Path("/proc/self").exists(), reason="names Linux's loopback interface"),
]

ARGUMENTS = ["connect4", *SHORT, *sets("net.width=8", "learn.batch=64", "judge.every=0", "checkpoints.state_seconds=0")]
ARGUMENTS += ["--threads", "2"]  # so that self-play goes on during the exchange


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    """The folder of the runs that `launch_every_run` makes."""
    folder = tmp_path_factory.mktemp("cluster")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("GLOO_SOCKET_IFNAME", "lo")
        process = start("tests.rl.runs.test_cluster", cwd=folder)
    errors = process.communicate()[1]
    assert process.returncode == 0, errors
    return folder


def errors_of(folder, name):
    return (folder / f"{name}.log").read_text(encoding="utf-8")


def test_ranks_play_different_games_and_hold_identical_weights(runs):
    state = torch.load(max(runs.glob("unbroken/checkpoints/state-*")), weights_only=True)
    first, second = (rank["games"][0]["moves"] for rank in state["state"]["ranks"])
    assert (first == second).all(dim=1).float().mean() < 0.2
    follower = torch.load(runs / "unbroken-rank-1.pt", weights_only=True)
    assert all(torch.equal(follower[name], tensor) for name, tensor in state["weights"].items())


def test_ranks_on_one_machine_divide_its_cores_and_the_preset_has_work_for_them(monkeypatch):
    monkeypatch.setattr(request, "usable_cores", lambda: 16)
    config = request.Request(None, {"game": "othello"}, None, False).settings(Cluster(local_size=2))[1]
    assert (config.threads, config.selfplay.games, config.learn.batch) == (8, 4096, 4096)


def test_torchrun_restarts_a_killed_rank_from_the_checkpoint(runs):
    assert "Resuming killed from iteration 4" in errors_of(runs, "killed")
    assert_same_run(runs / "killed", runs / "unbroken")


def test_two_agents_resume_though_they_disagree_on_the_number_of_restarts(runs):
    assert "Resuming two-agents from iteration 4" in errors_of(runs, "two-agents")
    assert sorted(path.read_text(encoding="utf-8") for path in runs.glob("two-agents-restarts-*")) == ["0", "1"]
    assert_same_run(runs / "two-agents", runs / "unbroken")


def test_another_number_of_ranks_is_refused(command, runs):
    result = command("rl.train", "--resume", "--run-dir", runs / "unbroken", *sets("iterations=20"))
    assert result.returncode == 2
    assert "ranks was 2 and is now 1" in result.stderr


def train_and_watch_rank_1(name):
    """`rl.train`, with rank 1 saving its weights and, in all but the unbroken run, dying once."""
    iterate = OverlappedTrainer.iterate
    died = Path(f"{name}-died")
    restarts = Path(f"{name}-restarts-{os.environ['RANK']}")
    restarts.write_text(os.environ["TORCHELASTIC_RESTART_COUNT"], encoding="utf-8")

    def watched(self, progress):
        if name != "unbroken" and progress >= 0.5 and not died.exists():
            died.touch()
            os.kill(os.getpid(), signal.SIGKILL)
        report = iterate(self, progress)
        torch.save(self.network.state_dict(), f"{name}-rank-1.pt")
        return report

    if os.environ["RANK"] == "1":
        OverlappedTrainer.iterate = watched
    try:
        return train.main([*ARGUMENTS, "--run-dir", name])
    except RuntimeError:
        if name == "two-agents":  # as over a real network, where a rank waits long for its dead peer
            signal.pause()
        raise


def torchrun(name, options):
    """One agent, whose ranks run this file."""
    with open(f"{name}.log", "ab") as log:
        os.dup2(log.fileno(), sys.stderr.fileno())
    common = ["--rdzv-backend=c10d", "--local-addr=127.0.0.1", "--max-restarts=1", "--start-method=fork"]
    torch.distributed.run.main([*common, *options, "--run-path", __file__, name])


def launch(name, options, count=1):
    agents = [multiprocessing.get_context("fork").Process(target=torchrun, args=(name, options)) for _ in range(count)]
    for agent in agents:
        agent.start()
    for agent in agents:
        agent.join(240)
    statuses = [agent.exitcode for agent in agents]
    for agent in agents:
        agent.terminate()
    assert statuses == [0] * count, errors_of(Path(), name)


def launch_every_run():
    """An unbroken run, one whose second rank is killed, and the same with an agent for each rank.

    Agents and ranks are forks of this process, which spares each of them the imports and the loading of kernels.
    """
    train.main([*ARGUMENTS, "--threads", "1", "--run-dir", "warm-up"])
    importlib.import_module("torch._dynamo")  # which torch imports to report a failed exchange
    gc.freeze()
    for name in ("unbroken", "killed"):
        launch(name, ["--rdzv-endpoint=127.0.0.1:0", "--nproc-per-node=2"])
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    launch("two-agents", ["--nnodes=2", f"--rdzv-endpoint=127.0.0.1:{port}", "--rdzv-id=two"], count=2)


if __name__ == "__main__":
    if "RANK" in os.environ:
        run_command(lambda: train_and_watch_rank_1(sys.argv[1]))
    else:
        launch_every_run()
