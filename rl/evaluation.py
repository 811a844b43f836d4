"""Judging a run's checkpoints. A report is the object that `rl.eval --json` prints."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np

from envs.errors import UserError
from envs.game import Game, InARow, for_mover
from envs.positions import format_moves, read_positions
from envs.registry import make_game
from rl.cli import say, suggest
from rl.exact import Solver, enumerate_positions, exact_solver
from rl.judge.exhaustive import Examiner
from rl.judge.match import play_match
from rl.judge.opponents import KINDS, Opponent, is_fixed_opponent, make_opponent
from rl.judge.players import Player, SearchPlayer, once_per_position
from rl.judge.suites import Suite, suite_of
from rl.nets.hardware import torch_threads
from rl.progress import progress_bar
from rl.store import folders
from rl.trained import Trained, find_trained, load_trained

Show = Callable[[float, str], None]


def evaluate(
    run: str | Path | None = None,
    *,
    game: str | None = None,
    vs: str | None = None,
    positions: Sequence[str | Path] = (),
    games: int = 200,
    simulations: int | None = None,
    seed: int = 0,
    all_checkpoints: bool = False,
) -> Iterator[dict[str, Any]]:
    """A report on the newest checkpoint, or on each. With neither `vs` nor `positions`, it plays minimax."""
    expected = None if game is None else make_game(game)
    path = find_trained(run, expected)
    latest = load_trained(path, expected)
    solver, sims = exact_solver(latest.game), latest.simulations(simulations)
    suites = [(str(file), suite_of(solver, read_positions(latest.game, file))) for file in positions]
    unsolved = np.concatenate([latest.game.initial(0), *(suite.unsolved for _, suite in suites)])
    if len(unsolved) and (warning := solver.warning(unsolved)):
        say(warning)
    arena = (
        None if suites and vs is None else _Arena(solver, _opponent(vs or "minimax", solver, simulations), games, seed)
    )
    control = None
    for trained in _every_snapshot(path, latest) if all_checkpoints else [latest]:
        report = {
            "checkpoint": str(trained.path),
            "iteration": trained.iteration,
            "game": trained.game.name,
            "sims": sims,
            "lookahead": trained.config.search.lookahead,
        }
        with torch_threads(1), progress_bar("Judging") as show:
            players = {"network": trained.player(0), "search": trained.player(sims)}
            if suites:
                report["positions"] = _grade(suites, players, show)
            if arena is not None:
                report |= arena.facts
                report |= {name: arena.judge(player, partial(show, status=name)) for name, player in players.items()}
                control = control or arena.judge(trained.untrained().player(sims), partial(show, status="control"))
                report["control"] = control
        yield report


class _Arena:
    def __init__(self, solver: Solver, opponent: Opponent, games: int, seed: int) -> None:
        self.game, self.opponent, self.games, self.seed = solver.game, opponent, games, seed
        table = solver.table or enumerate_positions(self.game)
        self.examiner = None if table is None else Examiner(table)
        self.facts: dict[str, Any] = {
            "opponent": opponent.name,
            "opponent_description": opponent.description,
            "exact": opponent.exact,
            "sides": ["X", "O"] if isinstance(self.game, InARow) else ["first", "second"],
            "games": games,
        }
        if self.examiner is not None:
            self.facts["unfinished_positions"] = len(self.examiner.states)
        if table is not None or opponent.exact:
            start = self.game.initial(1)
            self.facts["game_value"] = int(
                for_mover(self.game, start, table.values[:1] if table else solver.values(start))[0]
            )

    def judge(self, searching: SearchPlayer, on_progress: Callable[[float], None]) -> dict[str, Any]:
        player, proof = _each_position_once(self.game, searching), dict[str, Any]()
        if self.examiner is not None:
            parts = []
            for result in searching.search(self.examiner.states):
                parts.append(result.moves)
                on_progress(sum(map(len, parts)) / len(self.examiner.states))
            moves = np.concatenate(parts)
            player, defeat = self.examiner.as_player(moves), self.examiner.find_defeat(moves)
            proof = {"optimal_share": self.examiner.optimal_share(moves), "unbeatable": defeat is None}
            if defeat is not None:
                side, line = ("first", "second")[defeat.side], format_moves(self.game, defeat.moves)
                proof["beaten_by"] = {"side": side, "moves": line, "result": defeat.result}
        random = np.random.default_rng(self.seed)
        return play_match(self.game, player, self.opponent.play, self.games, random, on_progress).summary() | proof


def _each_position_once(game: Game, player: SearchPlayer) -> Player:
    return lambda states, random: once_per_position(game, player, states)


def _opponent(spec: str, solver: Solver, simulations: int | None) -> Opponent:
    if is_fixed_opponent(spec):
        return make_opponent(spec, solver)
    try:
        path = find_trained(spec, solver.game)
    except UserError:
        raise UserError(
            f"unknown opponent {spec[:200]!r}: it is not minimax, minimax:DEPTH, random or mcts:SIMS, "
            f"and there is no run or checkpoint there.{suggest(spec.partition(':')[0], KINDS)}"
        ) from None
    other = load_trained(path, solver.game)
    description = f"{other.path} with {other.simulations(simulations):,} simulations"
    return Opponent(str(other.path), description, _each_position_once(solver.game, other.player(simulations)))


def _every_snapshot(path: Path, latest: Trained) -> Iterator[Trained]:
    if not path.is_dir():
        raise UserError(f"--all-checkpoints needs a run folder, and {path} is one checkpoint")
    for iteration, snapshot in folders.checkpoints(path, folders.SNAPSHOT).items():
        if iteration < latest.iteration:
            try:
                yield load_trained(snapshot, latest.game)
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
