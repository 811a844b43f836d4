"""The processes that train one network together under `torchrun`. Alone, every operation does nothing."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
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
    if size == 1 or "MASTER_ADDR" not in os.environ:
        yield Cluster()
        return
    store, rank, size = next(dist.rendezvous("env://"))
    # torchrun's store outlives a restart, and the addresses of the dead ranks are still in it.
    attempt = os.environ.get("TORCHELASTIC_RESTART_COUNT", "0")
    dist.init_process_group("gloo", store=dist.PrefixStore(f"attempt-{attempt}", store), rank=rank, world_size=size)
    try:
        yield Cluster(rank, size, int(os.environ.get("LOCAL_RANK", "0")), int(os.environ.get("LOCAL_WORLD_SIZE", "1")))
    finally:
        dist.destroy_process_group()
