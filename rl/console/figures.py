"""Figures, shown only as precisely as they are known. A margin is half the width of a 95% interval."""

import math


def roughly(value: float, margin: float) -> str:
    """Such as `620 +/- 80`. Both end at the margin's first digit, or at its second if the first is a 1."""
    if margin <= 0:
        return f"{value:z.5g}"
    place = math.floor(math.log10(margin / 2))
    step = 10.0**place
    decimals = max(0, -place)
    shown_value = round(value / step) * step
    shown_margin = math.ceil(round(margin / step, 6)) * step
    return f"{shown_value:z,.{decimals}f} +/- {shown_margin:,.{decimals}f}"


def rough_percent(share: float, margin: float) -> str:
    """Such as `93% +/- 4%`. With no margin, only all is shown as 100%."""
    if margin <= 0:
        return f"{math.floor(round(share * 10_000, 6)) / 100:.2f}%"
    return roughly(100 * share, 100 * margin).replace(" +/-", "% +/-") + "%"
