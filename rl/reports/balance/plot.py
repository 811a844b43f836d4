"""A balance report as a picture. It needs the `plot` extra."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from envs.text import one_line
from rl.reports.balance.questions_plot import draw_questions
from rl.reports.balance.wording import MOST_OPENINGS, Balance, Wording, commonest_first, wording_for
from rl.reports.evaluation.seat_sections import mean_key

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_COLOURS = {"first": "#0072b2", "draw": "#c8ccd0", "second": "#d55e00"}
_SEAT_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#e69f00", "#cc79a7", "#56b4e9")


def draw_balance(reports: Sequence[Balance]) -> "Figure":
    from matplotlib.figure import Figure

    [report] = reports
    words = wording_for(report)
    figure = Figure(figsize=(11, 8), layout="constrained")
    above, below = figure.subfigures(2, height_ratios=[3, 2], squeeze=False)[:, 0]
    _draw_results(above, report, words)
    draw_questions(below, report)
    for axes in figure.axes:
        axes.spines[["top", "right"]].set_visible(False)
    figure.suptitle(one_line(f"{report['game']}: {report['games']:,} games at each strength")[:120], parse_math=False)
    return figure


def _draw_results(space: Any, report: Balance, words: Wording) -> None:
    if words.by_seat:
        by_strength = space.subplots(1, 2)
        _draw_seats(by_strength[0], report, "share", "interval")
        _draw_seats(by_strength[1], report, mean_key(report), f"{mean_key(report)}_interval")
    elif report["openings"]:
        results, openings = space.subplots(1, 2, width_ratios=[4, 3])
        by_strength = [results]
        _draw_openings(openings, report, words)
    else:
        by_strength = [space.subplots()]
    if not words.by_seat:
        draw_results = _draw_scores if "score_range" in report else _draw_shares
        draw_results(by_strength[0], report, words)
    names = [f"{each['strength']}\n{each['distinct_games']:,} distinct games" for each in report["strengths"]]
    for axes in by_strength:
        axes.set_xticks(range(len(names)), names, fontsize="small")


def _draw_seats(axes: Any, report: Balance, key: str, interval: str) -> None:
    strengths = report["strengths"]
    width = 0.8 / len(report["sides"])
    for seat, side in enumerate(report["sides"]):
        figures = [each["seats"][seat] for each in strengths]
        across = [number - 0.4 + width * (seat + 0.5) for number in range(len(figures))]
        axes.bar(across, [figure[key] for figure in figures], 0.9 * width, color=_SEAT_COLOURS[seat], label=side)
        lows, highs = zip(*(figure[interval] for figure in figures), strict=True)
        axes.vlines(across, lows, highs, color="black", linewidth=1)
    axes.set_ylabel(f"{key.replace('_', ' ')}, with its 95% interval")
    if key == "share":
        for number, each in enumerate(strengths):
            label = "_" if number else "fair share"
            axes.hlines(each["fair_share"], number - 0.45, number + 0.45, color="black", linestyle="--", label=label)
        axes.yaxis.set_major_formatter("{x:.0%}")
        axes.legend(frameon=False, ncols=4, loc="lower center", bbox_to_anchor=(0.5, 1))


def _draw_shares(axes: Any, report: Balance, words: Wording) -> None:
    for place, (winner, title) in enumerate(words.outcomes.items()):
        figures = [each[winner] for each in report["strengths"]]
        offset = 0.27 * (place - len(words.outcomes) // 2)
        across = [number + offset for number in range(len(figures))]
        axes.bar(across, [figure["share"] for figure in figures], 0.25, color=_COLOURS[winner], label=title)
        lows, highs = zip(*(figure["interval"] for figure in figures), strict=True)
        axes.vlines(across, lows, highs, color="black", linewidth=1)
    axes.set(ylabel="share of games, with its 95% interval", ylim=(0, 1))
    axes.yaxis.set_major_formatter("{x:.0%}")
    axes.legend(frameon=False, ncols=3, loc="lower center", bbox_to_anchor=(0.5, 1))


def _draw_scores(axes: Any, report: Balance, words: Wording) -> None:
    strengths = report["strengths"]
    axes.plot([each["mean_score"] for each in strengths], "o", color=_COLOURS["first"])
    lows, highs = zip(*(each["mean_score_interval"] for each in strengths), strict=True)
    axes.vlines(range(len(strengths)), lows, highs, color="black", linewidth=1)
    if "game_value" in report:
        axes.axhline(report["game_value"], color="gray", linestyle="--", label="perfect play")
        axes.legend(frameon=False, loc="lower center", bbox_to_anchor=(0.5, 1))
    axes.set(ylabel=f"{words.first_long}mean score, with its 95% interval", xlim=(-0.5, len(strengths) - 0.5))


def _draw_openings(axes: Any, report: Balance, words: Wording) -> None:
    rows = sorted(commonest_first(report)[:MOST_OPENINGS], key=lambda row: row["value"])
    values = [row["value"] for row in rows]
    axes.plot(values, range(len(rows)), "o", color=_COLOURS["first"], label="the search's", clip_on=False)
    if rows and "game_value" in rows[0]:
        exact = [row["game_value"] for row in rows]
        axes.plot(exact, range(len(rows)), "|", color="black", markersize=12, label="exact", clip_on=False)
    names = [row["name"] + ("" if row["position"] == "-" else f" after {row['position']}") for row in rows]
    axes.set_yticks(range(len(rows)), [one_line(name) for name in names], parse_math=False)
    low, high = report.get("score_range", (-1, 1))
    margin = (high - low) / 20
    axes.set(xlabel=f"value{words.for_whom}", ylabel="first move", xlim=(low - margin, high + margin))
    axes.grid(alpha=0.3)
    axes.legend(frameon=False, ncols=2, loc="lower center", bbox_to_anchor=(0.5, 1))
