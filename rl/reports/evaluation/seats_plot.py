"""The picture of a report on a game in which each seat has its own result or its own view."""

from collections.abc import Sequence
from typing import Any

from envs.text import one_line
from rl.reports.evaluation.checkpoint_axis import label_checkpoints
from rl.reports.evaluation.seat_sections import mean_key
from rl.reports.evaluation.section import Evaluation, Section

_COLOURS = {"network": "#0072b2", "player": "#0072b2", "search": "#009e73", "control": "#8a8f94"}


def draw_seats(space: Any, reports: Sequence[Evaluation]) -> None:
    """One report is shown by seat, and several by checkpoint."""
    last = reports[-1]
    section = Section(last)
    mean = mean_key(last)
    is_exact = any("exploitability" in last[player] for player in section.shown)
    panels = space.subplots(1, 3 if is_exact else 2)
    draw = _by_checkpoint if len(reports) > 1 else _by_seat
    draw(panels[0], reports, "share", "interval")
    panels[0].axhline(last[section.judged[0]]["fair_share"], color="black", linestyle="--", label="fair share")
    panels[0].set(ylabel="share of the wins, with its 95% interval", ylim=(0, 1))
    panels[0].yaxis.set_major_formatter("{x:.0%}")
    draw(panels[1], reports, mean, f"{mean}_interval")
    panels[1].set(ylabel=mean.replace("_", " "))
    if is_exact:
        draw(panels[2], reports, "exploitability", None)
        panels[2].set(ylabel="exploitability, exact", ylim=(0, None))
    for axes in panels:
        axes.spines[["top", "right"]].set_visible(False)
    space.legend(*panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=4, frameon=False)
    against = f"{last['game']}: {last['games']:,} games against {last['opponent_description']}"
    space.suptitle(one_line(against)[:120], parse_math=False)


def draw_exploiter(space: Any, reports: Sequence[Evaluation]) -> None:
    axes = space.subplots()
    [player] = Section(reports[-1]).judged
    results = {float(place): report[player] for place, report in enumerate(reports)}
    gains = {place: result["exploiter"] for place, result in results.items()}
    _draw_points(axes, gains, "gain", "interval", color=_COLOURS[player], label="the exploiter's, 95% interval")
    if exact := {place: result for place, result in results.items() if "exploitability" in result}:
        _draw_points(axes, exact, "exploitability", None, color="black", label="the best reply's, exact")
    label_checkpoints(axes, reports)
    axes.axhline(0, color="gray", linewidth=1)
    axes.set(ylabel="gain in a game")
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(frameon=False)
    space.suptitle(one_line(f"{reports[-1]['game']}: what a reply gains")[:120], parse_math=False)


def _by_seat(axes: Any, reports: Sequence[Evaluation], key: str, interval: str | None) -> None:
    [report] = reports
    section = Section(report)
    for number, player in enumerate(section.shown):
        result = report[player]
        seats = result["seats"] if interval else [{key: gain} for gain in result.get("seat_gains", ())]
        offset = 0.15 * (number - (len(section.shown) - 1) / 2)
        points = {place + offset: each for place, each in enumerate([result, *seats]) if each and key in each}
        _draw_points(axes, points, key, interval, color=_COLOURS[player], label=section.label(player), linestyle="")
    names = ["all", *report["sides"]]
    axes.set_xticks(range(len(names)), names, fontsize="small")
    axes.set(xlabel="seat", xlim=(-0.5, len(names) - 0.5))


def _by_checkpoint(axes: Any, reports: Sequence[Evaluation], key: str, interval: str | None) -> None:
    section = Section(reports[-1])
    for player in section.judged:
        points = {float(place): report[player] for place, report in enumerate(reports) if key in report[player]}
        _draw_points(axes, points, key, interval, color=_COLOURS[player], label=section.label(player))
    label_checkpoints(axes, reports)


def _draw_points(axes: Any, points: dict[float, Evaluation], key: str, interval: str | None, **style: str) -> None:
    axes.plot(list(points), [each[key] for each in points.values()], marker="o", clip_on=False, **style)
    if interval:
        for across, each in points.items():
            axes.vlines(across, *each[interval], color=style["color"], linewidth=1)
