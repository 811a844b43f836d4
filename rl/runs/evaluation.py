"""Judging a run's checkpoints. A report is the object that `rl.eval --json` prints."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np

from envs.errors import UserError
from envs.notation.files import read_positions
from envs.registry import make_game
from rl.console.messages import say, suggest
from rl.console.progress import Show, progress_bar, waiting
from rl.exact import Solver, exact_solver
from rl.judge.arena import Arena, games_as_text
from rl.judge.opponents import KINDS, Opponent, is_fixed_opponent, make_opponent
from rl.judge.players import SearchPlayer, each_position_once
from rl.judge.suites import Suite, suite_of
from rl.nets.hardware import torch_threads
from rl.runs.agent import Agent, find_agent, load_agent
from rl.store import folders
from rl.store.atomic import writing
from rl.store.outputs import output_path
from rl.store.pretrained import is_pretrained


def evaluate(
    run: str | Path | None = None,
    *,
    game: Any = None,
    net: str | type | None = None,
    vs: str | Path | None = None,
    positions: Sequence[str | Path] = (),
    games: int = 200,
    simulations: int | None = None,
    seed: int = 0,
    all_checkpoints: bool = False,
    save_games: str | Path | None = None,
) -> Iterator[dict[str, Any]]:
    """A report on the newest checkpoint, or on each. With neither `vs` nor `positions`, it plays minimax.

    `save_games` gets the games that the newest checkpoint played with its search.
    """
    plays = vs is not None or not positions
    if save_games is not None and not plays:
        raise UserError("--save-games needs a match: add --vs OPPONENT")
    games_file = None if save_games is None else output_path(save_games)
    with waiting("Setting up the judge"):
        expected = None if game is None else make_game(game)
        path = find_agent(run, expected, net)
        if all_checkpoints and not path.is_dir():
            raise UserError(f"--all-checkpoints needs a run folder, and {path} is one checkpoint")
        latest = load_agent(path, expected, net)
        solver, sims = exact_solver(latest.game), latest.simulations(simulations)
        opponent = _opponent("minimax" if vs is None else vs, solver, net, sims) if plays else None
        suites = [(str(file), suite_of(solver, read_positions(latest.game, file))) for file in positions]
        unsolved = np.concatenate([latest.game.initial(0), *(suite.unsolved for _, suite in suites)])
        if len(unsolved) and (warning := solver.warning(unsolved)):
            say(warning)
        arena, control = None if opponent is None else Arena(solver, opponent, games, seed), None
    for agent in _every_snapshot(path, latest) if all_checkpoints else [latest]:
        report = {
            "checkpoint": str(agent.path),
            "iteration": agent.iteration,
            "game": agent.game.name,
            "sims": sims,
            "lookahead": agent.config.search.lookahead,
        }
        with torch_threads(1), progress_bar("Judging") as show:
            players = {"network": agent.player(0), "search": agent.player(sims)}
            if suites:
                report["positions"] = _grade(suites, players, show)
            if arena is not None:
                alone = arena.judge(players["network"], _stage(show, "network"))
                searching, match = arena.judge(players["search"], _stage(show, "search")) if sims else alone
                control = control or arena.judge(agent.untrained().player(sims), _stage(show, "control"))[0]
                report |= arena.facts | {"network": alone[0], "search": searching, "control": control}
                if games_file is not None and agent is latest:
                    with writing(games_file):
                        games_file.write_text(games_as_text(latest.game, match), encoding="utf-8")
        yield report


def _stage(show: Show, status: str) -> Callable[[float], None]:
    return lambda share: show(share, status)


def _opponent(spec: str | Path, solver: Solver, net: str | type | None, simulations: int) -> Opponent:
    """A run is given the simulations of the run that it meets, whatever its own settings say."""
    if isinstance(spec, str) and is_fixed_opponent(spec):
        return make_opponent(spec, solver)
    if not str(spec).strip():
        raise UserError("--vs needs an opponent: minimax, minimax:DEPTH, random, mcts:SIMS or a run")
    try:
        path = find_agent(spec, solver.game)
    except UserError as error:
        if is_pretrained(spec):
            raise
        hint = suggest(str(spec).partition(":")[0], KINDS)
        raise UserError(
            f"unknown opponent {str(spec)[:200]!r}: it is not minimax, minimax:DEPTH, random or mcts:SIMS, "
            f"and there is no run or checkpoint there.{hint}"
        ) from error
    other = load_agent(path, solver.game, net)
    searching, alone = (each_position_once(other.player(count)) for count in (simulations, 0))
    return Opponent(str(other.path), f"{other.path}, at equal simulations", searching, alone=alone)


def _every_snapshot(path: Path, latest: Agent) -> Iterator[Agent]:
    for iteration, snapshot in folders.checkpoints(path, folders.SNAPSHOT).items():
        if iteration < latest.iteration:
            try:
                yield load_agent(snapshot, latest.game, latest.net)
            except UserError as error:  # damaged, or thinned by a trainer that is still running
                say(f"warning: {error}. Skipping it.")
    yield latest


def _grade(suites: list[tuple[str, Suite]], players: dict[str, SearchPlayer], show: Show) -> dict[str, Any]:
    files: list[dict[str, Any]] = []
    for done, (file, suite) in enumerate(suites):

        def on_progress(share: float, done: int = done, file: str = file) -> None:
            show((done + share) / len(suites), Path(file).name)

        on_progress(0)
        grades = {name: suite.grade(*player.decide(suite.states), on_progress) for name, player in players.items()}
        files.append({"file": file, "count": len(suite.states), **grades})

    def mean(name: str, measure: str) -> float | None:
        known = [file[name][measure] for file in files if file[name][measure] is not None]
        return fmean(known) if known else None

    return {"files": files, "mean": {n: {m: mean(n, m) for m in ("mistake_rate", "right_sign")} for n in players}}
