"""One run's checkpoints side by side, as a picture. It needs the `plot` extra."""

import math
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from envs.text import one_line
from rl.reports.evaluation.checkpoint_axis import label_checkpoints
from rl.reports.evaluation.seats_plot import draw_exploiter, draw_seats
from rl.reports.evaluation.section import Evaluation, counted

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_COLOURS = {"wins": "#0072b2", "draws": "#c8ccd0", "losses": "#d55e00"}


def draw(reports: Sequence[Evaluation]) -> "Figure":
    from matplotlib.figure import Figure

    parts = _parts_for(reports[-1])
    figure = Figure(figsize=(10, 4 * len(parts)), layout="constrained")
    for part, space in zip(parts, figure.subfigures(len(parts), squeeze=False)[:, 0], strict=True):
        part(space, reports)
    return figure


def _parts_for(report: Evaluation) -> Sequence[Callable[[Any, Sequence[Evaluation]], None]]:
    """Each draws a row of panels."""
    if report.get("opponent") == "exploiter":
        return [draw_exploiter]
    if "several" in report and report["opponent"] is not None:
        return [draw_seats]
    parts = []
    if report.get("opponent") is not None:
        parts.append(_draw_function if "function" in report else _draw_match)
    first = report.get("network") or report.get("player", {})
    if "score_range" in report or "exact_score" in first or report.get("players") == 1:
        parts.append(_draw_scores)
    if "positions" in report:
        parts.append(_draw_mistakes)
    return parts


def _draw_match(space: Any, reports: Sequence[Evaluation]) -> None:
    last = reports[-1]
    players = _players(last)
    widths = [min(len(reports), 6) for _ in players]
    panels = space.subplots(1, len(players) + 1, sharey=True, width_ratios=[*widths, 1])
    for axes, (player, title) in zip(panels[:-1], players.items(), strict=True):
        _stack(axes, [report[player] for report in reports], [last["games"]] * len(reports))
        label_checkpoints(axes, reports)
        axes.set_title(title)
    _stack(panels[-1], [last["control"]], [last["games"]])
    panels[-1].set(title="Control", xticks=[], xlabel=f"untrained,\n{_searching(last) or 'alone'}")
    _label_match(space, panels[0], last)


def _draw_function(space: Any, reports: Sequence[Evaluation]) -> None:
    """It has no checkpoints and no control, so the bars are for its two sides."""
    [report] = reports
    axes = space.subplots()
    result = report["player"]
    first_games = math.ceil(report["games"] / 2)
    games = [report["games"], first_games, max(report["games"] - first_games, 1)]
    _stack(axes, [result, result["first"], result["second"]], games)
    axes.set_xticks(range(3), ["total", *(f"as {side}" for side in report["sides"])], parse_math=False)
    _label_match(space, axes, report)


def _label_match(space: Any, axes: Any, last: Evaluation) -> None:
    axes.set(ylabel="share of games", ylim=(0, 1))
    axes.yaxis.set_major_formatter("{x:.0%}")
    space.legend(*axes.get_legend_handles_labels(), loc="outside right center", frameon=False, reverse=True)
    against = f"{last['game']}: {last['games']:,} games against {last['opponent_description']}"
    space.suptitle(one_line(against)[:120], parse_math=False)


def _stack(axes: Any, results: Sequence[Evaluation], games: Sequence[int]) -> None:
    below = [0.0] * len(results)
    for name, colour in _COLOURS.items():
        shares = [result[name] / played for result, played in zip(results, games, strict=True)]
        axes.bar(range(len(results)), shares, 0.9, below, color=colour, label=name)
        below = [lower + share for lower, share in zip(below, shares, strict=True)]
    axes.spines[["top", "right"]].set_visible(False)


def _draw_scores(space: Any, reports: Sequence[Evaluation]) -> None:
    axes = space.subplots()
    last = reports[-1]
    for player, title in _players(last).items():
        key = next(key for key in ("exact_score", "mean_score", "solve_rate", "score") if key in last[player])
        values = [_expected(report[player], key) for report in reports]
        axes.plot(values, marker="o", label=f"{title}, {'exact' if key == 'exact_score' else 'in the games played'}")
    if "game_value" in last:
        axes.axhline(last["game_value"] if last["players"] == 1 else 0, color="gray", linestyle="--", label="perfect")
    label_checkpoints(axes, reports)
    axes.set(ylabel="mean score" if "score_range" in last else "mean result, from -1 to 1")
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(frameon=False)


def _expected(result: Evaluation, key: str) -> float:
    """A share of the games as a result from -1 to 1, so that it can stand beside an exact one."""
    return result[key] if key.endswith("_score") else 2 * result[key] - 1


def _draw_mistakes(space: Any, reports: Sequence[Evaluation]) -> None:
    axes = space.subplots()
    for player, title in _players(reports[-1]).items():
        axes.plot([report["positions"]["mean"][player]["mistake_rate"] for report in reports], marker="o", label=title)
    label_checkpoints(axes, reports)
    axes.set(ylabel="mistakes on the positions", ylim=(0, None))
    axes.yaxis.set_major_formatter("{x:.1%}")
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(frameon=False)


def _players(report: Evaluation) -> dict[str, str]:
    if "function" in report:
        return {"player": "The function"}
    titles = {"network": "Network alone"}
    if (searching := _searching(report)) and not report.get("hidden"):
        titles["search"] = f"With {searching}"
    return titles


def _searching(report: Evaluation) -> str:
    """Empty if it does not search."""
    if "level" in report:
        return f"level {report['level']}"
    if "seconds" in report:
        return f"{report['seconds']:g} s a move"
    return counted(report["sims"], "simulation") if report["sims"] else ""
