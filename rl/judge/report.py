"""An evaluation report, as text for a person."""

import math
from pathlib import Path
from typing import Any

from envs.text import one_line
from rl.console.columns import align

Evaluation = dict[str, Any]

MOST_MISTAKES = 5


def describe(report: Evaluation) -> str:
    lines = [f"{report['game']}, iteration {report['iteration']}: {report['checkpoint']}"]
    if report["lookahead"]:
        lines.append("This run uses the one-move look-ahead, with and without search.")
    if "network" in report:
        lines += ["", *_match(report), *([] if report["exact"] else ["", *_ratings(report)]), "", *_verdicts(report)]
    if "positions" in report:
        lines += ["", *_positions(report)]
    return "\n".join(map(one_line, lines)).rstrip()


def checkpoint_row(report: Evaluation, header: bool) -> str:
    """One line of `--all-checkpoints`, after the column names if `header`."""
    columns = {"iteration": str(report["iteration"])}
    for name in _judged(report):
        if name in report:
            columns[f"{name} win/draw/loss"] = _tally(report[name])
            if not report["exact"]:
                columns[f"{name} Elo (95% interval)"] = "{} ({})".format(*_elo(report[name]))
            if "unfinished_positions" in report:
                columns[f"{name} optimal"], columns[f"{name} unbeatable"] = _proof(report[name])
        if "positions" in report:
            columns[f"{name} mistakes"] = _percent(report["positions"]["mean"][name]["mistake_rate"])
    lines = ["  ".join(value.rjust(len(name)) for name, value in columns.items())]
    if header:
        lines.insert(0, "  ".join(columns))
    if header and "control" in report:
        control = f"{_label(report, 'control').capitalize()}: {_tally(report['control'])}."
        lines.insert(0, f"{one_line(_games(report))}. {control}\n")
    return "\n".join(lines)


def _match(report: Evaluation) -> list[str]:
    first, second = report["sides"]
    rows = [["", "total", f"as {first}", f"as {second}", "distinct games"]]
    if "unfinished_positions" in report:
        rows[0] += [f"optimal in {report['unfinished_positions']:,}", "unbeatable"]
    for name in (*_judged(report), "control"):
        result = report[name]
        tallies = map(_tally, (result, result["first"], result["second"]))
        proof = _proof(result) if "unfinished_positions" in report else ()
        rows.append([_label(report, name), *tallies, str(result["distinct_games"]), *proof])
    return [f"Wins/draws/losses in {_games(report)}", *align(rows)]


def _games(report: Evaluation) -> str:
    openings = f", from {_count(report['openings'], 'opening')}," if report["openings"] else ""
    return f"{_count(report['games'], 'game')}{openings} against {report['opponent_description']}"


def _ratings(report: Evaluation) -> list[str]:
    rows = [["", "score", "Elo", "95% interval", ""]]
    for name in (*_judged(report), "control"):
        low, high = report[name]["elo_interval"]
        verdict = "stronger" if (low or 0) > 0 else "weaker" if (high or 0) < 0 else "no clear difference"
        rows.append([_label(report, name), f"{report[name]['score']:.1%}", *_elo(report[name]), verdict])
    return align(rows, left=(0, 4))


def _elo(result: Evaluation) -> tuple[str, str]:
    """The difference and its interval. After a sweep, only one end of it is known."""
    elo, low, high = (None if x is None else f"{round(x):+}" for x in (result["elo"], *result["elo_interval"]))
    interval = f"{low} to {high}" if low and high else f"above {low}" if low else f"below {high}"
    return elo or "sweep", interval


def _verdicts(report: Evaluation) -> list[str]:
    lines = []
    for name in _judged(report):
        result, who = report[name], "The network alone" if name == "network" else "With search it"
        if defeat := result.get("beaten_by"):
            side = report["sides"][defeat["side"] == "second"]
            ending = "loses" if defeat["result"] < 0 else "only draws"
            names = f" ({defeat['names']})" if "names" in defeat else ""
            lines.append(f"{who} can be beaten: as {side} it {ending} the game {defeat['moves']}{names}.")
        elif result.get("unbeatable"):
            claim = "cannot lose" if report["game_value"] == 0 else "always gets the game's value"
            perfect = ", and is optimal in every position" if result["optimal_share"] == 1 else ""
            lines.append(f"{who} {claim}, on either side, whatever the replies{perfect}.")
    if report["exact"] and report["game_value"] == 0:
        lines.append("The game is a draw and minimax cannot be beaten, so all draws is perfect.")
    elif report["exact"]:
        winner, loser = report["sides"][:: report["game_value"]]
        lines.append(f"Against minimax, perfect is all wins as {winner}. As {loser} every game is lost by force.")
    return lines


def _positions(report: Evaluation) -> list[str]:
    files = report["positions"]["files"]
    names = [Path(file["file"]).name for file in files]
    names = names if len(set(names)) == len(names) else [file["file"] for file in files]
    searched = ["with search"] if report["sims"] else []
    rows = [["", "positions", "mistakes alone", *searched, "right sign alone", *searched]]
    for name, file in zip([*names, "mean"], [*files, report["positions"]["mean"]], strict=True):
        shares = [_percent(file[player][m]) for m in ("mistake_rate", "right_sign") for player in _judged(report)]
        rows.append([name, f"{file['count']:,}" if "count" in file else "", *shares])
    title = "The network alone" + (f", and with {_count(report['sims'], 'simulation')}" if searched else "")
    return [title, *align(rows), *_first_mistakes(report, names)]


def _first_mistakes(report: Evaluation, names: list[str]) -> list[str]:
    """Those of the stronger of the players. `names` are the files'."""
    files, player = report["positions"]["files"], _judged(report)[-1]
    found = [(name, mistake) for name, file in zip(names, files, strict=True) for mistake in file["mistaken"][player]]
    lines = [
        f"  {name}, line {mistake['line']}: it plays {mistake['name']} in {mistake['position']}"
        for name, mistake in found[:MOST_MISTAKES]
    ]
    if len(found) > MOST_MISTAKES:
        lines.append(f"  and {len(found) - MOST_MISTAKES:,} more, which --json lists")
    return ["", "Mistakes with search" if report["sims"] else "Mistakes", *lines] if found else []


def _judged(report: Evaluation) -> tuple[str, ...]:
    return ("network", "search") if report["sims"] else ("network",)


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def _label(report: Evaluation, name: str) -> str:
    who = "untrained" if name == "control" else "network"
    return f"{who}, {_count(report['sims'], 'simulation')}" if report["sims"] and name != "network" else f"{who} alone"


def _tally(result: Evaluation) -> str:
    return f"{result['wins']}/{result['draws']}/{result['losses']}"


def _proof(result: Evaluation) -> tuple[str, str]:
    """The share is rounded down, so that only a perfect player shows 100%. Dashes mean that there is no proof."""
    if "unbeatable" not in result:
        return "-", "-"
    return f"{math.floor(result['optimal_share'] * 10_000) / 100:.2f}%", "yes" if result["unbeatable"] else "no"


def _percent(share: float | None) -> str:
    return "-" if share is None else f"{share:.2%}"
