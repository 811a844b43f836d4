"""A comparison of variants as a picture, with a panel for each trait. It needs the `plot` extra."""

import math
from collections.abc import Sequence
from string import ascii_uppercase
from typing import TYPE_CHECKING, Any

from envs.text import one_line
from rl.reports.variants.text import Report, setting

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_ACROSS = 4
_USUAL = "#0072b2"
_DIFFERS = "#d55e00"


def draw_variants(reports: Sequence[Report]) -> "Figure":
    from matplotlib.figure import Figure

    [report] = reports
    traits = report["traits"]
    down = math.ceil(len(traits) / _ACROSS)
    names = [f"{ascii_uppercase[number]}: {each['game']}" for number, each in enumerate(report["variants"])]
    figure = Figure(figsize=(11, 2.6 * down + 0.8 + 0.2 * len(names)), layout="constrained")
    for number, trait in enumerate(traits, start=1):
        _draw_trait(figure.add_subplot(down, _ACROSS, number), trait)
    figure.suptitle("\n".join(one_line(name)[:120] for name in names), parse_math=False, fontsize="medium")
    luck = "the games" if report["seeds"] == 1 else "the games and of training"
    key = f"Orange (*) differs from A beyond chance. Lines are 95% intervals, for the luck of {luck}."
    figure.supxlabel(f"{setting(report)}.\n{key} Dashes are the fair share.", fontsize="small")
    return figure


def _draw_trait(axes: Any, trait: Report) -> None:
    labels = []
    for place, figure in enumerate(trait["variants"]):
        differs = figure is not None and figure.get("differs")
        labels.append(ascii_uppercase[place] + ("*" if differs else ""))
        if figure is None:
            continue
        colour = _DIFFERS if differs else _USUAL
        axes.plot(place, figure["mean"], "o", color=colour, clip_on=False)
        if figure["interval"]:
            axes.vlines(place, *figure["interval"], color=colour)
        if "fair_share" in figure:
            axes.hlines(figure["fair_share"], place - 0.4, place + 0.4, color="gray", linestyle="--", linewidth=1)
    axes.set_xticks(range(len(labels)), labels)
    axes.set_xlim(-0.6, len(labels) - 0.4)
    axes.set_title(trait["title"], fontsize="medium")
    axes.spines[["top", "right"]].set_visible(False)
    if trait["is_share"]:
        axes.set_ylim(0, 1)
        axes.yaxis.set_major_formatter("{x:.0%}")
