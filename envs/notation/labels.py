"""From the names that rules give their moves to labels, of which no two in a position are the same."""

from collections import Counter
from collections.abc import Callable, Mapping

from envs.notation.typed import START, plain

LONGEST_NAME = 40


def tidy_name(name: str) -> str:
    """As one line of printable text."""
    name = "".join(filter(str.isprintable, " ".join(name.split())))
    return " ".join(name[:LONGEST_NAME].split())


def labels_of(names: Mapping[int, str], is_start: Callable[[], bool]) -> dict[int, str]:
    """`names` has the tidy name of each possible move. At the start, none may be taken for the empty line."""
    uses = Counter(plain(name) for name in names.values())
    if START in uses and is_start():
        uses[START] += 1
    labels = {}
    for move, name in names.items():
        if name and uses[plain(name)] == 1:
            labels[move] = name
        else:
            labels[move] = _numbered_label(move, name, taken=uses)
    return labels


def _numbered_label(move: int, name: str, taken: Counter[str]) -> str:
    """The label of a move whose name is missing or shared: its number, after as many zeros as make it no name."""
    number = str(move + 1)
    while True:
        label = f"{name} ({number})" if name else number
        if plain(label) not in taken:
            return label
        number = "0" + number
