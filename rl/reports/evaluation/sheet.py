"""An evaluation report as rows of a sheet, one for each player."""

from collections.abc import Iterator
from typing import Any

from rl.reports.evaluation.section import Evaluation

_RATES = {"wins": "win_rate", "draws": "draw_rate", "losses": "loss_rate"}


def evaluation_rows(report: Evaluation) -> Iterator[dict[str, Any]]:
    if "function" in report:
        yield {"player": report["function"]} | _cells(report, "player")
        return
    players: tuple[str, ...] = ("network", "search", "control") if "control" in report else ("network", "search")
    if report.get("hidden"):
        players = tuple(player for player in players if player != "search")
    for player in players:
        row = {"iteration": report["iteration"], "player": player, "sims": 0 if player == "network" else report["sims"]}
        yield row | _cells(report, player) | {"checkpoint": report["checkpoint"]}


def _cells(report: Evaluation, player: str) -> dict[str, Any]:
    if report.get("opponent") == "exploiter":
        return _exploiter_cells(report[player])
    cells: dict[str, Any] = {}
    parts = {"opponent": _match_cells, "players": _score_cells, "several": _seat_cells, "positions": _mistake_cells}
    for key, part in parts.items():
        if key in report:
            cells |= part(report, player)
    return cells


def _exploiter_cells(result: Evaluation) -> dict[str, Any]:
    found = result["exploiter"]
    low, high = found["interval"]
    cells = {"opponent": "exploiter", "deals": found["deals"], "gain": found["gain"]}
    return cells | {"gain_low": low, "gain_high": high, "exploitability": result.get("exploitability")}


def _match_cells(report: Evaluation, player: str) -> dict[str, Any]:
    result = report[player]
    cells = {"opponent": report["opponent"], "games": report["games"]}
    cells |= {name: result[name] for name in _RATES}
    cells |= {rate: result[name] / report["games"] for name, rate in _RATES.items()}
    cells |= {name: result.get(name) for name in ("distinct_games", "optimal_share", "unbeatable")}
    if report["exact"] or "elo" not in result:
        return cells | dict.fromkeys(("elo", "elo_low", "elo_high"))
    low, high = result["elo_interval"]
    return cells | {"elo": result["elo"], "elo_low": low, "elo_high": high}


def _score_cells(report: Evaluation, player: str) -> dict[str, Any]:
    return {name: report[player].get(name) for name in ("mean_score", "solve_rate", "exact_score")}


def _seat_cells(report: Evaluation, player: str) -> dict[str, Any]:
    result = report[player]
    low, high = result.get("interval", (None, None))
    cells = {"share": result.get("share"), "share_low": low, "share_high": high}
    cells |= {name: result.get(name) for name in ("fair_share", "mean_result", "exploitability")}
    for side, seat in zip(report["sides"], result.get("seats", ()), strict=False):
        cells[f"share_as_{side}"] = seat and seat["share"]
    return cells


def _mistake_cells(report: Evaluation, player: str) -> dict[str, Any]:
    return {"mistake_rate": report["positions"]["mean"].get(player, {}).get("mistake_rate")}
