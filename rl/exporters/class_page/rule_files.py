"""The user's files that a page needs: the class's own, and all that it imports."""

import re
import sys
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import decode_source, resolve_name
from pathlib import Path

from envs.errors import UserError
from envs.text import read_text
from envs.user_code import MAX_SOURCE_BYTES, is_library, is_ours
from rl.exporters.class_page.imports import imports_in
from rl.exporters.class_page.runtime import MISSING_MODULES

_DECLARED_ENCODING = re.compile(r"\A((?:.*\n)?[ \t]*#.*?coding[:=][ \t]*)[-\w.]+")


class RuleFiles:
    """In a page they all lie in one folder, under the names by which they are imported."""

    def __init__(self, folder: Path) -> None:
        """`folder` is where the class's file looks first for what it imports."""
        self.sources: dict[str, str] = {}
        """By their places in that folder, such as `cards/deck.py`."""
        self._folder = folder

    def add_file(self, path: Path) -> None:
        """A file that is run by its path, as `--game` does."""
        self._add_source(path.name, read_text(path, MAX_SOURCE_BYTES), package="")

    def add_module(self, name: str) -> bool:
        """It and the packages above it. Gives whether it is the user's own."""
        parts = name.split(".")
        spec = self._top_spec(parts[0])
        for depth in range(1, len(parts) + 1):
            if spec is None or not _is_users(spec):
                return False
            module = ".".join(parts[:depth])
            self._add_found(module, spec)
            if depth < len(parts):
                spec = _spec_inside(spec, parts[depth])
        return True

    def _top_spec(self, name: str) -> ModuleSpec | None:
        if name in sys.modules:
            return getattr(sys.modules[name], "__spec__", None)
        return PathFinder.find_spec(name, [*sys.path, str(self._folder)])

    def _add_found(self, module: str, spec: ModuleSpec) -> None:
        if spec.origin is None:  # a folder with no __init__.py
            return
        is_package = spec.submodule_search_locations is not None
        place = module.replace(".", "/") + ("/__init__.py" if is_package else ".py")
        if place not in self.sources:
            source = decode_source(Path(spec.origin).read_bytes())
            self._add_source(place, source, package=module if is_package else module.rpartition(".")[0])

    def _add_source(self, place: str, source: str, package: str) -> None:
        self.sources[place] = _DECLARED_ENCODING.sub(r"\1utf-8", source)  # which is how the page writes it
        try:
            imports = imports_in(source)
        except SyntaxError as error:
            raise UserError(f"the rules import {place}, whose line {error.lineno} is not Python: {error.msg}") from None
        for found in imports:
            if found.module.startswith(".") and not package:  # it can only fail, here as well as in a page
                continue
            module = resolve_name(found.module, package)
            if self.add_module(module):
                for name in found.names:
                    self.add_module(f"{module}.{name}")
            elif not (found.is_optional or is_in_the_runtime(module)):
                raise lacking(module, f"{place}, line {found.line}")


def is_in_the_runtime(module: str) -> bool:
    package = module.partition(".")[0]
    return package in sys.stdlib_module_names and package not in MISSING_MODULES


def lacking(module: str, where: str) -> UserError:
    return UserError(
        f"the rules import {module} ({where}), which a page lacks. It has your own Python files and most of the "
        "standard library, and no other package. If only a script needs that import, put it under "
        '`if __name__ == "__main__":`'
    )


def _is_users(spec: ModuleSpec) -> bool:
    if spec.origin is not None and not spec.origin.endswith(".py"):
        return False
    places = [spec.origin] if spec.origin else list(spec.submodule_search_locations or ())
    return bool(places) and not any(is_library(place) or is_ours(place) for place in places)


def _spec_inside(package: ModuleSpec, name: str) -> ModuleSpec | None:
    folders = list(package.submodule_search_locations or ())
    return PathFinder.find_spec(name, folders) if folders else None
