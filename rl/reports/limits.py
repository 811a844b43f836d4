"""What a report says of games that ended by a limit on moves."""

from collections.abc import Mapping
from typing import Any


def limit_notes(results: Mapping[str, Mapping[str, Any]], limit: int | None, endless_play: str) -> list[str]:
    """Sentences on the games among each of the named `results`. `endless_play` is what an unfinished one counts as."""

    def listed(ending: str) -> str:
        return "; ".join(f"{result[ending]:,} ({name})" for name, result in results.items() if ending in result)

    notes = []
    if games := listed("out_of_moves"):
        notes.append(f"Games that ended at the limit of {limit:,} moves (max_moves): {games}.")
    if games := listed("unfinished"):
        notes.append(f"Unfinished games, stopped at Nought's safety limit of {limit:,} moves: {games}.")
        notes.append(f"They are no wins, draws or losses. In a score or a rating, each counts as {endless_play}.")
    return notes


def self_play_notes(counters: Mapping[str, float], limit: int) -> list[str]:
    """Sentences that follow the number of games which a run played."""
    notes = []
    if games := counters.get("out_of_moves"):
        notes.append(f"{games:,} of them ended at the limit of {limit:,} moves (max_moves).")
    if games := counters.get("unfinished"):
        notes.append(
            f"{games:,} of them are unfinished: Nought stopped them at its safety limit of {limit:,} moves, "
            "and learned from the search's values."
        )
    return notes
