"""Minimax's answers, as `rl.solve` shows them for a game that is won, drawn or lost."""

import time
from collections.abc import Iterator

import numpy as np

from envs.arrays import Array
from envs.notation.positions import Position, must_pass, player_asked_about, whose
from envs.progress import report
from rl.analysis.solutions import each_players_value
from rl.terminal.solutions import Line, SolutionPrinter, Turn, best_actions

_VERDICTS = {1: "win", 0: "draw", -1: "loss"}
_QUICK_SECONDS = 0.1


class MinimaxPrinter(SolutionPrinter):
    def _show_in_full(self, position: Position) -> None:
        state = position.state
        titles = self.notation.seats.titles
        score = self.task.score(position)
        print(self._board(state))
        if must_pass(self.game, position):
            print(f"{titles[player_asked_about(self.game, position)]} must pass: {self._worth_text(-score)}")
        print(f"{titles[self.game.to_play(state)[0]]} to move: {self._worth_text(score)}", flush=True)

        scores = self.task.move_scores(position)
        print("", *self._move_table(state, scores), sep="\n")
        best = ", ".join(self.notation.labels(state, self.solver.best_moves(state, scores)))
        print(f"\nMoves that keep the {_verdict(score)}: {best}" if score >= 0 else "\nEvery move loses.")

    def _worth_text(self, score: float) -> str:
        return f"{_verdict(score)}, score {_figure(score)}{self.notation.score_remark}"

    def _move_table(self, state: Array, scores: Array) -> list[str]:
        actions = np.flatnonzero(~np.isnan(scores)).tolist()
        labels = self.notation.short_labels(state, actions)
        names = self.notation.side_names(state, actions)
        width = max(len("move"), *map(len, labels))
        heading = f"{'move':>{width}}  result  score"
        lines = [f"{heading}  name" if names else heading]
        for action, label in zip(actions, labels, strict=True):
            row = f"{label:>{width}}  {_verdict(scores[action]):6}  {_figure(scores[action]):>5}"
            lines.append(f"{row}  {names.get(action, '')}".rstrip())
        return lines

    def _line(self, position: Position) -> Line:
        return next(self._solve_batch([position], with_best=True))

    def _lines(self, positions: list[Position], with_best: bool) -> Iterator[Line]:
        """In batches, which grow for as long as they are quick."""
        done = 0
        size = 1
        while done < len(positions):
            began = time.monotonic()
            yield from self._solve_batch(positions[done : done + size], with_best)
            done += size
            report(min(done / len(positions), 1))
            was_quick = time.monotonic() - began < _QUICK_SECONDS
            size = min(2 * size, self.solver.largest_batch) if was_quick else 1

    def _solve_batch(self, positions: list[Position], with_best: bool) -> Iterator[Line]:
        """The lines before the first position that is out of reach are given before its error."""
        states = np.concatenate([position.state for position in positions])
        budget = self.task.budget(states)
        scores = self.solver.scores(states, budget)
        move_values = None
        for row, position in enumerate(positions):
            score = float(self.task.checked(scores[row], position))
            best = []
            if with_best:
                if move_values is None:
                    move_values = self.solver.move_values(states, budget)
                best = self.solver.best_moves(position.state, self.task.checked(move_values[row], position))
            yield self._line_of(position, score, best)

    def _line_of(self, position: Position, movers_score: float, best: list[int]) -> Line:
        """The value and the score are `player`'s, and the best moves are `to_play`'s."""
        value, score = self.solver.value_and_score(-movers_score if must_pass(self.game, position) else movers_score)
        line = {"position": position.text, "value": value, "score": score} | whose(self.notation, position)
        line["values"] = each_players_value(self.game, position, value)
        if best:
            line["best"] = [action + 1 for action in best]
        if best and self.notation.shows_names(position.state, best):
            line["best_names"] = self.notation.names_or_numbers(position.state, best)
        return line

    def _summary(self, position: Position, line: Line) -> str:
        text = f"{_verdict(line['score']):4}  score {_figure(line['score']):>3} for {line['player_name']}"
        if "best" in line:
            text += f"  best {self.notation.short_list(position.state, best_actions(line))}"
            if must_pass(self.game, position):
                text += f" for {self.notation.seats.names[line['to_play']]}, after a pass"
        return text

    def _show_start(self, start: Position) -> None:
        if must_pass(self.game, start):
            print(self.notation.seats.forced_pass(player_asked_about(self.game, start)))

    def _turn(self, position: Position, random: np.random.Generator) -> Turn:
        """The first of the moves with the best score."""
        state = position.state
        scores = self.task.move_scores(position)
        move = int(np.nanargmax(scores))
        score = float(scores[move])
        line = self._line_of(position, score, self.solver.best_moves(state, scores)) | {"move": move + 1}
        if "best_names" in line or self.notation.shows_names(state, [move]):
            [line["name"]] = self.notation.names_or_numbers(state, [move])
        return Turn(move, line, nears_the_end=score != 0)

    def _turn_text(self, state: Array, turn: Turn) -> str:
        return f"{self._board(state)}\n\n{self.notation.caption(state, turn.move)}"

    def _result(self, state: Array) -> str:
        if not self.game.is_over(state)[0]:
            return "unfinished. With best play it is a draw."
        return self.notation.results.winner(self.game.results(state)[0])


def _verdict(score: float) -> str:
    return _VERDICTS[int(np.sign(score))]


def _figure(score: float) -> str:
    return str(int(score)) if float(score).is_integer() else f"{score:.6g}"
