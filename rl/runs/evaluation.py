"""Judging a run's checkpoints. A report is the object that `rl.eval --json` prints."""

from collections.abc import Generator, Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from envs.errors import UserError
from envs.notation import Notation
from envs.progress import part
from rl.console.messages import say
from rl.console.progress import progress_bar, waiting
from rl.exact.choice import exact_solver
from rl.judge.arena import Arena
from rl.judge.match import Match
from rl.judge.saved_games import games_as_text
from rl.nets.hardware import torch_threads
from rl.players.adjustable_player import AdjustablePlayer
from rl.players.opponent import NOBODY
from rl.players.opponent_names import Named, read_opponent
from rl.players.strength import Strength, strength_of
from rl.runs.evaluation_parts import EvaluationParts, parts_for
from rl.runs.exactness import allows_proofs
from rl.runs.exploiting import Exploiting, is_exploiter
from rl.runs.model import Model, find_model, load_model
from rl.runs.opponents import find_opponent, open_opponent
from rl.runs.position_files import PositionFile, grade_files, read_files
from rl.store import layout
from rl.store.atomic import write_text
from rl.store.outputs import Outputs

ALONE = Strength(0)


def evaluate(
    run: str | Path | None = None,
    *,
    game: Any = None,
    net: str | type | None = None,
    method: str | Path | None = None,
    vs: Any = None,
    positions: Sequence[str | Path] = (),
    games: int = 200,
    simulations: int | None = None,
    seconds: float | None = None,
    level: int | None = None,
    seed: int = 0,
    all_checkpoints: bool = False,
    save_games: Path | None = None,
    timeout: float | None = None,
    max_nodes: int | None = None,
    minutes: float | None = None,
    outputs: Outputs | None = None,
) -> Generator[dict[str, Any], None, None]:
    """A report on the newest checkpoint, or on each. With neither `vs` nor `positions`, it plays the usual opponent.

    `save_games` gets the games that the newest checkpoint played with its search. `outputs` are all the files that
    the caller is going to write. `minutes` are for training the exploiter.
    """
    plays = vs is not None or not positions
    if save_games is not None and not plays:
        raise UserError("--save-games needs a match: add --vs OPPONENT")
    named = None if vs is None else read_opponent(vs)
    exploits = is_exploiter(named, minutes, save_games)
    with ExitStack() as programs:
        with waiting("Setting up the judge"), (outputs or Outputs()).loading():
            path = find_model(run, game, net, method)
            if all_checkpoints and not path.is_dir():
                raise UserError(f"--all-checkpoints needs a run folder, and {path} is one checkpoint")
            find_opponent(named)
            latest = load_model(path, game, net, method)
            best = strength_of(latest.simulations(None), simulations, seconds, None)
            strength = strength_of(latest.simulations(None), simulations, seconds, level)

            parts = parts_for(latest.game, max_nodes)
            parts.check_strength(simulations, seconds)
            named = named or Named(parts.usual_opponent)
            proofs = allows_proofs(latest.game)
            parts.check(vs, positions, named, proofs)
            solver = exact_solver(latest.game)
            files = read_files(positions, solver, parts.notation, max_nodes)
            if proofs:
                parts.solve(solver)

            matches = None
            exploiting = Exploiting(parts, seed, minutes) if exploits else None
            if plays and not exploits:
                opponent = NOBODY
                if parts.has_opponent:
                    opponent = programs.enter_context(open_opponent(named, latest, solver, best, timeout))
                arena = parts.arena(solver if proofs else None, opponent, games, seed)
                matches = _Matches(parts, arena, strength)

        for model in _every_snapshot(path, latest) if all_checkpoints else [latest]:
            report = _heading(model, strength)
            with torch_threads(1), progress_bar("Judging"):
                if files:
                    report["positions"] = _grade(files, model, strength, seed)
                if matches is not None:
                    report |= matches.report(model, save_games if model is latest else None)
                if exploiting is not None:
                    report |= exploiting.report(_player(model, strength), model)
            yield report


