"""An evaluation report, as text for a person. Its sections are chosen once, by what the report holds."""

from envs.text import one_line
from rl.reports.evaluation.exploitability_section import Exploitability
from rl.reports.evaluation.exploiter_section import ExploiterSection
from rl.reports.evaluation.match_sections import Games, ProvenTallies, Ratings, Tallies
from rl.reports.evaluation.positions_section import FunctionPositions, Positions
from rl.reports.evaluation.proof_sections import Perfection, Proofs
from rl.reports.evaluation.score_sections import BestPlay, BestSolitaire, Scores, SolitaireScores, Unsolved
from rl.reports.evaluation.seat_sections import SeatMeans, Shares, WhyNotExact
from rl.reports.evaluation.section import Evaluation, Section
from rl.reports.origin import origin_notes


class _Layout:
    def __init__(self, report: Evaluation) -> None:
        self.games: Games | None = None
        self.findings: list[Section] = []
        """What follows from the games, and what is exact."""
        if report.get("opponent") == "exploiter":
            self.findings = [ExploiterSection(report), Exploitability(report)]
        elif "opponent" in report:
            games, findings = _match_sections(report)
            self.games = games(report)
            self.findings = [section(report) for section in findings]
        positions = FunctionPositions if "function" in report else Positions
        self.positions = [positions(report)] if "positions" in report else []


def _match_sections(report: Evaluation) -> tuple[type[Games], list[type[Section]]]:
    is_solved = "game_value" in report
    if "several" in report and report["opponent"] is None:
        return Games, [SolitaireScores, Exploitability, WhyNotExact]
    if "several" in report:
        has_elo = all("elo" in report[player] for player in Section(report).shown)
        return Shares, [SeatMeans, *([Ratings] if has_elo else []), Exploitability, WhyNotExact]
    if report["opponent"] is None:
        return Games, [SolitaireScores, BestSolitaire if is_solved else Unsolved]
    ratings: list[type[Section]] = [] if report["exact"] else [Ratings]
    if "players" in report:  # there is chance, or a score
        return Tallies, [*ratings, Scores, BestPlay if is_solved else Unsolved]
    if "unfinished_positions" in report:
        return ProvenTallies, [*ratings, Proofs]
    return Tallies, [*ratings, Perfection]


def describe(report: Evaluation) -> str:
    layout = _Layout(report)
    paragraphs = [_heading(report)]
    findings = [section.lines() for section in layout.findings]
    paragraphs += [layout.games.lines(), *findings, layout.games.notes()] if layout.games else findings
    paragraphs += [section.lines() for section in layout.positions]
    return "\n\n".join("\n".join(map(one_line, lines)) for lines in paragraphs if lines)


def _heading(report: Evaluation) -> list[str]:
    if "function" in report:
        return [f"{report['game']}: {report['function']}"]
    heading = [f"{report['game']}, iteration {report['iteration']}: {report['checkpoint']}"]
    if report["lookahead"]:
        heading.append("This run uses the one-move look-ahead, with and without search.")
    return heading + origin_notes(report)


def checkpoint_row(report: Evaluation, header: bool) -> str:
    """One line of `--all-checkpoints`, after the column names if `header`."""
    layout = _Layout(report)
    scores = [section for section in layout.findings if isinstance(section, Scores)]
    others = [section for section in layout.findings if section not in scores]
    sections = [*scores, *filter(None, [layout.games]), *others, *layout.positions]
    columns = {"iteration": str(report["iteration"])}
    for player in sections[0].judged:
        for section in sections:
            columns |= {f"{player} {title}": cell for title, cell in section.columns(player).items()}
    lines = []
    if header and layout.games:
        control = layout.games.columns("control") or scores[0].columns("control")
        who = layout.games.label("control").capitalize()
        lines.append(f"{one_line(layout.games.title())}. {who}: {', '.join(control.values())}.\n")
    if header:
        lines.append("  ".join(columns))
    lines.append("  ".join(cell.rjust(len(title)) for title, cell in columns.items()))
    return "\n".join(lines)
