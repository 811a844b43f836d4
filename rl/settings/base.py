"""Settings as pydantic models, read from presets and `--set KEY=VALUE`."""

import tomllib
from collections.abc import Iterable, Mapping
from typing import Any, ClassVar, Self, TypeVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator

from envs.errors import UserError
from rl.settings import PRESETS
from rl.settings.limits import MAX_SEED


class Section(BaseModel):
    """A table of settings. Unknown keys, NaN and infinity are refused."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, defer_build=True)

    retired: ClassVar[Mapping[str, float]] = {}
    """Settings that stored runs and files may name, and the constant that has taken the place of each."""

    _code: Any = None

    @property
    def code(self) -> Any:
        """The part of a `--method` that serves this table, if rl/method has put one here. It is never stored."""
        return self._code

    def with_code(self, code: Any) -> Self:
        copy = self.model_copy()
        copy._code = code
        return copy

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
        if self.minutes:
            return min(1.0, seconds / (60 * self.minutes))
        return min(1.0, iteration / self.iterations)

    def is_spent(self, checkpoint: Mapping[str, Any]) -> bool:
        """Whether the budget was used up by the time of `checkpoint`."""
        return self.progress(checkpoint["iteration"], checkpoint["seconds"]) >= 1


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


def read_preset(name: str) -> dict[str, Any]:
    """The settings of a preset that comes with Nought, flattened."""
    return flatten(tomllib.loads((PRESETS / f"{name}.toml").read_text(encoding="utf-8")))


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
        if "iterations" in layer:
            merged["minutes"] = 0
        merged.update(layer)
    return merged


def build(model: type[S], flat: Mapping[str, Any], files: Mapping[str, object] | None = None) -> S:
    """Check flat settings against `model`; what is left out takes its default. `files` says where each was read."""
    flat = {key: value for key, value in flat.items() if key not in model.retired}
    known = flatten(model().model_dump())
    errors = None
    try:
        if flat.keys() <= known.keys():
            return model.model_validate(_nested(flat))
    except ValidationError as found:
        errors = found
    from rl.settings.mistakes import refusal

    raise refusal(flat, list(known), errors, files or {})


def _nested(flat: Mapping[str, Any]) -> dict[str, Any]:
    nested: dict[str, Any] = {}
    for key, value in flat.items():
        *tables, name = key.split(".")
        table = nested
        for part in tables:
            table = table.setdefault(part, {})
        table[name] = value
    return nested
