"""Tables of plain text, for standard output."""

from collections.abc import Container, Sequence

from envs.text import one_line


def align(rows: Sequence[Sequence[str]], left: Container[int] = (0,)) -> list[str]:
    """A line per row. The columns numbered in `left` hold words, and the rest hold numbers."""
    cells = [[one_line(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return [
        "  ".join(cell.ljust(widths[n]) if n in left else cell.rjust(widths[n]) for n, cell in enumerate(row)).rstrip()
        for row in cells
    ]
