"""The axis of a picture along which a run's checkpoints stand."""

import math
from collections.abc import Sequence
from typing import Any

from rl.reports.evaluation.section import Evaluation

_MOST_TICKS = 8


def label_checkpoints(axes: Any, reports: Sequence[Evaluation]) -> None:
    """Checkpoints stand evenly, though a long run keeps them further and further apart."""
    if "function" in reports[0]:
        axes.set_xticks([])
        return
    step = math.ceil(len(reports) / _MOST_TICKS)
    ticks = range(len(reports) - 1, -1, -step)
    axes.set_xticks(ticks, [f"{reports[tick]['iteration']:,}" for tick in ticks])
    axes.set_xlabel("checkpoint, by its iteration")
