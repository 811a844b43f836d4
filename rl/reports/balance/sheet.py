"""A balance report as rows of a sheet, one for each strength."""

from collections.abc import Iterator, Sequence
from typing import Any

from rl.reports.balance.wording import Balance


def balance_rows(report: Balance) -> Iterator[dict[str, Any]]:
    for each in report["strengths"]:
        row = {"strength": each["strength"], "games": report["games"]}
        for winner in ("first", "draw", "second"):
            row |= _with_interval(winner, each[winner]["share"], each[winner]["interval"])
        if "mean_score" in each:
            row |= _with_interval("mean_score", each["mean_score"], each["mean_score_interval"])
        row |= {key: each[key] for key in ("distinct_games", "mean_length", "shortest", "longest")}
        for number, seat in enumerate(each["seats"], start=1):
            row |= _with_interval(f"seat_{number}_share", seat["share"], seat["interval"])
            row |= {f"seat_{number}_{key}": seat[key] for key in ("mean_score", "mean_result") if key in seat}
        answers = _answers(report)
        yield row | (answers if each["strength"] == report["strength"] else dict.fromkeys(answers))


def _answers(report: Balance) -> dict[str, Any]:
    """Those that only the strongest players give."""
    leader = report["early_leader"]
    avoided = report["skill"]["losses_avoided"]
    return {
        "early_leader_loses": leader and leader["loses"]["share"],
        "losses_avoided": avoided and avoided["share"],
        "never_chosen": len(report["never_chosen"]),
        "always_chosen": len(report["always_chosen"]),
    }


def _with_interval(name: str, figure: float, interval: Sequence[float]) -> dict[str, float]:
    low, high = interval
    return {name: figure, f"{name}_low": low, f"{name}_high": high}
