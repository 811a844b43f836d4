"""The lower row of a balance report's picture: skill, the early leader, and moves."""

from collections.abc import Sequence
from typing import Any

from envs.text import one_line
from rl.reports.balance.questions import MOST_MOVES
from rl.reports.balance.wording import Balance

_STRONG = "#0072b2"
_USUAL = "#c8ccd0"


def draw_questions(space: Any, report: Balance) -> None:
    """A question that the game does not raise gets no panel."""
    panels = [_draw_moves]
    if report["early_leader"]:
        panels.insert(0, _draw_early_leader)
    if report["skill"]["against"] and not report["cooperative"]:
        panels.insert(0, _draw_skill)
    for draw, axes in zip(panels, space.subplots(1, len(panels), squeeze=False)[0], strict=True):
        draw(axes, report)


def _draw_skill(axes: Any, report: Balance) -> None:
    rows = report["skill"]["against"]
    _pairs(axes, rows, [row["fair_share"] for row in rows], ("strong play", "fair share"))
    axes.set_xticks(range(len(rows)), [f"against\n{row['opponents']}" for row in rows], fontsize="small")
    axes.set(title="Skill", ylabel="share of the wins")


def _draw_early_leader(axes: Any, report: Balance) -> None:
    leader = report["early_leader"]
    _pairs(axes, [leader["loses"]], [leader["any_seat_loses"]], ("the early leader", "any seat"))
    axes.set(title="Comebacks", ylabel="games lost", xticks=[], xlim=(-1, 1))


def _pairs(axes: Any, figures: Sequence[Balance], usual: Sequence[float], labels: tuple[str, str]) -> None:
    """Each figure with its interval, beside what it is to be compared with."""
    across = [place - 0.2 for place in range(len(figures))]
    axes.bar(across, [figure["share"] for figure in figures], 0.36, color=_STRONG, label=labels[0])
    axes.vlines(across, *zip(*(figure["interval"] for figure in figures), strict=True), color="black", linewidth=1)
    axes.bar([place + 0.4 for place in across], usual, 0.36, color=_USUAL, label=labels[1])
    axes.set(ylim=(0, 1.2), yticks=[0, 0.25, 0.5, 0.75, 1])
    axes.yaxis.set_major_formatter("{x:.0%}")
    axes.legend(frameon=False, ncols=2, fontsize="small", loc="upper center")


def _draw_moves(axes: Any, report: Balance) -> None:
    axes.set(title="Moves", xticks=[], yticks=[])
    axes.spines[["left", "bottom"]].set_visible(False)
    for left, title, key in ((0.05, "Almost never", "never_chosen"), (0.55, "Almost always", "always_chosen")):
        names = [one_line(move["name"])[:20] for move in report[key][:MOST_MOVES]]
        if len(report[key]) > MOST_MOVES:
            names.append(f"and {len(report[key]) - MOST_MOVES:,} more")
        axes.text(left, 0.95, title, weight="bold", va="top")
        axes.text(left, 0.85, "\n".join(names) or "none", va="top", parse_math=False)
