"""The text of a balance report on a game in which each seat has a result of its own."""

from rl.console.columns import align
from rl.reports.balance.wording import Balance, percent_with_interval
from rl.reports.evaluation.seat_sections import mean_key


def seat_tables(report: Balance) -> list[str]:
    """Each seat's share of the wins and, where that is not the whole story, its mean result."""
    strengths = report["strengths"]
    if report["cooperative"]:
        return _means(report)
    rows = [["share of wins", *report["sides"], "fair", "length", "distinct games"]]
    for each in strengths:
        length = f"{each['mean_length']:.1f} ({each['shortest']} to {each['longest']})"
        shares = map(percent_with_interval, each["seats"])
        rows.append([each["strength"], *shares, f"{each['fair_share']:.0%}", length, f"{each['distinct_games']:,}"])
    return [*align(rows), "", *_means(report)]


def _means(report: Balance) -> list[str]:
    key = mean_key(report)
    rows = [[key.replace("_", " "), *report["sides"]]]
    for each in report["strengths"]:
        cells = ["{:z.2f} ({:z.2f} to {:z.2f})".format(seat[key], *seat[f"{key}_interval"]) for seat in each["seats"]]
        rows.append([each["strength"], *cells])
    return align(rows)


def seat_fairness(report: Balance) -> list[str]:
    if report["cooperative"]:
        return [f"With {report['strength']}, all seats had the same result in every game."]
    standings = {side: seat["standing"] for side, seat in zip(report["sides"], report["seats"], strict=True)}
    found = []
    for standing in ("better", "worse"):
        sides = [side for side in standings if standings[side] == standing]
        if sides:
            seats = "seat does" if len(sides) == 1 else "seats do"
            found.append(f"the {' and '.join(sides)} {seats} {standing}")
    if not found:
        return [f"With {report['strength']}, these games show no clear advantage for any seat."]
    return [f"With {report['strength']}, {' and '.join(found)} than an average one, by more than chance."]
