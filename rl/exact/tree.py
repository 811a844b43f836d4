"""A game tree written out as nested JSON lists, for teaching. The maximiser moves first."""

import json
import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path
from typing import Any, TypeAlias

from envs.errors import UserError
from envs.text import read_text
from rl.exact.textbook import MAX_DEPTH, Visit, alpha_beta

MAX_BYTES = 8 * 2**20

Tree: TypeAlias = float | list["Tree"]


@dataclass(frozen=True)
class TreeResult:
    value: float
    pruned: list[float]
    """The leaves that were never looked at, from left to right."""
    drawing: str
    """The tree on one line, with those leaves in parentheses."""


def read_tree(path: str | Path) -> Tree:
    text = re.sub(r"(?<!\S)(#|//).*", "", read_text(path, MAX_BYTES))
    depth = 0
    for bracket in re.finditer(r"[][{}]", text):
        depth += 1 if bracket[0] in "[{" else -1
        if depth > MAX_DEPTH:
            raise UserError(f"{path} is nested deeper than the limit of {MAX_DEPTH} levels")
    try:
        tree = json.loads(text)
    except json.JSONDecodeError as error:
        problem = f"{path}, line {error.lineno}, column {error.colno}: {error.msg}"
        raise UserError(f"{problem}. A tree is nested JSON lists of numbers, such as [[4,8],[9,3]]") from None
    except (ValueError, RecursionError):
        raise UserError(f"{path} holds a number too long to read, or something that is not a list") from None
    check_tree(tree, f"{path}: the tree")
    return tree


def check_tree(tree: Any, place: str, depth: int = 0) -> None:
    """Refuse what is not a `Tree`. `place` is what a message calls it."""
    if depth > MAX_DEPTH:
        raise UserError(f"the tree is nested deeper than the limit of {MAX_DEPTH} levels")
    if tree == []:
        raise UserError(f"{place} is an empty list, which has no value")
    if isinstance(tree, list):
        for number, branch in enumerate(tree, start=1):
            check_tree(branch, f"{place}{'.' if depth else ' at branch '}{number}", depth + 1)
    elif type(tree) not in (int, float) or not -math.inf < tree < math.inf:
        raise UserError(f"{place} is {json.dumps(tree, default=repr)[:40]}, but must be a finite number or a list")


class WrittenTree:
    """A `Tree` as a `Problem`. A place is a branch, and whether the maximiser moves there."""

    def __init__(self, tree: Tree) -> None:
        self.root = tree, True

    def key(self, place: tuple[Tree, bool]) -> None:
        return None

    def maximising(self, place: tuple[Tree, bool]) -> bool:
        return place[1]

    def branches(self, place: tuple[Tree, bool]) -> list[tuple[Tree, bool]]:
        return [(branch, not place[1]) for branch in place[0]] if isinstance(place[0], list) else []

    def leaf_value(self, place: tuple[Any, bool]) -> float:
        return place[0]


def solve_tree(tree: Tree) -> TreeResult:
    pruned: list[float] = []

    def draw(branch: Tree, visit: Visit | None) -> str:
        if visit is None:
            pruned.extend(_leaves(branch))
            return re.sub(r"[^][, ]+", r"(\g<0>)", json.dumps(branch))
        if not isinstance(branch, list):
            return str(branch)
        return f"[{', '.join([draw(*pair) for pair in zip_longest(branch, visit.branches)])}]"

    root = alpha_beta(WrittenTree(tree))
    return TreeResult(root.value, pruned, draw(tree, root))


def _leaves(tree: Tree) -> Iterator[float]:
    if isinstance(tree, list):
        for branch in tree:
            yield from _leaves(branch)
    else:
        yield tree
