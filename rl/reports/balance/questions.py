"""What a balance report says beyond who wins: idle and automatic moves, the early leader, and skill."""

from rl.console.columns import align
from rl.reports.balance.wording import Balance, percent_with_interval
from rl.reports.evaluation.seat_sections import mean_key

MOST_MOVES = 8


def designers_questions(report: Balance) -> list[str]:
    paragraphs = [_habits(report), _early_leader(report), _skill(report)]
    return [line for lines in paragraphs if lines for line in ("", *lines)]


def _habits(report: Balance) -> list[str]:
    lines = [f"Moves with {report['strength']}, and how often each was chosen when there was a choice"]
    for title, moves in (("Almost never", report["never_chosen"]), ("Almost always", report["always_chosen"])):
        words = [f"{move['name']} ({move['chosen']:,} of {move['offered']:,})" for move in moves[:MOST_MOVES]]
        if len(moves) > MOST_MOVES:
            words.append(f"and {len(moves) - MOST_MOVES:,} more, which --json lists")
        lines.append(f"{title}: {', '.join(words) or 'none that these games can show'}.")
    return lines


def _early_leader(report: Balance) -> list[str]:
    leader = report["early_leader"]
    if report["players"] == 1 or report["cooperative"]:
        return []
    if leader is None:
        return ["A third of the way through these games, the network saw no seat clearly ahead."]
    return [
        f"The early leader loses {percent_with_interval(leader['loses'])} of the {leader['games']:,} games that had "
        f"one. An average seat loses {leader['any_seat_loses']:.0%}.",
        "That is the seat which the network values clearly highest, a third of the way through.",
    ]


def _skill(report: Balance) -> list[str]:
    skill = report["skill"]
    lines = []
    if avoided := skill["losses_avoided"]:
        lines.append(f"Skill: strong play avoids {percent_with_interval(avoided)} of a random player's losses.")
        lines.append("That would be 0% in a game of pure luck, and 100% if it never lost.")
        if avoided["interval"][1] < 0:
            lines.append("So this run plays worse than at random. Train it for longer before you trust this report.")
    if skill["against"]:
        lines.append(f"With {report['strength']} in each seat in turn, and weaker players in the rest")
        lines += align([list(_skill_cells(report, skill["against"][0]))] + _skill_rows(report))
    return lines


def _skill_rows(report: Balance) -> list[list[str]]:
    return [list(_skill_cells(report, row).values()) for row in report["skill"]["against"]]


def _skill_cells(report: Balance, row: Balance) -> dict[str, str]:
    key = mean_key(report)
    cells = {"the rest": row["opponents"]}
    if not report["cooperative"]:
        cells |= {"share of wins": percent_with_interval(row), "fair share": f"{row['fair_share']:.0%}"}
    cells[key.replace("_", " ")] = "{:z.2f} ({:z.2f} to {:z.2f})".format(row[key], *row[f"{key}_interval"])
    return cells
