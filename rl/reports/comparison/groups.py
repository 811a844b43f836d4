"""Grouping runs by their settings, and saying which groups really differ."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import fmean
from typing import Any

from rl.reports.comparison.intervals import RISK, difference_p, half_width
from rl.reports.comparison.runs import Row, RunHistory

MOST_IN_A_LABEL = 3
"""Groups that differ in more settings than this are named after their runs."""

_LOWER_IS_BETTER = re.compile(
    r"^loss/|exploitability|error|mistake_rate|given_away|loss_rate|cost_ratio|expansions|seconds$"
)
_HIGHER_IS_BETTER = re.compile(
    r"optimal_share|win_rate|win_share$|solve_rate|_(score|result)$|/elo$|per_second$|^minimax/draw_rate"
)
_SHARE = re.compile(
    r"(win|draw|loss|mistake|solve)_rate|(optimal|win|fair)_share|given_away|right_sign|^selfplay/(\w+_wins|draws)$"
)
_OWN_SCALE = re.compile(r"/elo$|_score$")
_SEED_AT_THE_END = re.compile(r"(^|[-_.])(seed[-_=]?|s)?[0-9]+(-[0-9]+)?$", re.IGNORECASE)


@dataclass(frozen=True)
class Member:
    run: RunHistory
    rows: list[Row]
    """Its lines that record the metric."""
    value: float | None
    """The metric in the last of them."""
    left_out: str = ""
    """Why its value is not in the group's, if it is not."""


@dataclass(frozen=True)
class Group:
    label: str
    settings: dict[str, Any]
    """Those in which the groups differ. None where this group has no such setting."""
    members: list[Member]
    verdict: str = ""

    @property
    def counted(self) -> list[Member]:
        return [member for member in self.members if not member.left_out]

    @property
    def values(self) -> list[float]:
        return [member.value for member in self.counted if member.value is not None]

    @property
    def mean(self) -> float | None:
        return fmean(self.values) if self.values else None

    @property
    def half_width(self) -> float | None:
        return half_width(self.values)

    def interval(self, metric: str) -> tuple[float, float] | None:
        """The 95% interval for the mean, within what the metric can be."""
        if self.mean is None or self.half_width is None:
            return None
        lowest, highest = possible_range(metric)
        return max(self.mean - self.half_width, lowest), min(self.mean + self.half_width, highest)

    @property
    def finished(self) -> bool:
        return all(member.run.finished for member in self.counted)


def compare(runs: Sequence[RunHistory], metric: str) -> list[Group]:
    """The groups, the best first. Those with no finished run, or no value, come last."""
    differing = _differing(runs)
    by_settings: dict[tuple[str, ...], list[RunHistory]] = defaultdict(list)
    for run in runs:
        by_settings[tuple(setting_text(run.settings.get(key)) for key in differing)].append(run)
    sets = list(by_settings.values())
    groups = [
        Group(label, {key: same[0].settings.get(key) for key in differing}, _members(same, metric))
        for label, same in zip(_labels(sets, differing), sets, strict=True)
    ]
    sign = 1 if better_end(metric) == "lower" else -1
    groups.sort(key=lambda group: (not group.values, not group.finished, sign * (group.mean or 0)))
    judged = []
    for league in leagues(groups, metric):
        verdicts = _verdicts(league, has_better=better_end(metric) is not None)
        judged += [replace(group, verdict=verdict) for group, verdict in zip(league, verdicts, strict=True)]
    return judged


def leagues(groups: Sequence[Group], metric: str) -> list[list[Group]]:
    """The sets of groups that can be ranked against each other. Elo or a score means something only in one game."""
    by_game: dict[str, list[Group]] = defaultdict(list)
    for group in groups:
        by_game[setting_text(group.settings.get("game")) if _OWN_SCALE.search(metric) else ""].append(group)
    return [by_game[game] for game in sorted(by_game)]


def possible_range(metric: str) -> tuple[float, float]:
    return (0.0, 1.0) if _SHARE.search(metric) else (-math.inf, math.inf)


