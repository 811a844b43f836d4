"""An evaluation report, as text for a person."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any

Report = dict[str, Any]

_PLAYERS = ("network", "search", "control")


def describe(report: Report) -> str:
    lines = [f"{report['game']}, iteration {report['iteration']}: {report['checkpoint']}"]
    if report["lookahead"]:
        lines.append("This run uses the one-move look-ahead, with and without search.")
    if "network" in report:
        lines += ["", *_match(report), "", *_verdicts(report)]
    if "positions" in report:
        lines += ["", *_positions(report)]
    return "\n".join(lines).rstrip()


def checkpoint_row(report: Report, header: bool) -> str:
    """One line of `--all-checkpoints`, after the column names if `header`."""
    columns = {"iteration": str(report["iteration"])}
    for name in _PLAYERS[:2]:
        if name in report:
            columns[f"{name} win/draw/loss"] = _tally(report[name])
            if "unbeatable" in report[name]:
                columns[f"{name} optimal"], columns[f"{name} unbeatable"] = _proof(report[name])
        if "positions" in report:
            columns[f"{name} mistakes"] = _percent(report["positions"]["mean"][name]["mistake_rate"])
    lines = ["  ".join(value.rjust(len(name)) for name, value in columns.items())]
    if header:
        lines.insert(0, "  ".join(columns))
    if header and "control" in report:
        control = f"{_label(report, 'control').capitalize()}: {_tally(report['control'])}."
        lines.insert(0, f"{report['games']:,} games against {report['opponent_description']}. {control}\n")
    return "\n".join(lines)


def _match(report: Report) -> list[str]:
    first, second = report["sides"]
    rows = [["", "total", f"as {first}", f"as {second}", "distinct games"]]
    if "unbeatable" in report["network"]:
        rows[0] += [f"optimal in {report['unfinished_positions']:,}", "unbeatable"]
    for name in _PLAYERS:
        result = report[name]
        tallies = map(_tally, (result, result["first"], result["second"]))
        proof = _proof(result) if "unbeatable" in result else ()
        rows.append([_label(report, name), *tallies, str(result["distinct_games"]), *proof])
    return [f"Wins/draws/losses in {report['games']:,} games against {report['opponent_description']}", *_table(rows)]


def _verdicts(report: Report) -> list[str]:
    lines = []
    for name in _PLAYERS[: 2 if report["sims"] else 1]:
        result, who = report[name], "The network alone" if name == "network" else "With search it"
        if defeat := result.get("beaten_by"):
            side = report["sides"][defeat["side"] == "second"]
            ending = "loses" if defeat["result"] < 0 else "only draws"
            lines.append(f"{who} can be beaten: as {side} it {ending} the game {defeat['moves']}.")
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


def _positions(report: Report) -> list[str]:
    files = report["positions"]["files"]
    names = [Path(file["file"]).name for file in files]
    names = names if len(set(names)) == len(names) else [file["file"] for file in files]
    rows = [["", "positions", "mistakes alone", "with search", "right sign alone", "with search"]]
    for name, file in zip([*names, "mean"], [*files, report["positions"]["mean"]], strict=True):
        shares = [_percent(file[player][m]) for m in ("mistake_rate", "right_sign") for player in _PLAYERS[:2]]
        rows.append([name, f"{file['count']:,}" if "count" in file else "", *shares])
    return [f"The network alone, and with {report['sims']:,} simulations", *_table(rows)]


def _label(report: Report, name: str) -> str:
    return {
        "network": "network alone",
        "search": f"network, {report['sims']:,} simulations",
        "control": f"untrained, {report['sims']:,} simulations",
    }[name]


def _tally(result: Report) -> str:
    return f"{result['wins']}/{result['draws']}/{result['losses']}"


def _proof(result: Report) -> tuple[str, str]:
    """The share is rounded down, so that only a perfect player shows 100%."""
    return f"{math.floor(result['optimal_share'] * 10_000) / 100:.2f}%", "yes" if result["unbeatable"] else "no"


def _percent(share: float | None) -> str:
    return "-" if share is None else f"{share:.2%}"


def _table(rows: Sequence[Sequence[str]]) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return [
        "  ".join(
            [row[0].ljust(widths[0]), *(cell.rjust(width) for cell, width in zip(row[1:], widths[1:], strict=True))]
        )
        for row in rows
    ]
