"""The review of one game, as text for a terminal."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import TypeAlias

from envs.notation import Notation
from envs.notation.moves import states_along
from envs.records import Record
from rl.analysis.review import Better, ReviewedMove, Turn
from rl.analysis.thoughts import in_units
from rl.console.columns import align
from rl.drawings.values import signed

Makers: TypeAlias = Mapping[int, str]
"""What each player whose moves are shown is called."""

_WORDS = (1, 2, 4, 5)
"""The columns that are not numbers."""


def moves_table(notation: Notation, record: Record, reviewed: Sequence[ReviewedMove], makers: Makers) -> str:
    """A row for each move and each event."""
    by_ply = {move.turn.ply: move for move in reviewed}
    rows = [_header(reviewed)]
    for ply, (state, action) in enumerate(states_along(notation.game, record.start, record.moves)):
        if ply in by_ply:
            rows.append(_row(notation, by_ply[ply], makers))
        else:
            rows.append([str(ply + 1), "chance", notation.label(state, action), "", "", ""])
    return "\n".join(align(rows, left=_WORDS))


def mistakes_text(notation: Notation, reviewed: Sequence[ReviewedMove], makers: Makers) -> str:
    """The `summary`, and a row for each mistake."""
    rows = [_row(notation, move, makers) for move in reviewed if move.mistake]
    table = align([_header(reviewed), *rows], left=_WORDS) if rows else []
    return "\n".join([summary(reviewed, makers), *table])


def figures_note(reviewed: Sequence[ReviewedMove]) -> str:
    """What the figures of a `moves_table` are."""
    if _is_of_mixes(reviewed):
        return "Each probability is how often the network makes that move, seeing what its player saw."
    return "Each value is for the player who made the move."


def summary(reviewed: Sequence[ReviewedMove], makers: Makers) -> str:
    """Such as `Mistakes: X 1 proven and 2 likely, O 0.`, and how much of that is only the search's opinion."""
    counts = [_count_text(reviewed, player, maker) for player, maker in makers.items()]
    text = f"Mistakes: {', '.join(counts)}."
    searched = sum(not move.exact for move in reviewed)
    if _is_of_mixes(reviewed):
        text += " A likely mistake is a move that the network hardly ever makes with that view."
    elif searched:
        text += f" The search judged {searched} of {len(reviewed)} moves, and may be wrong."
    return text


def _is_of_mixes(reviewed: Sequence[ReviewedMove]) -> bool:
    return any(move.probability is not None for move in reviewed)


def _header(reviewed: Sequence[ReviewedMove]) -> list[str]:
    figure = "probability" if _is_of_mixes(reviewed) else "value"
    return ["", "player", "move", figure, "mistake", "better"]


def _count_text(reviewed: Sequence[ReviewedMove], player: int, maker: str) -> str:
    counts = Counter(move.mistake for move in reviewed if move.turn.player == player)
    kinds = " and ".join(f"{counts[kind]} {kind}" for kind in ("proven", "likely") if counts[kind])
    if maker[-1].isdigit():  # or two numbers would stand side by side
        return f"{maker} has {kinds or 0}"
    return f"{maker} {kinds or 0}"


def _row(notation: Notation, move: ReviewedMove, makers: Makers) -> list[str]:
    turn = move.turn
    better = ""
    if move.better is not None:
        label = notation.label(turn.state, move.better.action)
        better = f"{label}: {_figure(notation, turn, move.better, move.exact)}"
    value = _figure(notation, turn, move, move.exact)
    played = notation.label(turn.state, turn.action)
    return [str(turn.ply + 1), makers[turn.player], played, value, move.mistake or "", better]


def _figure(notation: Notation, turn: Turn, move: ReviewedMove | Better, exact: bool) -> str:
    """The solver's value is a word or has four decimals, and the search's has two."""
    if move.probability is not None:
        return f"{move.probability:.1%}"
    if exact:
        return notation.results.verdict(move.value, turn.player)
    return signed(in_units(notation.game, turn.state, move.value))
