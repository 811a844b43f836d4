"""Which seats people take. A `side` is `first`, several seats as in `first-third`, `both` for all, or `none`."""

from envs.errors import UserError

SEATS = ("first", "second", "third", "fourth", "fifth", "sixth")


def people_of(side: str, players: int) -> list[int]:
    if side == "both":
        return list(range(players))
    if side == "none" or (side == "second" and players == 1):  # in a solitaire, the second side watches
        return []
    names = side.split("-")
    if not set(names) <= set(SEATS[:players]):
        raise UserError(f"side: this game's seats are {', '.join(SEATS[:players])}")
    return sorted({SEATS.index(name) for name in names})
