"""From what `--vs` names to an `Opponent` for a run, with any program that it needs started and ended."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

from envs.errors import UserError
from envs.game import Game
from envs.spelling import suggest
from rl.console.messages import say
from rl.exact.solver import Solver
from rl.players.adjustable_player import AdjustablePlayer
from rl.players.child_process import unwinding_on_signals
from rl.players.fixed_opponents import fixed_opponent
from rl.players.function_player import FunctionPlayer
from rl.players.gomocup_engine import GomocupEngine
from rl.players.gtp_engine import GtpEngine
from rl.players.opponent import Opponent
from rl.players.opponent_names import FIXED, FORMS, KINDS, Named
from rl.players.strength import Strength, strength_of
from rl.runs.model import Model, find_model, load_model
from rl.store.pretrained import is_pretrained

TIMEOUT = 60
"""The seconds that an engine has for an answer, beyond any that it is told to think."""

LONGEST_THOUGHT = 10
"""In moves' worth of time. An engine that shares out a whole game's time spends much of it on a few moves."""


class RunFlags(NamedTuple):
    """What a function has no use for, so that it is for the run which plays against it."""

    net: str | type | None
    method: str | Path | None
    simulations: int | None
    seconds: float | None
    level: int | None


def find_opponent(named: Named | None) -> None:
    """Refuse a run that is not there."""
    if named is None or named.kind != "run":
        return
    try:
        find_model(named.argument, None)
    except UserError as error:
        if is_pretrained(named.argument):
            raise
        raise UserError(
            f"unknown opponent {str(named.argument)[:200]!r}: it is none of {FORMS}, and there is no run or "
            f"checkpoint there.{suggest(str(named.argument).partition(':')[0], KINDS)}"
        ) from error


@contextmanager
def open_opponent(
    named: Named, model: Model, solver: Solver, best: Strength, timeout: float | None
) -> Iterator[Opponent]:
    """`best` is the model's strength with no level. Another run gets the same, whatever its own settings say."""
    kind, argument = named
    if kind == "level":
        yield _own_level(model, argument, best)
    elif kind == "run":
        yield _other_run(load_model(argument, model.game, model.net, model.method), best)
    else:
        with open_without_run(named, solver, best.seconds, timeout) as opponent:
            yield opponent


@contextmanager
def open_without_run(named: Named, solver: Solver, seconds: float | None, timeout: float | None) -> Iterator[Opponent]:
    """Any opponent but a run or a level."""
    kind, argument = named
    if kind in FIXED:
        yield fixed_opponent(named, solver)
    elif kind == "function":
        player = FunctionPlayer(solver.game, argument, role="the opponent")
        yield Opponent(player.name, f"the function {player.name}", player, may_repeat=True)
    else:
        with _engine(kind, argument, solver.game, seconds, timeout) as opponent:
            yield opponent


def run_against_function(named: Named, game: Game, flags: RunFlags) -> Opponent:
    """A function has no levels, so `level:L` is that of the game's newest run."""
    run = named.argument
    level = flags.level
    seconds = flags.seconds
    if named.kind == "level":
        level = named.argument
        run = _newest_run(game, flags, level)
    model = load_model(run, game, flags.net, flags.method)
    strength = strength_of(model.simulations(None), flags.simulations, seconds, level)
    effort = f"{strength.simulations:,} simulations" if seconds is None else f"{seconds:g} s a move"
    description = f"{model.path}, at {effort if level is None else f'level {level}'}"
    player = AdjustablePlayer(model.player(0), strength)
    if player.mixed and level is None:
        description = str(model.path)
    name = f"level:{level}" if named.kind == "level" else str(model.path)
    return Opponent(name, description, player, may_repeat=True)


def _newest_run(game: Game, flags: RunFlags, level: int) -> Path:
    try:
        return find_model(None, game, flags.net, flags.method)
    except UserError:
        raise UserError(
            f"level:{level} is a level of a run, and there is none of {game.name}. Name one: --vs RUN --level {level}"
        ) from None


def _own_level(model: Model, level: int, best: Strength) -> Opponent:
    player = AdjustablePlayer(model.player(0), strength_of(0, best.simulations, best.seconds, level))
    return Opponent(f"level:{level}", f"the same run at level {level}", player, may_repeat=True)


def _other_run(other: Model, best: Strength) -> Opponent:
    searching = AdjustablePlayer(other.player(0), best)
    alone = AdjustablePlayer(other.player(0), Strength(0))
    description = f"{other.path}, at equal {'simulations' if best.seconds is None else 'time'}"
    if alone.mixed:
        description = str(other.path)
    return Opponent(str(other.path), description, searching, may_repeat=True, alone=alone)


@contextmanager
def _engine(kind: str, command: str, game: Game, seconds: float | None, timeout: float | None) -> Iterator[Opponent]:
    make = GtpEngine if kind == "gtp" else GomocupEngine
    timeout = timeout or TIMEOUT + LONGEST_THOUGHT * (seconds or 0)
    with unwinding_on_signals(), closing(make(game, command, seconds, timeout)) as engine:
        engine.start()
        description = f"the engine `{command}`"
        if engine.seconds is not None:
            description += f", told {engine.seconds:g} s a move"
        elif seconds is not None:
            description += ", which could not be told the time"
            say(
                f"warning: the engine `{command}` takes no time limit by GTP, so it keeps its own. "
                f"Give it {seconds:g} s a move in its command line. The report has what each side used."
            )
        yield Opponent(f"{kind}:{command}", description, engine, may_repeat=True)
