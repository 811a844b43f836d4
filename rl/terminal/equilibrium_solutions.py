"""An equilibrium, as `rl.solve` shows it for several players or with something hidden."""

from abc import abstractmethod
from collections.abc import Iterator

import numpy as np

from envs.arrays import CHANCE, Array
from envs.notation.positions import Position, whose
from envs.random_moves import random_moves
from envs.text import printable
from rl.console.columns import align
from rl.exact.equilibrium_solver import EquilibriumSolver
from rl.terminal.solutions import Line, SolutionPrinter, Turn

_RARELY = 1e-4
"""A view that fewer games come to hardly counts in the exploitability, so its mix may be far from settled."""


class EquilibriumPrinter(SolutionPrinter):
    """Results are in the game's units. `values` has one for each player, and `value` is that of `to_play`."""

    solver: EquilibriumSolver

    def _show_in_full(self, position: Position) -> None:
        state = position.state
        line = self._line(position)
        who = "Chance" if "events" in line else self._who(state).capitalize()
        print(self._board(state))
        print(f"{who} to move. Expected results: {self._results(line)}")
        print("", *self._branch_table(line), "", sep="\n")
        print(*self._remarks(line), sep="\n")

    def _branch_table(self, line: Line) -> list[str]:
        """A row for each move or event."""
        kind = "event" if "events" in line else "move"
        rows = [[kind, "probability", *self.notation.seats.names[: self.game.num_players]]]
        for branch in line[f"{kind}s"]:
            values = map(self.notation.results.expected, branch["values"])
            rows.append([printable(branch["name"]), f"{branch['probability']:.4f}", *values])
        return align(rows)

    def _line(self, position: Position) -> Line:
        state = position.state
        mix = self.solver.mix(state, self.task.max_nodes)
        line: Line = {"position": position.text} | self._figures(state, mix.values) | whose(self.notation, position)
        names = self.notation.names_or_numbers(state, mix.moves)
        branches = []
        for i, move in enumerate(mix.moves):
            branch = {"move": move + 1, "name": names[i], "probability": float(mix.probabilities[i])}
            branches.append(branch | self._figures(state, mix.move_values[i]))
        line["events" if self._is_chance(state) else "moves"] = branches
        return line | mix.assurances

    def _figures(self, state: Array, values: Array) -> Line:
        rounded = (values.round(12) + 0.0).tolist()
        return {"value": rounded[self.game.to_play(state)[0]], "values": rounded}

    def _lines(self, positions: list[Position], with_best: bool) -> Iterator[Line]:
        left_out = ["events"] if with_best else ["moves", "events"]
        for position in positions:
            yield {key: value for key, value in self._line(position).items() if key not in left_out}

    def _summary(self, position: Position, line: Line) -> str:
        text = f"expected {self._results(line)}"
        played = [move for move in line.get("moves", []) if round(move["probability"], 2) > 0]
        if played:
            text += "  plays " + ", ".join(f"{printable(move['name'])} {move['probability']:.0%}" for move in played)
        return text

    def _turn(self, position: Position, random: np.random.Generator) -> Turn:
        state = position.state
        if self._is_chance(state):
            line: Line = {"position": position.text, "chance": True}
            move = int(random_moves(self.game, state, random)[0])
        else:
            line = self._line(position)
            moves = line["moves"]
            move = moves[random.choice(len(moves), p=[move["probability"] for move in moves])]["move"] - 1
        return Turn(move, line | {"move": move + 1, "name": self.notation.label(state, move)})

    def _turn_text(self, state: Array, turn: Turn) -> str:
        name = turn.line["name"]
        if self._is_chance(state):
            return f"Chance gives {name}"
        expected = self.notation.results.expected(turn.line["value"])
        return f"\n{self._board(state)}\n{self._who(state).capitalize()} plays {name}, expecting {expected}"

    def _last_board(self, state: Array) -> str:
        return f"\n{printable(self.game.render(state[0]))}"

    def _result(self, state: Array) -> str:
        if not self.game.is_over(state)[0]:
            return "unfinished"
        return self.notation.results.ending(self.game.results(state)[0])

    def _board(self, state: Array) -> str:
        return printable(self.game.render_as(state[0], int(self.game.to_play(state)[0])))

    def _is_chance(self, state: Array) -> bool:
        return bool(self.game.movers(state)[0] == CHANCE)

    def _who(self, state: Array) -> str:
        return self.notation.seats.phrases[self.game.to_play(state)[0]]

    def _results(self, line: Line) -> str:
        names = self.notation.seats.names
        expected = self.notation.results.expected
        return ", ".join(f"{names[seat]} {expected(value)}" for seat, value in enumerate(line["values"]))

    @abstractmethod
    def _remarks(self, line: Line) -> list[str]:
        """How far the figures can be trusted."""


class SeveralPrinter(EquilibriumPrinter):
    def _remarks(self, line: Line) -> list[str]:
        remarks = [
            "This is one equilibrium: each player plays for their own result, and chooses evenly among equal moves.",
            f"Solved over {line['decisions']:,} decisions, to within {line['precision']:.0e}.",
        ]
        if line["depends_on_ties"]:
            remarks.append("The results depend on how ties are broken: another equilibrium gives other results.")
        return remarks

    def _summary(self, position: Position, line: Line) -> str:
        text = super()._summary(position, line)
        return f"{text}  (depends on ties)" if line["depends_on_ties"] else text


class HiddenPrinter(EquilibriumPrinter):
    def _remarks(self, line: Line) -> list[str]:
        remarks = [
            f"CFR+ made {line['iterations']:,} iterations over {line['decisions']:,} views, "
            f"and reached an exploitability of {line['exploitability']:.2g}."
        ]
        if line["precision"] is None:
            remarks.append(
                "With three or more players, or results that do not add up to a constant, it promises no equilibrium. "
                f"No seat could gain more than {max(line['seat_gains']):.2g} by changing its play alone."
            )
        else:
            remarks.append(f"So this is an equilibrium, and gives the game's value, to within {line['precision']:.2g}.")
        if line["reached_in"] < _RARELY:
            remarks.append("Its games hardly ever come to this view, so the mix and results here may be far off.")
        elif line["reached_in"] < 1:
            remarks.append(f"{line['reached_in']:.2%} of games come to this view. The results are the mean of those.")
        return remarks
