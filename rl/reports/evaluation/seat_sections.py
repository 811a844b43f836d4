"""The sections of a game in which each seat has its own result or its own view."""

from rl.console.columns import align
from rl.reports.evaluation.match_sections import Games
from rl.reports.evaluation.section import Evaluation, Section, counted


def mean_key(report: Evaluation) -> str:
    return "mean_score" if "score_range" in report else "mean_result"


class Shares(Games):
    """The share of the wins, beside the fair share."""

    endless_play = "a draw"

    def title(self) -> str:
        report = self.report
        title = super().title()
        if report["openings"]:
            title += f", from {counted(report['openings'], 'opening')},"
        if report["chance"]:
            title += f", with the same {'cards' if report['hidden'] else 'dice'} in each seat,"
        others = " in every other seat" if report["players"] > 2 else ""
        return f"{title} against {report['opponent_description']}{others}"

    def lines(self) -> list[str]:
        if all(self.report[player]["cooperative"] for player in self.shown):
            return [
                self.title(),
                "All seats had the same result in every game, so there are no shares of the wins to compare.",
                "To see how a run does with itself in every seat, use --balance.",
            ]
        titles = ["", "share", "95% interval", "fair share", *(f"as {side}" for side in self.report["sides"])]
        rows = [[*titles, "distinct games"], *map(self._row, self.shown)]
        return [f"Share of the wins in {self.title()}", *align(rows)]

    def columns(self, player: str) -> dict[str, str]:
        result = self.report[player]
        return {"share of wins": f"{result['share']:.1%}", "fair share": f"{result['fair_share']:.1%}"}

    def _row(self, player: str) -> list[str]:
        result = self.report[player]
        low, high = result["interval"]
        in_seats = [f"{seat['share']:.1%}" if seat else "-" for seat in result["seats"]]
        in_all = [f"{result['share']:.1%}", f"{low:.1%} to {high:.1%}", f"{result['fair_share']:.1%}"]
        return [self.label(player), *in_all, *in_seats, f"{result['distinct_games']:,}"]


class SeatMeans(Section):
    """The mean score or, in a game with none, the mean result from -1 to 1."""

    def lines(self) -> list[str]:
        titles = ["", self._title(), "95% interval", *(f"as {side}" for side in self.report["sides"])]
        return align([titles, *map(self._row, self.shown)])

    def columns(self, player: str) -> dict[str, str]:
        return {self._title(): f"{self.report[player][mean_key(self.report)]:z.3f}"}

    def _title(self) -> str:
        return mean_key(self.report).replace("_", " ")

    def _row(self, player: str) -> list[str]:
        result = self.report[player]
        key = mean_key(self.report)
        low, high = result[f"{key}_interval"]
        in_seats = [f"{seat[key]:z.3f}" if seat else "-" for seat in result["seats"]]
        return [self.label(player), f"{result[key]:z.3f}", f"{low:z.3f} to {high:z.3f}", *in_seats]


class WhyNotExact(Section):
    """Why a player has no exploitability."""

    def lines(self) -> list[str]:
        report = self.report
        if "decisions" not in report and report["hidden"]:
            return ["Nothing is exact: the game is too large to list, or its views forget. Try --vs exploiter."]
        if "decisions" not in report:
            return ["Nothing is exact: the game is too large to list."]
        if "no_proof" in report:
            return [f"The function gets no exact figure: {report['no_proof']}."]
        if any("exploitability" not in report[player] for player in self.judged):
            return ["A player gets no exact figure if its moves vary, or if searching every position takes too long."]
        return []