def balance(
    run: str | Path | None = None,
    *,
    game: Any = None,
    net: str | type | None = None,
    method: str | Path | None = None,
    games: int = 200,
    simulations: int | None = None,
    level: int | None = None,
    seed: int = 0,
    save_games: Path | None = None,
    outputs: Outputs | None = None,
) -> dict[str, Any]:
    """The report on a game's balance, with the newest checkpoint in every seat."""
    with (outputs or Outputs()).loading():
        model = load_model(run, game, net, method)
    strength = strength_of(model.simulations(None), simulations, None, level)
    parts = parts_for(model.game)
    parts.check_strength(simulations, None)
    with waiting("Preparing minimax"):
        model.game.refuse_hidden_information()
        solver = exact_solver(model.game)
    parts.solve(solver)
    scales = parts.balance(solver)
    with torch_threads(1), progress_bar("Playing"):
        figures, match = scales.weigh(model.player(strength.simulations), strength, games, seed)
        report = _heading(model, strength) | parts.kind() | {"sides": list(parts.notation.seats.sides)}
        report |= figures | parts.move_limit() | scales.known()
    _save(save_games, parts.notation, match)
    return report


class _Matches:
    """Those of a report: the network alone, with its search if it has one, and untrained as a control."""

    def __init__(self, parts: EvaluationParts, arena: Arena, strength: Strength) -> None:
        self._parts = parts
        self._arena = arena
        self._strength = strength
        self._control: dict[str, Any] | None = None

    def report(self, model: Model, save_games: Path | None) -> dict[str, Any]:
        strength = self._strength
        rows = {}
        with part(0, 0.1, "network"):
            rows["network"], match = self._play(model, ALONE if self._parts.has_search else strength)
        if self._parts.has_search:
            rows["search"] = rows["network"]
            if strength.simulations != 0 or not strength.repeatable:
                with part(0.1, 0.55, "search"):
                    rows["search"], match = self._play(model, strength)
        if self._control is None:  # it is the same for every checkpoint
            with part(0.55, 1, "control"):
                self._control, _ = self._play(model.untrained(), strength)
        _save(save_games, self._parts.notation, match)
        return self._parts.setting(self._arena) | rows | {"control": self._control}

    def _play(self, model: Model, strength: Strength) -> tuple[dict[str, Any], Match]:
        figures, match = self._arena.report(_player(model, strength), searches=strength.simulations != 0)
        self._parts.write_out_defeat(figures)
        if strength.seconds is not None:
            own, *others = match.seconds_a_move
            figures["seconds_a_move"] = own
            figures["opponent_seconds_a_move"] = max(others, default=0.0)
        return figures, match


def _grade(files: list[PositionFile], model: Model, strength: Strength, seed: int) -> dict[str, Any]:
    players = {"network": _player(model, ALONE), "search": _player(model, strength)}
    return grade_files(files, lambda file: players, seed)


def _player(model: Model, strength: Strength) -> AdjustablePlayer:
    return AdjustablePlayer(model.player(strength.simulations), strength)


def _heading(model: Model, strength: Strength) -> dict[str, Any]:
    """What was judged."""
    asked = {"seconds": strength.seconds, "level": strength.level, "from_games": model.config.from_games or None}
    return {
        "checkpoint": str(model.path),
        "iteration": model.iteration,
        "game": model.game.name,
        "sims": strength.simulations,
        "lookahead": model.config.search.lookahead,
    } | {key: value for key, value in asked.items() if value is not None}


def _save(path: Path | None, notation: Notation, match: Match) -> None:
    if path is not None:
        write_text(path, games_as_text(notation, match))


def _every_snapshot(path: Path, latest: Model) -> Iterator[Model]:
    for iteration, snapshot in layout.checkpoints(path, layout.SNAPSHOT).items():
        if iteration < latest.iteration:
            try:
                yield load_model(snapshot, latest.game, latest.net, latest.method)
            except UserError as error:  # damaged, or thinned by a trainer that is still running
                say(f"warning: {error}. Skipping it.")
    yield latest
