"""A balance report, as text for a person."""

from envs.text import one_line
from rl.console.columns import align
from rl.reports.balance.questions import designers_questions
from rl.reports.balance.seats import seat_fairness, seat_tables
from rl.reports.balance.wording import MOST_OPENINGS, Balance, Wording, commonest_first, wording_for
from rl.reports.limits import limit_notes
from rl.reports.origin import origin_notes

FEW_GAMES = 10
"""Fewer distinct games than this, and than were played, are called out."""

_WINNERS = {1: "first wins", 0: "draw", -1: "second wins"}
_ENDINGS = {1: "is a win for the first player", 0: "is a draw", -1: "is a win for the second player"}


def describe_balance(report: Balance) -> str:
    words = wording_for(report)
    by_strength = {each["strength"]: each for each in report["strengths"]}
    lines = [
        f"{report['game']}, iteration {report['iteration']}: {report['checkpoint']}",
        *origin_notes(report),
        "",
        f"{report['games']:,} games from the start at each strength{words.played_alike}, and 95% intervals",
        *(seat_tables(report) if words.by_seat else _strengths(report, words)),
        *limit_notes(by_strength, report.get("move_limit"), words.endless_play),
        "",
        *_openings(report, words),
        *(seat_fairness(report) if words.by_seat else _fairness(report, words)),
        *_few_games(report),
        _perfect_play(report, words),
        *designers_questions(report),
    ]
    return "\n".join(map(one_line, lines))


def _strengths(report: Balance, words: Wording) -> list[str]:
    cells = {each["strength"]: _strength_cells(each, words) for each in report["strengths"]}
    titles = cells[report["strength"]]
    return align([["", *titles], *([strength, *row.values()] for strength, row in cells.items())])


def _strength_cells(figures: Balance, words: Wording) -> dict[str, str]:
    cells = {}
    for key, title in words.outcomes.items():
        low, high = figures[key]["interval"]
        cells[title] = f"{figures[key]['share']:.0%} ({low:.0%} to {high:.0%})"
    if "mean_score" in figures:
        low, high = figures["mean_score_interval"]
        cells[f"{words.first_short}mean score"] = f"{figures['mean_score']:z.2f} ({low:z.2f} to {high:z.2f})"
    cells["length"] = f"{figures['mean_length']:.1f} ({figures['shortest']} to {figures['longest']})"
    cells["distinct games"] = f"{figures['distinct_games']:,}"
    return cells


def _openings(report: Balance, words: Wording) -> list[str]:
    openings = commonest_first(report)
    if not openings:
        return []
    rows = [_opening_cells(opening, words) for opening in openings[:MOST_OPENINGS]]
    valued = f", and their value{words.for_whom}" if words.for_whom else ""
    lines = [f"First moves with {report['strength']}{valued}", *align([[*rows[0]], *([*row.values()] for row in rows)])]
    if len(openings) > MOST_OPENINGS:
        lines.append(f"and {len(openings) - MOST_OPENINGS} more, which --json lists")
    return [*lines, ""]


def _opening_cells(opening: Balance, words: Wording) -> dict[str, str]:
    after = "" if opening["position"] == "-" else f" after {opening['shown']}"
    cells = {"first move": opening["name"] + after, "games": str(opening["games"])}
    for key, title in words.outcomes.items():
        cells[title] = str(opening[key]) if opening["games"] else "-"
    cells["search's value"] = f"{opening['value']:+z.2f}"
    if "game_value" in opening:
        value = opening["game_value"]
        cells["exact"] = _WINNERS[value] if isinstance(value, int) else f"{value:+z.4f}"
    return cells


def _fairness(report: Balance, words: Wording) -> list[str]:
    if "second" not in words.outcomes:
        return []
    low, high, even = _first_players_result(report)
    if low > even:
        found = "the game favours the first player"
    elif high < even:
        found = "the game favours the second player"
    elif report["draw"]["interval"][0] > 0.5:
        found = "most games are a draw"
    else:
        found = "these games show no clear advantage for either side"
    return [f"With {report['strength']}, {found}."]


def _first_players_result(report: Balance) -> tuple[float, float, float]:
    """The ends of its interval, and what it would be in a fair game."""
    if "mean_score" not in report:
        low, high = report["first_points"]["interval"]
        return low, high, 0.5
    lowest, highest = report["score_range"]
    even = 0 if lowest < 0 < highest else (lowest + highest) / 2
    low, high = report["mean_score_interval"]
    return low, high, even


def _few_games(report: Balance) -> list[str]:
    distinct = report["distinct_games"]
    if report["chance"] or report.get("hidden") or distinct >= min(FEW_GAMES, report["games"]):
        return []
    return [f"Only {distinct} of those games differ, so they are a few lines of play and hardly a sample."]


def _perfect_play(report: Balance, words: Wording) -> str:
    value = report.get("game_value")
    if "several" in report:
        return "This holds for these players. Stronger ones may find otherwise."
    if value is None:
        return "The game is not solved, so this holds for these players. Stronger ones may find otherwise."
    if isinstance(value, int):
        return f"With perfect play the game {_ENDINGS[value]}. That is exact."
    return f"With perfect play the {words.first_long}expected result is {value:+z.4f}. That is exact."
