"""Judging a user's function as a run is judged. The report has `player` where a run's has `network`."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from envs.errors import UserError
from envs.progress import part
from envs.registry import make_game
from rl.console.progress import progress_bar, waiting
from rl.exact.choice import exact_solver
from rl.exact.solver import Solver
from rl.judge.arena import Arena
from rl.judge.cross_examination import Unproven, Witness, cross_examine
from rl.judge.judge import Judge
from rl.judge.match import Match
from rl.judge.saved_games import games_as_text
from rl.nets.hardware import torch_threads
from rl.players.function_player import FunctionInPositions, FunctionPlayer
from rl.players.opponent import NOBODY, Opponent
from rl.players.opponent_names import Named, read_opponent
from rl.players.player import Player
from rl.runs.evaluation_parts import Listed, parts_for
from rl.runs.exactness import allows_proofs
from rl.runs.exploiting import Exploiting, is_exploiter
from rl.runs.opponents import RunFlags, find_opponent, open_without_run, run_against_function
from rl.runs.position_files import PositionFile, grade_files, read_files
from rl.store.atomic import write_text
from rl.store.outputs import Outputs


def evaluate_function(
    function: Any,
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
) -> dict[str, Any]:
    """The report on a function or `FILE.py:function`. The other arguments are as for a run."""
    plays = vs is not None or not positions
    named = None if vs is None else read_opponent(vs)
    flags = RunFlags(net, method, simulations, seconds, level)
    _check(named, flags, all_checkpoints)
    if save_games is not None and not plays:
        raise UserError("--save-games needs a match: add --vs OPPONENT")
    exploits = is_exploiter(named, minutes, save_games)
    outputs = outputs or Outputs()
    with ExitStack() as programs:
        with waiting("Setting up the judge"), outputs.loading():
            find_opponent(named)
            rules = make_game("tictactoe" if game is None else game)
            player = FunctionPlayer(rules, function)
            parts = parts_for(rules, max_nodes)
            parts.check_strength(simulations, seconds)
            named = named or Named(parts.usual_opponent)
            proofs = allows_proofs(rules)
            parts.check(vs, positions, named, proofs)
            solver = exact_solver(rules)
            files = read_files(positions, solver, parts.notation, max_nodes)
            if proofs:
                parts.solve(solver)
            arena = None
            exploiting = Exploiting(parts, seed, minutes) if exploits else None
            if plays and not exploits:
                opponent = NOBODY
                if parts.has_opponent:
                    opponent = programs.enter_context(_opponent(named, solver, flags, timeout))
                arena = parts.arena(solver if proofs else None, opponent, games, seed)

        report: dict[str, Any] = {"function": player.name, "game": rules.name}
        # A function may read its files only when it first moves, and those are inputs too.
        with torch_threads(1), progress_bar("Judging"), outputs.loading():
            if files:
                report["positions"] = grade_files(files, lambda file: {"player": _in_file(player, file)}, seed)
            if arena is not None:
                listed = parts.listed(solver, arena.exact) if proofs else None
                found, match = _play_and_prove(player, arena, listed)
                parts.write_out_defeat(found["player"])
                report |= parts.setting(arena) | found
            if exploiting is not None:
                listed = parts.listed(solver, exploiting.exact)
                report |= exploiting.setting() | _exploit(player, exploiting, listed, seed)
    if save_games is not None:
        write_text(save_games, games_as_text(parts.notation, match))
    return report


def _check(opponent: Named | None, flags: RunFlags, all_checkpoints: bool) -> None:
    if all_checkpoints:
        raise UserError("--all-checkpoints is for a run, and a function has no checkpoints")
    kind = opponent and opponent.kind
    if kind in ("run", "level"):
        return
    given: dict[str, Any] = {
        "--sims": flags.simulations,
        "--level": flags.level,
        "--net": flags.net,
        "--method": flags.method,
    }
    if kind not in ("gtp", "gomocup"):
        given["--seconds"] = flags.seconds
    for flag, value in given.items():
        if value is not None:
            raise UserError(f"a function has no {flag}. That is for a run that it plays against, with --vs RUN")


@contextmanager
def _opponent(named: Named, solver: Solver, flags: RunFlags, timeout: float | None) -> Iterator[Opponent]:
    if named.kind in ("run", "level"):
        yield run_against_function(named, solver.game, flags)
    else:
        with open_without_run(named, solver, flags.seconds, timeout) as opponent:
            yield opponent


def _in_file(function: FunctionPlayer, file: PositionFile) -> Player:
    """It is asked about all of the file's positions at once, and told the moves that the file has."""
    return FunctionInPositions(function, lambda states: [position.moves for position in file.positions])


def _play_and_prove(function: FunctionPlayer, arena: Arena, listed: Listed | None) -> tuple[dict[str, Any], Match]:
    """The function itself plays the match, so that a move which varies there counts against the proof."""
    if listed is None:
        figures, match = arena.play(function)
        return {"player": figures}, match
    witness = Witness(function, listed.lines, arena.seed)
    with part(0, 0.3, "its match"):
        figures, match = arena.play(witness)
    with part(0.3, 1, "every position"):
        return _with_proof(figures, witness, arena.exact, arena.seed, listed), match


def _exploit(function: FunctionPlayer, exploiting: Exploiting, listed: Listed | None, seed: int) -> dict[str, Any]:
    figures = exploiting.lower_bound(function)
    if listed is None:
        return {"player": figures}
    with part():
        return _with_proof(figures, Witness(function, listed.lines, seed), exploiting.exact, seed, listed)


def _with_proof(figures: dict[str, Any], witness: Witness, judge: Judge, seed: int, listed: Listed) -> dict[str, Any]:
    try:
        return {"player": figures | cross_examine(witness, judge, seed, listed.count_matters)}
    except Unproven as cause:
        return {"player": figures, "no_proof": f"it {cause}"}
