"""Judging a run's checkpoints. A report is the object that `rl.eval --json` prints."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np

from envs.errors import UserError
from envs.game import Array, Game
from envs.notation.files import read_positions
from envs.notation.labels import line_names, names_or_numbers
from envs.notation.positions import Position, parse_moves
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


class _File(NamedTuple):
    path: str
    positions: list[Position]
    suite: Suite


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
        path = find_agent(run, game, net)
        if all_checkpoints and not path.is_dir():
            raise UserError(f"--all-checkpoints needs a run folder, and {path} is one checkpoint")
        latest = load_agent(path, game, net)
        solver, sims = exact_solver(latest.game), latest.simulations(simulations)
        opponent = _opponent("minimax" if vs is None else vs, solver, net, sims) if plays else None
        files = [_read(solver, file) for file in positions]
        unsolved = np.concatenate([latest.game.initial(0), *(file.suite.unsolved for file in files)])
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
            if files:
                report["positions"] = _grade(files, players, show)
            if arena is not None:
                alone = arena.judge(players["network"], _stage(show, "network"))
                searching, match = arena.judge(players["search"], _stage(show, "search")) if sims else alone
                control = control or arena.judge(agent.untrained().player(sims), _stage(show, "control"))[0]
                report |= arena.facts | {"network": alone[0], "search": searching, "control": control}
                for result in (alone[0], searching, control):
                    _name_defeat(latest.game, result)
                if games_file is not None and agent is latest:
                    with writing(games_file):
                        games_file.write_text(games_as_text(latest.game, match), encoding="utf-8")
        yield report


def _read(solver: Solver, path: str | Path) -> _File:
    positions = read_positions(solver.game, path)
    return _File(str(path), positions, suite_of(solver, positions))


def _name_defeat(game: Game, result: dict[str, Any]) -> None:
    """Where a game's moves have names as well as numbers, add those of the game that beats a player."""
    defeat = result.get("beaten_by")
    if defeat and (names := line_names(game, game.initial(1), parse_moves(game, defeat["moves"]))):
        defeat["names"] = names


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


def _grade(files: list[_File], players: dict[str, SearchPlayer], show: Show) -> dict[str, Any]:
    grades: list[dict[str, Any]] = []
    for done, file in enumerate(files):

        def on_progress(share: float, done: int = done, path: str = file.path) -> None:
            show((done + share) / len(files), Path(path).name)

        on_progress(0)
        choices = {name: player.decide(file.suite.states) for name, player in players.items()}
        scores = {name: file.suite.grade(moves, values, on_progress) for name, (moves, values) in choices.items()}
        mistaken = {name: _mistakes(file, moves) for name, (moves, _) in choices.items()}
        grades.append({"file": file.path, "count": len(file.positions), **scores, "mistaken": mistaken})

    def mean(name: str, measure: str) -> float | None:
        known = [grade[name][measure] for grade in grades if grade[name][measure] is not None]
        return fmean(known) if known else None

    return {"files": grades, "mean": {n: {m: mean(n, m) for m in ("mistake_rate", "right_sign")} for n in players}}


def _mistakes(file: _File, moves: Array) -> list[dict[str, Any]]:
    """Where in the file each mistake was made, and the move."""
    listed = []
    for row in np.flatnonzero(file.suite.mistaken(moves)).tolist():
        position, move = file.positions[row], int(moves[row])
        [name] = names_or_numbers(file.suite.solver.game, position.state, [move])
        listed.append({"line": position.line, "position": position.text, "move": move + 1, "name": name})
    return listed
