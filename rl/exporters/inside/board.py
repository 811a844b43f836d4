"""A class's `board_rows` as planes, marks and text. It repeats what `BoardLayout` does with NumPy."""

from typing import Any

from envs.adapters.board_layout import BoardLayout
from envs.adapters.plain.members import brief
from rl.exporters.inside.rules import ClassRules

Stack = tuple[int, ...] | None
"""A cell's mark in each layer. None where the board has no cell."""


class _Rows(list[Any]):
    """All that `BoardLayout.draw` asks of an array."""

    def tolist(self) -> list[Any]:
        return self


class ClassBoard:
    """Cells count row by row from the top left."""

    def __init__(self, rules: ClassRules, layout: BoardLayout) -> None:
        self.layout = layout
        self._rules = rules
        self._layers = layout.layers or (layout.marks,)
        self._plane_marks: dict[Stack, list[int]] = {}
        if layout.has_gaps:
            self._plane_marks[None] = [len(layout.marks) - 1]

    def stacks(self, state: Any) -> list[Stack]:
        rows = self._rules.board_rows(state)
        try:
            stacks = [self._stack(cell) for row in rows for cell in row]
            fits = len(stacks) == self.layout.rows * self.layout.columns and all(map(self._note_planes, set(stacks)))
        except (TypeError, ValueError):
            fits = False
        if not fits:
            problem = f"gave {brief(rows)}, which has another shape than at the start, or a mark that is out of range"
            raise self._rules.broken("board_rows", [state], problem)
        return stacks

    def planes(self, state: Any) -> list[float]:
        """For each layer, a plane for each mark from 1 up."""
        stacks = self.stacks(state)
        planes: list[float] = [0.0] * (len(self.layout.marks) - 1) * len(stacks)
        for cell, stack in enumerate(stacks):
            for mark in self._plane_marks[stack]:
                planes[(mark - 1) * len(stacks) + cell] = 1
        return planes

    def top_marks(self, state: Any) -> list[int]:
        """As `Grid.cells` has them."""
        return [max(self._plane_marks[stack], default=0) for stack in self.stacks(state)]

    def text(self, state: Any) -> str:
        cells = [self._as_read(stack) for stack in self.stacks(state)]
        columns = self.layout.columns
        rows: Any = _Rows(cells[start : start + columns] for start in range(0, len(cells), columns))
        return self.layout.draw(rows)

    def _stack(self, cell: Any) -> Stack:
        if cell is None:
            return None
        return tuple(map(int, cell)) if self.layout.given_as_tuples else (int(cell),)

    def _as_read(self, stack: Stack) -> Any:
        """A cell as `read_board` leaves it, with a last layer that says whether it is missing."""
        if stack is None:
            return [1]
        return [*stack, 0] if self.layout.layers else stack[0]

    def _note_planes(self, stack: Stack) -> bool:
        """Notes the planes that a cell is on. Gives whether the layout has such a cell."""
        if stack is None or stack in self._plane_marks:
            return stack in self._plane_marks
        found = []
        earlier_planes = 0
        for mark, marks in zip(stack, self._layers, strict=True):
            if mark not in range(len(marks)):
                return False
            if mark:
                found.append(earlier_planes + mark)
            earlier_planes += len(marks) - 1
        self._plane_marks[stack] = found
        return True
