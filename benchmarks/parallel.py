"""How well Connect Four uses two cores and two machines. About six minutes."""

import cProfile
import pstats
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path
from statistics import median
from unittest.mock import patch

import torch
from numba.core.dispatcher import Dispatcher

from benchmarks.harness import figure, launch, measure, run_parts, spread
from benchmarks.methods import trainer_with
from rl.parallel.processes import ProcessShard
from rl.threads import Workers
from tests.runs import metrics, sets


def cores():
    """Training, gradient steps included, in simulations a second"""

    def rate(*placements):
        with tempfile.TemporaryDirectory() as scratch:
            folders = [Path(scratch, str(n)) for n in range(len(placements))]
            command = ["-m", "rl.train", "connect4", *sets("iterations=16", "judge.every=0")]
            processes = [
                launch(*command, "--threads", threads, "--run-dir", folder, core=core)
                for folder, (threads, core) in zip(folders, placements, strict=True)
            ]
            for process in processes:
                process.communicate()
            ends = [(metrics(folder)[1], metrics(folder)[-1]) for folder in folders]
        return sum((b["simulations"] - a["simulations"]) / (b["seconds"] - a["seconds"]) for a, b in ends)

    rounds = [(rate((1, 0)), rate((2, None)), rate((1, 0), (1, 1))) for _ in range(5)]
    one, two, apart = zip(*rounds, strict=True)
    print(f"  one thread {spread(one)}, two {spread(two)}, two independent processes {spread(apart)}")
    figure("two cores against one", median(two) / median(one))


def serial():
    """The work of two threads: the share that only one has anything to do in"""
    with closing(trainer_with("threads=2", base={})) as trainer:
        for _ in range(5):
            trainer.iterate(0)
        wall = busy = 0
        for _ in range(30):
            began = time.perf_counter()
            played, learned = trainer.iterate(0)
            wall += time.perf_counter() - began
            busy += played.rules_seconds + played.network_seconds + played.search_seconds + 2 * learned.seconds
    alone = 2 * wall / busy - 1  # by Amdahl's law, wall = busy x (alone + (1 - alone) / 2)
    figure("percent serial", 100 * alone)
    figure("16 cores against one, by Amdahl's law", 1 / (alone + (1 - alone) / 16))


def gil():
    """The work of 16 threads: the share that may hold the trainer's GIL, as it is outside that process's kernels"""
    with patch("rl.runs.parallel_trainers.THREADS_A_PROCESS", 16):
        figure("percent, in one process", 100 * share_outside_kernels())
    figure("percent, with the other processes", 100 * share_outside_kernels())


def share_outside_kernels():
    """In CPU time, so any number of cores will do."""
    with closing(trainer_with("threads=16", base={})) as trainer:
        others = [shard for shard in trainer.games.shards if isinstance(shard, ProcessShard)]
        trainer.iterate(0)
        while any(shard._replies.empty() for shard in others):  # until they are ready
            time.sleep(0.1)
        for _ in range(3):
            trainer.iterate(0)
        trainer.games.workers = trainer.learner.workers = trainer.learner.table.workers = Workers(1)
        profile = cProfile.Profile(time.thread_time)
        here = elsewhere = 0
        for _ in range(5):  # the profiler slows all but the kernels, so the totals come from every other iteration
            profile.runcall(trainer.iterate, 0)
            began = time.process_time()
            elsewhere += trainer.iterate(0)[0].worker_cpu_seconds
            here += time.process_time() - began
    kernels = kernel_names()
    entries = pstats.Stats(profile).stats.items()
    in_kernels = sum(entry[2] for (file, _, name), entry in entries if (file, name) in kernels)
    return (here - in_kernels) / (here + elsewhere)


def kernel_names():
    modules = [module for name, module in sys.modules.items() if name.startswith(("rl.", "envs."))]
    kernels = [value.py_func for module in modules for value in vars(module).values() if isinstance(value, Dispatcher)]
    return {(kernel.__code__.co_filename, kernel.__name__) for kernel in kernels}


def ranks():
    """Two ranks over loopback, for 60 iterations. Run nothing else that uses loopback meanwhile."""
    launcher = ["-m", "torch.distributed.run", "--rdzv-backend=c10d", "--rdzv-endpoint=127.0.0.1:0"]
    launcher += ["--local-addr=127.0.0.1", "--nproc-per-node=2"]
    with tempfile.TemporaryDirectory() as scratch:
        run = Path(scratch)
        before = loopback_bytes()
        budget = sets("iterations=60", "judge.every=0")
        measure(*launcher, "-m", "rl.train", "connect4", *budget, "--run-dir", run, GLOO_SOCKET_IFNAME="lo")
        megabytes = (loopback_bytes() - before) / 1e6
        last = metrics(run)[-1]
    figure("MB an iteration, both ways and with the checkpoints", megabytes / last["iteration"])
    figure("MB a second", megabytes / last["seconds"])
    figure("simulations a second", last["simulations"] / last["seconds"])


def loopback_bytes():
    return int(Path("/proc/net/dev").read_text(encoding="utf-8").partition(" lo:")[2].split()[0])


if __name__ == "__main__":
    torch.set_num_threads(1)
    run_parts([cores, serial, gil, ranks])
