"""Which modules a file imports, as far as its source shows. Nothing here runs it."""

import ast
from collections.abc import Iterator
from typing import NamedTuple

_NEVER_TRUE = ("TYPE_CHECKING", "typing.TYPE_CHECKING", "__name__ == '__main__'", "'__main__' == __name__")
_IMPORTERS = ("import_module", "importlib.import_module", "__import__")
_IMPORT_ERRORS = ("ImportError", "ModuleNotFoundError")


class Import(NamedTuple):
    module: str
    """With a dot before it for each level of a relative import."""
    names: tuple[str, ...]
    """What is taken from it. In a package, each may be a module."""
    line: int
    is_optional: bool
    """Whether the file catches the `ImportError`."""


def imports_in(source: str, in_functions: bool = True) -> list[Import]:
    """Less those that are only for a type checker, or for running the file as a program."""
    return list(_imports_under(ast.parse(source), in_functions, is_optional=False))


def _imports_under(node: ast.AST, in_functions: bool, is_optional: bool) -> Iterator[Import]:
    if isinstance(node, ast.Import):
        for alias in node.names:
            yield Import(alias.name, (), node.lineno, is_optional)
    elif isinstance(node, ast.ImportFrom):
        module = "." * node.level + (node.module or "")
        yield Import(module, tuple(alias.name for alias in node.names), node.lineno, is_optional)
    elif isinstance(node, ast.Call) and (module := _imported_by_call(node)):
        yield Import(module, (), node.lineno, is_optional)

    guarded = node.body if isinstance(node, ast.Try) and _catches_import_error(node) else []
    for child in _parts_that_run(node, in_functions):
        yield from _imports_under(child, in_functions, is_optional or child in guarded)


def _parts_that_run(node: ast.AST, in_functions: bool) -> list[ast.AST]:
    if isinstance(node, ast.If) and ast.unparse(node.test) in _NEVER_TRUE:
        return [*node.orelse]
    if isinstance(node, ast.FunctionDef) and not in_functions:
        return []
    return list(ast.iter_child_nodes(node))


def _imported_by_call(call: ast.Call) -> str:
    """Such as `cards` for `import_module("cards")`. Empty for any other call."""
    if ast.unparse(call.func) not in _IMPORTERS or len(call.args) != 1:
        return ""
    name = call.args[0]
    return str(name.value) if isinstance(name, ast.Constant) else ""


def _catches_import_error(node: ast.Try) -> bool:
    caught = " ".join(ast.unparse(handler.type) for handler in node.handlers if handler.type)
    return any(error in caught for error in _IMPORT_ERRORS)
