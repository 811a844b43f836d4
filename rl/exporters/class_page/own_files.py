"""Nought's own files that a page runs: some of `rl.exporters.inside`, and what those import as they load."""

from pathlib import Path

from rl.exporters.class_page.imports import imports_in

_ROOT = Path(__file__).resolve().parents[3]


def own_files(*modules: str) -> dict[str, str]:
    """By their places, such as `envs/errors.py`. No `__init__.py` is among them, since some import far more."""
    sources: dict[str, str] = {}
    waiting = list(modules)
    while waiting:
        place = waiting.pop().replace(".", "/") + ".py"
        if place in sources or not place.startswith(("envs/", "rl/")) or not (_ROOT / place).is_file():
            continue
        sources[place] = (_ROOT / place).read_text(encoding="utf-8")
        for found in imports_in(sources[place], in_functions=False):
            waiting.append(found.module)
            waiting += [f"{found.module}.{name}" for name in found.names]
    return sources
