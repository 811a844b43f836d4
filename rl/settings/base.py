"""Settings as pydantic models, read from TOML files and `--set KEY=VALUE`."""

import re
import tomllib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator

from envs.errors import UserError
from envs.spelling import nearest
from envs.text import read_text
from rl.settings.limits import MAX_SEED

MAX_CONFIG_BYTES = 2**20


class Section(BaseModel):
    """A table of settings. Unknown keys, NaN and infinity are refused."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, defer_build=True)

    @field_validator("*", mode="before")
    @classmethod
    def _no_true_for_one(cls, value: Any, info: Any) -> Any:
        if isinstance(value, bool) and cls.model_fields[info.field_name].annotation in (int, float):
            raise ValueError("should be a number")
        return value


class CheckpointSettings(Section):
    snapshot_every: int = Field(default=10, ge=1)
    keep_snapshots: int = Field(default=32, ge=0)
    state_seconds: float = Field(default=10, ge=0)


class RunSettings(Section):
    """What every kind of run has."""

    seed: int = Field(default=0, ge=0, le=MAX_SEED)
    iterations: int = Field(default=100, ge=1, le=99_999_999)
    minutes: float = Field(default=0, ge=0)
    checkpoints: CheckpointSettings = Field(default_factory=CheckpointSettings)

    def progress(self, iteration: int, seconds: float) -> float:
        """The share of the budget that is spent, from 0 to 1."""
        return min(1.0, seconds / (60 * self.minutes) if self.minutes else iteration / self.iterations)


S = TypeVar("S", bound=Section)


def flatten(nested: Mapping[str, Any], prefix: str = "") -> dict[str, Any]:
    """`{"a": {"b": 1}}` as `{"a.b": 1}`, the form in which settings are merged and compared."""
    flat = {}
    for key, value in nested.items():
        if isinstance(value, Mapping):
            flat.update(flatten(value, f"{prefix}{key}."))
        else:
            flat[prefix + key] = value
    return flat


def read_toml(path: str | Path) -> dict[str, Any]:
    """A config file's settings, flattened."""
    text = read_text(path, MAX_CONFIG_BYTES)
    try:
        return flatten(tomllib.loads(text))
    except RecursionError:
        raise UserError(f"{path} is nested too deeply to be a config") from None
    except ValueError as error:
        at = re.search(r"at line (\d+)", str(error))
        lines = text.rstrip().split("\n")
        number = min(int(at[1]), len(lines)) if at else len(lines)
        raise UserError(
            f"{path}, line {number}: cannot read {lines[number - 1].strip()[:80]!r} as TOML: {error}. "
            'Lines look like rate = 0.5, proofs = true or game = "connect4".'
        ) from None


def parse_overrides(pairs: Iterable[str]) -> dict[str, Any]:
    """`--set` arguments as flat settings. A value that is not TOML is text, so that words need no quotes."""
    flat = {}
    for pair in pairs:
        key, equals, text = (part.strip() for part in pair.partition("="))
        if not (key and equals and text):
            raise UserError(f"--set takes KEY=VALUE, such as seed=1, and not {pair!r}")
        try:
            (flat[key],) = tomllib.loads(f"value = {text}").values()
        except (ValueError, RecursionError):
            flat[key] = text
    return flat


def merge(*layers: Mapping[str, Any]) -> dict[str, Any]:
    """Later layers win. One that sets `iterations` alone also ends an earlier layer's `minutes`."""
    merged: dict[str, Any] = {}
    for layer in layers:
        merged.update({"minutes": 0} if "iterations" in layer else {})
        merged.update(layer)
    return merged


@contextmanager
def naming(*files: object) -> Iterator[None]:
    """Begin any `UserError` of the block with the files that it is about. None stands for the command line."""
    try:
        yield
    except UserError as error:
        if names := " and ".join(dict.fromkeys(str(file) for file in files if file is not None)):
            raise UserError(f"{names}: {error}") from None
        raise


def build(model: type[S], flat: Mapping[str, Any], files: Mapping[str, object] | None = None) -> S:
    """Check flat settings against `model`; what is left out takes its default. `files` says where each was read."""
    known, files = _keys(model), files or {}
    nested: dict[str, Any] = {}
    for key, value in flat.items():
        if key not in known:
            with naming(files.get(key)):
                raise UserError(f"unknown setting {key[:80]!r}.{_nearest(key, known)}")
        *tables, name = key.split(".")
        table = nested
        for part in tables:
            table = table.setdefault(part, {})
        table[name] = value
    try:
        return model.model_validate(nested)
    except ValidationError as errors:
        error = errors.errors()[0]
        key = ".".join(map(str, error["loc"]))
        cause = error["msg"].removeprefix("Value error, ").removeprefix("Input ")
        about = [key] if key in flat else [name for name in flat if name in cause]
        with naming(*map(files.get, about)):
            raise UserError(f"setting {key} = {flat[key]!r:.80}: {cause}" if key in flat else cause) from None


def _keys(model: type[BaseModel]) -> list[str]:
    keys = []
    for name, field in model.model_fields.items():
        if isinstance(field.annotation, type) and issubclass(field.annotation, Section):
            keys += [f"{name}.{key}" for key in _keys(field.annotation)]
        else:
            keys.append(name)
    return keys


def _nearest(key: str, known: list[str]) -> str:
    name = key.rpartition(".")[2].lower()
    exact = [k for k in known if k.rpartition(".")[2] == name or k.startswith(f"{key}.")]
    if exact:
        return f" Did you mean {' or '.join(exact)}?"
    by_name = {k.rpartition(".")[2]: k for k in reversed(known)}
    close = nearest(key, known) or by_name.get(nearest(name, by_name) or "")
    return f" Did you mean {close}?" if close else f" The settings are: {', '.join(known)}."