def better_end(metric: str) -> str | None:
    """Either "lower" or "higher", or None for a metric such as a game's length, of which neither is true."""
    if _LOWER_IS_BETTER.search(metric):
        return "lower"
    return "higher" if _HIGHER_IS_BETTER.search(metric) else None


def setting_text(value: Any) -> str:
    """As it is typed after `--set`."""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        return repr(value).removesuffix(".0")
    return "" if value is None else str(value)


def _differing(runs: Sequence[RunHistory]) -> list[str]:
    """The settings that tell the runs apart. Each tracked player has its own, which others are not asked for."""
    by_player: dict[str, list[RunHistory]] = defaultdict(list)
    for run in runs:
        by_player[setting_text(run.settings.get("player"))].append(run)

    def differs(key: str) -> bool:
        sets = [runs] if key in ("player", "game") else by_player.values()
        return any(len({setting_text(run.settings.get(key)) for run in same}) > 1 for same in sets)

    keys = dict.fromkeys(key for run in runs for key in run.settings)
    return list(filter(differs, keys))


def _members(runs: list[RunHistory], metric: str) -> list[Member]:
    """A value from half-way is not a final one, and a seed that was run twice is not two samples."""
    curves = [(run, run.rows(metric)) for run in sorted(runs, key=lambda run: (run.seed, -run.progress))]
    any_finished = any(run.finished and rows for run, rows in curves)
    seeds = set()
    members = []
    for run, rows in curves:
        left_out = ""
        if not rows:
            left_out = "no such metric"
        elif any_finished and not run.finished:
            left_out = "unfinished"
        elif run.seed in seeds:
            left_out = "repeats a seed"
        else:
            seeds.add(run.seed)
        members.append(Member(run, rows, rows[-1][metric] if rows else None, left_out))
    return members


def _labels(sets: list[list[RunHistory]], differing: list[str]) -> list[str]:
    if 0 < len(differing) <= MOST_IN_A_LABEL:
        return [_label(same[0].settings, differing) for same in sets]
    names = [_name(same) for same in sets]
    times = Counter(names)
    return [name if times[name] == 1 else f"{name} ({number})" for number, name in enumerate(names, start=1)]


def _label(settings: dict[str, Any], differing: list[str]) -> str:
    if "player" in differing:
        differing = [key for key in differing if key in settings]
    return " ".join(f"{key}={setting_text(settings.get(key)) or '(none)'}" for key in differing)


def _name(runs: list[RunHistory]) -> str:
    """What the runs are called, less their seeds. For `sweep/fast/seed3` that is `fast`."""
    folders = [run.folder.resolve() for run in runs]
    stems = (_SEED_AT_THE_END.sub("", folder.name) or folder.parent.name for folder in folders)
    return Counter(stems).most_common(1)[0][0]


def _verdicts(groups: list[Group], has_better: bool) -> list[str]:
    """Each group against the first. Any pair could have come out furthest apart, so the risk is split among all.

    Groups whose mean is the same as the first one's get the same verdict.
    """
    if len(groups) == 1:
        return ["" if groups[0].finished else "unfinished"]
    top = "best" if has_better else "highest"
    beaten = "worse" if has_better else "lower"
    testable = [group for group in groups if group.finished and len(group.values) > 1]
    leaders = [group for group in testable if math.isclose(group.mean or 0, testable[0].mean or 0, rel_tol=1e-12)]

    def is_behind(group: Group) -> bool:
        pairs = math.comb(len(testable), 2)
        return all(difference_p(group.values, leader.values) < RISK / pairs for leader in leaders)

    def verdict(group: Group) -> str:
        if not (group.values and group.finished):
            return "unfinished" if group.values else ""
        if group not in testable:
            return "needs more seeds"
        if group not in leaders:
            return beaten if is_behind(group) else "no clear difference"
        if len(testable) == 1:
            return ""
        clear = testable[0] is groups[0] and all(other in leaders or is_behind(other) for other in testable)
        if not clear:
            return f"not clearly {top}"
        return top if len(leaders) == 1 else f"equal {top}"

    return list(map(verdict, groups))
