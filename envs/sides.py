"""How a person names a seat."""

from envs.errors import UserError

SIDES = ("first", "second", "third", "fourth", "fifth", "sixth")


def seat_of(side: str, game_name: str, players: int, *also: str) -> int:
    """The player, from 0, that `side` names in a game of so many. `also` are other words that the caller takes."""
    if side in SIDES[:players]:
        return SIDES.index(side)
    if side in SIDES:
        count = "one player" if players == 1 else f"{players} players"
        raise UserError(f"{game_name} is for {count}, so it has no {side} side")
    *others, last = *SIDES[: max(players, 2)], *also
    raise UserError(f"side should be {', '.join(others)} or {last}, not {side!r}")
