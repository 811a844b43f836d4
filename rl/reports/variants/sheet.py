"""A comparison of variants as rows of a sheet, one for each trait of each variant."""

from collections.abc import Iterator
from typing import Any

from rl.reports.variants.text import Report


def variant_rows(report: Report) -> Iterator[dict[str, Any]]:
    for trait in report["traits"]:
        for variant, figure in zip(report["variants"], trait["variants"], strict=True):
            if figure is not None:
                low, high = figure["interval"] or (None, None)
                row = {"game": variant["game"], "trait": trait["key"], "mean": figure["mean"], "low": low, "high": high}
                yield row | {key: figure.get(key) for key in ("fair_share", "p", "differs")}
