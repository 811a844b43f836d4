"""A comparison of variants, as text for a person."""

from string import ascii_uppercase
from typing import Any

from envs.text import one_line
from rl.console.columns import align
from rl.reports.evaluation.section import counted

Report = dict[str, Any]


def describe_variants(report: Report) -> str:
    letters = ascii_uppercase[: len(report["variants"])]
    names = [f"{letter}: {variant['game']}" for letter, variant in zip(letters, report["variants"], strict=True)]
    rows = [["", *(f"{letter}  " for letter in letters)]]
    for trait in report["traits"]:
        rows.append([trait["title"], *(_cell(figure, trait["is_share"]) for figure in trait["variants"])])
    table = [f"{setting(report)}, and 95% intervals", *align(rows)]
    lines = [*names, "", *table, "", *_findings(report), *_caveats(report)]
    return "\n".join(map(one_line, lines))


def setting(report: Report) -> str:
    strength = counted(report["sims"], "simulation") if report["sims"] else "the network alone"
    runs = counted(report["seeds"], "run")
    return f"Each has {runs} of {report['minutes']:g} min, and {report['games']:,} games a run with {strength}"


def _cell(figure: Report | None, is_share: bool) -> str:
    if figure is None:
        return "-  "
    ends = "" if figure["interval"] is None else " to ".join(_number(end, is_share) for end in figure["interval"])
    mark = "*" if figure.get("differs") else " "
    return " ".join([_number(figure["mean"], is_share), *([f"({ends})"] if ends else []), mark])


def _number(value: float, is_share: bool) -> str:
    if is_share:
        return f"{value:z.0%}"
    return f"{value:z.1f}" if abs(value) >= 10 else f"{value:z.2f}"


def _findings(report: Report) -> list[str]:
    lines = []
    for number in range(1, len(report["variants"])):
        titles = [trait["title"] for trait in report["traits"] if (trait["variants"][number] or {}).get("differs")]
        letter = ascii_uppercase[number]
        if titles:
            lines.append(f"{letter} differs from A beyond chance (*) in: {'; '.join(titles)}.")
        else:
            more = "games" if report["seeds"] == 1 else "seeds"
            lines.append(f"These games show no difference between {letter} and A. More {more} might.")
    return lines


def _caveats(report: Report) -> list[str]:
    lines = [f"That allows for making {counted(report['comparisons'], 'comparison')} at once."]
    if len({variant["players"] for variant in report["variants"]}) > 1:
        lines.append("A share of the wins is compared by its lead over the fair share, which differs between them.")
    if report["seeds"] == 1:
        lines.append("The intervals cover the luck of the games, and not that of training. For that, add --seeds 5.")
    else:
        lines.append("The intervals are over the runs, so they cover the luck of training as well as of the games.")
    if min(variant["independent_games"] for variant in report["variants"]) < min(10, report["games"]):
        lines.append("A variant has fewer than 10 distinct games: a few lines of play, and hardly a sample.")
    return [*lines, "All this holds for these players. Stronger ones may find otherwise."]
