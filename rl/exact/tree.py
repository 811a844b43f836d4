"""Alpha-beta on a game tree written out as nested JSON lists, for teaching. The maximiser moves first."""

import json
import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias

from envs.errors import UserError
from envs.text import read_text

MAX_DEPTH = 200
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
    _check(tree, f"{path}: the tree")
    return tree


def _check(tree: Any, place: str) -> None:
    if tree == []:
        raise UserError(f"{place} is an empty list, which has no value")
    if isinstance(tree, list):
        for number, branch in enumerate(tree, start=1):
            _check(branch, f"{place}{'.' if place[-1].isdigit() else ' at branch '}{number}")
    elif type(tree) not in (int, float) or not -math.inf < tree < math.inf:
        raise UserError(f"{place} is {json.dumps(tree)[:40]}, but must be a finite number or a list")


def solve_tree(tree: Tree) -> TreeResult:
    """Search from left to right, and cut off as soon as alpha reaches beta."""
    pruned: list[float] = []

    def search(node: Tree, alpha: float, beta: float, maximising: bool) -> tuple[float, str]:
        if not isinstance(node, list):
            return node, str(node)
        best, drawings = -math.inf if maximising else math.inf, []
        for branch in node:
            if alpha >= beta:
                pruned.extend(_leaves(branch))
                drawings.append(re.sub(r"[^][, ]+", r"(\g<0>)", json.dumps(branch)))
                continue
            value, drawing = search(branch, alpha, beta, not maximising)
            drawings.append(drawing)
            if maximising:
                best, alpha = max(best, value), max(alpha, value)
            else:
                best, beta = min(best, value), min(beta, value)
        return best, f"[{', '.join(drawings)}]"

    value, drawing = search(tree, -math.inf, math.inf, True)
    return TreeResult(value, pruned, drawing)


def _leaves(tree: Tree) -> Iterator[float]:
    if isinstance(tree, list):
        for branch in tree:
            yield from _leaves(branch)
    else:
        yield tree
