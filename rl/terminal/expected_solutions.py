"""Expected results, as `rl.solve` shows them for a game with chance, scores or one player."""

from collections.abc import Iterator

import numpy as np

from envs.arrays import Array
from envs.notation.positions import Position, whose
from envs.random_moves import random_moves
from rl.analysis.solutions import each_players_value
from rl.exact.expected_table import ExpectedTable
from rl.terminal.solutions import Line, SolutionPrinter, Turn, best_actions


class ExpectedPrinter(SolutionPrinter):
    """Results are in the game's units, for the player that `to_play` names."""

    def _show_in_full(self, position: Position) -> None:
        state = position.state
        table = self._table(position)
        line = self._line(position)
        who = self._who(state)
        heading = f"Chance to move. For {who}" if "events" in line else f"{who.capitalize()} to move"
        as_share = self.notation.results.as_share(line["value"], has_draws=bool((table.graph.outcomes == 0).any()))
        print(self._board(state))
        print(f"{heading}: expected result {self._figure(line)}{as_share}")
        print("", *self._branch_table(line), "", sep="\n")
        if "best" in line:
            print(f"Best: {self._best_text(state, line)}")
        noun = "decision" if len(table.decisions) == 1 else "decisions"
        print(f"Solved over {len(table.decisions):,} {noun}, to within {line['precision']:.0e}.")

    def _branch_table(self, line: Line) -> list[str]:
        """A row for each move or event."""
        if "events" in line:
            labels = ["event", *(event["name"] for event in line["events"])]
            rows = ["  probability      expected"]
            rows += [f"  {event['probability']:11.6f}  {self._figure(event):>12}" for event in line["events"]]
        else:
            labels = ["move", *(move["name"] for move in line["moves"])]
            rows = ["      expected"]
            rows += [f"  {self._figure(move):>12}" for move in line["moves"]]
        width = max(map(len, labels))
        return [label.rjust(width) + row for label, row in zip(labels, rows, strict=True)]

    def _line(self, position: Position) -> Line:
        state = position.state
        table = self._table(position)
        value = self._in_units(state, table.values(state)[0])
        low, high = self.game.scale.score_range or (-1, 1)
        line: Line = {"position": position.text, "value": value, "score": value}
        line |= whose(self.notation, position)
        line["values"] = each_players_value(self.game, position, value)
        line["precision"] = (table.precision + 1e-12) * max((high - low) / 2, 1)

        chances = self.game.chances(state)
        if len(chances.events):
            line["events"] = self._branches(state, chances.events.tolist(), table.event_values(state))
            for event, probability in zip(line["events"], chances.probabilities.tolist(), strict=True):
                event["probability"] = probability
            return line
        best = np.flatnonzero(table.optimal_moves(state)[0]).tolist()
        line["best"] = [action + 1 for action in best]
        if self.notation.names(state, best):
            line["best_names"] = self.notation.names_or_numbers(state, best)
        legal = np.flatnonzero(self.game.legal(state)[0]).tolist()
        line["moves"] = self._branches(state, legal, table.move_values(state)[0, legal])
        return line

    def _branches(self, state: Array, moves: list[int], values: Array) -> list[Line]:
        names = self.notation.names_or_numbers(state, moves)
        return [
            {"move": move + 1, "name": name, "value": self._in_units(state, value)}
            for move, name, value in zip(moves, names, values, strict=True)
        ]

    def _lines(self, positions: list[Position], with_best: bool) -> Iterator[Line]:
        """One table for them all is tried first, as they are likely to lead to the same positions."""
        self.solver.table_for(np.concatenate([position.state for position in positions]), self.task.max_nodes)
        left_out = ["moves", "events"] if with_best else ["moves", "events", "best", "best_names"]
        for position in positions:
            yield {key: value for key, value in self._line(position).items() if key not in left_out}

    def _summary(self, position: Position, line: Line) -> str:
        text = f"expected {self._figure(line)} for {self._who(position.state)}"
        return f"{text}  best {self._best_text(position.state, line)}" if "best" in line else text

    def _turn(self, position: Position, random: np.random.Generator) -> Turn:
        line = self._line(position)
        move = int(random_moves(self.game, position.state, random)[0]) if "events" in line else best_actions(line)[0]
        return Turn(move, line | {"move": move + 1, "name": self.notation.label(position.state, move)})

    def _turn_text(self, state: Array, turn: Turn) -> str:
        name = turn.line["name"]
        if "events" in turn.line:
            return f"Chance gives {name}"
        who = self._who(state).capitalize()
        return f"\n{self._board(state)}\n{who} plays {name}, expecting {self._figure(turn.line)}"

    def _last_board(self, state: Array) -> str:
        return f"\n{self._board(state)}"

    def _result(self, state: Array) -> str:
        if not self.game.is_over(state)[0]:
            return "unfinished"
        return self.notation.results.ending(self.game.results(state)[0])

    def _table(self, position: Position) -> ExpectedTable:
        """All that `position` leads to, solved."""
        table = self.solver.table_for(position.state, self.task.max_nodes)
        if table is None:
            raise self.task.out_of_reach(position)
        return table

    def _in_units(self, state: Array, value: float) -> float:
        player = int(self.game.to_play(state)[0])
        return round(float(self.game.scale.in_units(value, player)), 12) + 0.0

    def _who(self, state: Array) -> str:
        return self.notation.seats.phrases[self.game.to_play(state)[0]]

    def _figure(self, line: Line) -> str:
        return self.notation.results.expected(line["value"])

    def _best_text(self, state: Array, line: Line) -> str:
        return ", ".join(self.notation.labels(state, best_actions(line)))
