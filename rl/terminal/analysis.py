"""What the search and minimax make of one position, as tables for a terminal."""

from collections.abc import Sequence
from typing import NamedTuple

from envs.arrays import Array
from envs.notation import Notation, notation_for
from rl.analysis.figures import ChanceAnalysis
from rl.analysis.mixes import Mix
from rl.analysis.thoughts import Option, Thought, in_units
from rl.analysis.verdicts import EFFORTS, NoSolver, Verdicts, advice, mistakes, move_verdicts, position_verdict
from rl.console.columns import align
from rl.drawings.values import signed
from rl.exact.solver import Solver

MOST_ROWS = 20


class _Row(NamedTuple):
    move: str
    prior: str
    visits: str
    value: str = ""
    minimax: str = ""


def judge_and_describe(solver: Solver | NoSolver, state: Array, thought: Thought) -> str:
    """`describe`, with minimax's best effort, and how to get the verdicts that it could not reach."""
    notation = notation_for(solver.game)
    if thought.seat_values is not None:
        return describe_for_several(notation, state, thought, thought.seat_values)
    verdicts = move_verdicts(solver, state, EFFORTS[-1])
    text = describe(notation, state, thought, verdicts)
    remedy = advice(solver, state, verdicts)
    return f"{text}\n\nSome verdicts are unknown. {remedy}" if remedy else text


def describe(notation: Notation, state: Array, thought: Thought, verdicts: Verdicts) -> str:
    """A row per move, then the position's value and the expected line."""
    table = _MoveTable(notation, state, thought, verdicts)
    value = f"Value for {_mover_name(notation, state)}: {table.values()}"
    line = f"Expected line: {notation.line_text(state, thought.line)}"
    return "\n".join([*table.lines(), "", value, line])


def describe_for_several(notation: Notation, state: Array, thought: Thought, seat_values: Sequence[float]) -> str:
    """Minimax has nothing to say, and each player has a value."""
    table = _MoveTable(notation, state, thought, verdicts={})
    scale = notation.game.scale
    seats = [f"{notation.seats.names[seat]} {signed(scale.in_units(value))}" for seat, value in enumerate(seat_values)]
    line = f"Expected line: {notation.line_text(state, thought.line)}"
    return "\n".join([*table.lines(), "", f"Values: {', '.join(seats)}", line])


def describe_mix(notation: Notation, state: Array, mix: Mix) -> str:
    """A row per move, the likeliest first, then the value of the mover's view."""
    actions = sorted(mix.probabilities, key=lambda action: -mix.probabilities[action])
    rows = [[notation.label(state, action), f"{mix.probabilities[action]:.1%}"] for action in actions[:MOST_ROWS]]
    if rest := actions[MOST_ROWS:]:
        rows.append([f"{len(rest)} more", f"{sum(mix.probabilities[action] for action in rest):.1%}"])
    table = align([["move", "probability"], *rows], left=())
    value = signed(in_units(notation.game, state, mix.value))
    return "\n".join([*table, "", f"Value for {_mover_name(notation, state)}: network {value}"])


def describe_chance(notation: Notation, state: Array, analysis: ChanceAnalysis) -> str:
    """A row per event, then the position's value."""
    rows = [[event.name, f"{event.probability:.1%}", signed(event.value)] for event in analysis.events]
    table = align([["event", "probability", "value"], *rows], left=())
    value = f"Value for {_mover_name(notation, state)}: search {signed(analysis.value)}"
    return "\n".join([*table, "", value, "Add an event to the position to see the moves after it."])


def _mover_name(notation: Notation, state: Array) -> str:
    return notation.seats.names[notation.game.to_play(state)[0]]


class _MoveTable:
    """With no `verdicts`, it has no column for minimax."""

    def __init__(self, notation: Notation, state: Array, thought: Thought, verdicts: Verdicts) -> None:
        self._notation = notation
        self._state = state
        self._thought = thought
        self._verdicts = verdicts
        self._mistakes = mistakes(verdicts)

    def lines(self) -> list[str]:
        """A long table has the search's favourites, and one row for all the rest."""
        options = list(self._thought.options)
        if len(options) > MOST_ROWS:
            options.sort(key=self._liking, reverse=True)
        header = _Row("move", "prior", "visits", "value", "minimax" if self._verdicts else "")
        rows = [header, *map(self._row, options[:MOST_ROWS])]
        if rest := options[MOST_ROWS:]:
            prior = sum(option.prior or 0 for option in rest)
            visits = sum(option.visits for option in rest)
            rows.append(_Row(f"{len(rest)} more", f"{prior:.1%}", str(visits)))
        width = max(len(row.move) for row in rows)
        return [
            f"{row.move:>{width}}  {row.prior:>6}  {row.visits:>7}  {row.value:>6}  {row.minimax}".rstrip()
            for row in rows
        ]

    def values(self) -> str:
        """Of the position itself, such as `network +0.25, search +1.00 (proven), minimax win`."""
        thought = self._thought
        values = []
        if thought.network_value is not None:
            values.append(f"network {self._figure(thought.network_value)}")
        if thought.proven:
            values.append(f"search {self._figure(thought.value)} (proven)")
        elif thought.simulations:
            values.append(f"search {self._figure(thought.value)}")
        values.append(f"minimax {self._verdict(position_verdict(self._verdicts))}")
        return ", ".join(values)

    def _liking(self, option: Option) -> tuple[bool, int, float]:
        return option.action == self._thought.action, option.visits, option.prior or 0

    def _row(self, option: Option) -> _Row:
        notes = []
        if self._verdicts:
            notes.append(f"{self._verdict(self._verdicts[option.action]):7} ")
        if option.action in self._mistakes:
            notes.append("mistake")
        if option.action == self._thought.action:
            notes.append("<- its choice")
        return _Row(
            move=self._notation.label(self._state, option.action),
            prior="-" if option.prior is None else f"{option.prior:.1%}",
            visits=str(option.visits),
            value="-" if option.value is None else self._figure(option.value),
            minimax=" ".join(notes),
        )

    def _figure(self, value: float) -> str:
        return signed(in_units(self._notation.game, self._state, value))

    def _verdict(self, verdict: float | None) -> str:
        if verdict is None:
            return "unknown"
        mover = int(self._notation.game.to_play(self._state)[0])
        return self._notation.results.verdict(verdict, mover)
