"""The processes that train one network together under `torchrun`. Alone, every operation does nothing."""

import os
import time
import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import TypeVar

import torch
import torch.distributed as dist
from torch import Tensor

T = TypeVar("T")


@dataclass(frozen=True)
class Cluster:
    rank: int = 0
    size: int = 1
    local_rank: int = 0
    local_size: int = 1
    """How many ranks share this machine."""
    restarted: bool = False
    """Whether torchrun has started these ranks in place of earlier ones."""

    def broadcast(self, value: T) -> T:
        """Rank 0's `value`."""
        box = [value]
        if self.size > 1:
            dist.broadcast_object_list(box)
        return box[0]

    def scatter(self, values: Sequence[T]) -> T:
        """This rank's item of rank 0's `values`."""
        if self.size == 1:
            return values[0]
        box: list = [None]
        dist.scatter_object_list(box, list(values) if self.rank == 0 else None)
        return box[0]

    def gather(self, value: T, everywhere: bool = False) -> list[T]:
        """Every rank's `value`, on rank 0 or everywhere."""
        box = [value] * self.size
        if self.size > 1 and everywhere:
            dist.all_gather_object(box, value)
        elif self.size > 1:
            dist.gather_object(value, box if self.rank == 0 else None)
        return box

    def average(self, tensors: Sequence[Tensor]) -> None:
        """Replace each tensor by its mean over the ranks, in one message."""
        if self.size > 1 and tensors:
            flat = torch.cat([tensor.flatten().cpu() for tensor in tensors])
            dist.all_reduce(flat)
            for tensor, total in zip(tensors, flat.split([t.numel() for t in tensors]), strict=True):
                tensor.copy_(total.view(tensor.shape) / self.size)


@contextmanager
def join_cluster() -> Iterator[Cluster]:
    """The cluster that `torchrun` describes in the environment, if it started this process."""
    size = int(os.environ.get("WORLD_SIZE", "1"))
    restarted = os.environ.get("TORCHELASTIC_RESTART_COUNT", "0") != "0"
    if size == 1 or "MASTER_ADDR" not in os.environ:
        yield Cluster(restarted=restarted)
        return
    store, rank, size = next(dist.rendezvous("env://"))
    # torchrun's store outlives a restart, and the addresses of the dead ranks are still in it.
    fresh = dist.PrefixStore(_name_attempt(store, rank, size), store)
    dist.init_process_group("gloo", store=fresh, rank=rank, world_size=size)
    try:
        local = int(os.environ.get("LOCAL_RANK", "0")), int(os.environ.get("LOCAL_WORLD_SIZE", "1"))
        cluster = Cluster(rank, size, *local)
        yield replace(cluster, restarted=any(cluster.gather(restarted, everywhere=True)))
    finally:
        dist.destroy_process_group()


def _name_attempt(store: dist.Store, rank: int, size: int) -> str:
    """A new name, on which the living ranks agree. The count of restarts will not do: each machine keeps its own.

    Every other rank leaves a token, and rank 0 answers under that token. So no rank can read an answer that was
    meant for a dead one. Rank 0 may read a dead rank's token, and so goes on answering until it is thanked.
    """
    token = uuid.uuid4().hex
    if rank:
        store.set(f"token/{rank}", token)
        name = store.get(f"answer/{token}").decode()
        store.set(f"thanks/{name}/{rank}", "")
        return name
    deadline = time.monotonic() + dist.default_pg_timeout.total_seconds()
    for other in range(1, size):
        while not store.check([f"thanks/{token}/{other}"]):
            if time.monotonic() > deadline:
                raise TimeoutError(f"rank {other} did not join")
            store.set(f"answer/{store.get(f'token/{other}').decode()}", token)
            time.sleep(0.01)
    return token
