"""A section of a report, and the words that all of them share."""

from typing import Any

Evaluation = dict[str, Any]


class Section:
    """The players in a report are called `network`, `search` and `control`, or in that on a function `player`."""

    def __init__(self, report: Evaluation) -> None:
        self.report = report
        self.effort = _effort(report)
        """What `search` has beyond the network, if anything."""
        self.searches = not report.get("hidden")
        self.judged: tuple[str, ...] = ("network", "search") if self.effort and self.searches else ("network",)
        self.shown = (*self.judged, "control") if "control" in report else self.judged
        if "function" in report:
            self.judged = self.shown = ("player",)

    def lines(self) -> list[str]:
        """Its paragraph of the text, if it has anything to say."""
        return []

    def columns(self, player: str) -> dict[str, str]:
        """What it adds to a checkpoint's line of `--all-checkpoints`, by title."""
        return {}

    def label(self, player: str) -> str:
        if player == "player":
            return "function"
        who = "untrained" if player == "control" else "network"
        if not self.searches:
            return f"{who}, {self.effort}" if self.effort else who
        return f"{who}, {self.effort}" if self.effort and player != "network" else f"{who} alone"


SUBJECTS = {"network": "The network alone", "search": "With search it", "player": "The function"}
"""How a sentence on each player begins."""


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def _effort(report: Evaluation) -> str:
    asked = []
    if "level" in report:
        asked.append(f"level {report['level']}")
    if "seconds" in report:
        asked.append(f"{report['seconds']:g} s a move")
    if not asked and report.get("sims"):
        asked.append(counted(report["sims"], "simulation"))
    return ", ".join(asked)
