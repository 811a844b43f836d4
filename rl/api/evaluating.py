"""Judging a run, or a function, from a Python program."""

import math
from collections.abc import Callable, Sequence
from numbers import Real
from pathlib import Path
from typing import TYPE_CHECKING, Any

from envs.errors import UserError
from rl.api.checks import check_range, check_strength
from rl.players.opponent_names import is_function
from rl.settings.limits import MAX_GAMES, MAX_NODES

if TYPE_CHECKING:
    from envs.versus import Turn


def evaluate(
    run: "str | Path | Callable[[Turn], int] | None" = None,
    *,
    game: Any = None,
    net: str | type | None = None,
    method: str | Path | None = None,
    vs: "str | Path | Callable[[Turn], int] | None" = None,
    positions: Sequence[str | Path] | str | Path = (),
    games: int = 200,
    sims: int | None = None,
    seconds: float | None = None,
    level: int | None = None,
    seed: int = 0,
    all_checkpoints: bool = False,
    balance: bool = False,
    max_nodes: int | None = None,
    minutes: float | None = None,
) -> Any:
    """The dictionary that `python -m rl.eval --json` prints or, with `all_checkpoints`, a list of them.

    `run` may be a function from a turn to an action, or `FILE.py:function`. `minutes` are for training the
    opponent of `vs="exploiter"`.
    """
    check_range("games", games, 1, MAX_GAMES)
    check_range("max_nodes", max_nodes, 1, MAX_NODES)
    check_strength(sims, seconds, level, seed)
    if balance and (vs is not None or positions or seconds is not None or all_checkpoints or minutes is not None):
        raise UserError("balance=True cannot go with vs, positions, seconds or all_checkpoints, nor with minutes")
    if not (minutes is None or (isinstance(minutes, Real) and 0 < minutes < math.inf)):
        raise UserError(f"minutes should be a number above 0, not {minutes!r:.80}")
    if balance and is_function(run):
        raise UserError("balance=True needs a run, and not a function")
    from rl.runs import evaluation, function_evaluation

    shared = {"game": game, "net": net, "method": method}
    shared |= {"games": games, "simulations": sims, "level": level, "seed": seed}
    files = [positions] if isinstance(positions, str | Path) else positions
    match: dict[str, Any] = {"vs": vs, "seconds": seconds, "all_checkpoints": all_checkpoints, "minutes": minutes}
    if is_function(run):
        return function_evaluation.evaluate_function(run, positions=files, max_nodes=max_nodes, **match, **shared)
    assert not callable(run)
    if balance:
        return evaluation.balance(run, **shared)
    reports = list(evaluation.evaluate(run, positions=files, max_nodes=max_nodes, **match, **shared))
    return reports if all_checkpoints else reports[0]
