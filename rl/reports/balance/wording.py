"""The words of a balance report that depend on the kind of game, chosen once."""

from typing import Any, NamedTuple

Balance = dict[str, Any]

MOST_OPENINGS = 20


class Wording(NamedTuple):
    outcomes: dict[str, str]
    """The keys of the shares that mean something in this game, and their titles."""
    endless_play: str
    played_alike: str = ""
    first_short: str = ""
    first_long: str = ""
    """These two say whose a score is."""
    for_whom: str = ""
    """This says whose a value is."""
    by_seat: bool = False
    """Whether each seat has figures of its own, and not just the opposite of the first one's."""


def wording_for(report: Balance) -> Wording:
    if report["players"] == 1:
        return Wording({} if "score_range" in report else {"first": "solved"}, "the worst result")
    if report.get("several"):
        return Wording({}, "a draw", ", with all seats played alike", by_seat=True)
    return Wording(
        outcomes={"first": "first wins", "draw": "draws", "second": "second wins"},
        endless_play="a draw",
        played_alike=", with both sides played alike",
        first_short="first's ",
        first_long="first player's ",
        for_whom=" for the first player",
    )


def commonest_first(report: Balance) -> list[Balance]:
    """Its openings."""
    return sorted(report["openings"], key=lambda row: (-row["games"], -row["value"]))


def percent_with_interval(figure: Balance) -> str:
    """For a `share` and its `interval`."""
    low, high = figure["interval"]
    return f"{figure['share']:z.0%} ({low:z.0%} to {high:z.0%})"
