"""Flags over AGENT_* variables over agent.toml. Read once, and passed down as plain arguments."""

from __future__ import annotations

import tomllib
from pathlib import Path
from typing import Any, Literal, get_args

from pydantic import PositiveFloat, PositiveInt, ValidationError
from pydantic_settings import BaseSettings, EnvSettingsSource, SettingsConfigDict, SettingsError

from devices.errors import UsageError
from grounding.served.endpoint import Endpoint, Role
from tasks.files import first_problem, read_text

_FILE = Path("agent.toml")


class SharedEndpoint(Endpoint):
    roles: tuple[Role, ...] = ("decider",)


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="AGENT_", env_nested_delimiter="__", env_ignore_empty=True, frozen=True
    )

    home: Path = Path(".agent")
    disk_budget_mb: PositiveInt | None = 5000
    device: str | None = None
    adb: str | None = None
    adb_keyboard: bool = False
    apps: dict[str, str] = {}

    allow: list[Literal["pay", "delete", "send", "sign-out"]] = []
    memory: bool = True

    max_steps: PositiveInt = 100
    timeout: PositiveFloat = 600
    step_timeout: PositiveFloat = 10
    settle_timeout: PositiveFloat = 3

    profile: Literal["conservative", "balanced", "aggressive"] = "balanced"

    models_dir: Path | None = None
    ocr_language: str | None = None
    onnx_provider: str | None = None
    grounder_model: Path | None = None

    model: SharedEndpoint = SharedEndpoint()
    planner: Endpoint | None = None
    decider: Endpoint | None = None
    grounder: Endpoint | None = None
    annotator: Endpoint | None = None
    guidance: dict[str, str] = {}
    voters: list[Endpoint] = []

    def endpoints(self) -> dict[Role, Endpoint]:
        """The roles of a run that are served."""
        return {role: served for role in get_args(Role) if (served := self.endpoint(role, role in self.model.roles))}

    def endpoint(self, table: str, shared: bool) -> Endpoint | None:
        """A role's table is laid over [model], whose key never goes to another address."""
        common, own = _given(self.model), _given(getattr(self, table))
        common.pop("roles", None)
        if own.get("url", self.model.url) != self.model.url:
            common.pop("key", None)
        return Endpoint(**common | own) if own.keys() - {"key"} or (shared and common.keys() - {"key"}) else None


def load_settings(**flags: Any) -> Settings:
    """Flags that are None were not given."""
    try:
        file = tomllib.loads(read_text(_FILE)) if _FILE.exists() else {}
        environment = EnvSettingsSource(Settings)()
        return Settings(**_laid_over(_laid_over(file, environment), flags))
    except tomllib.TOMLDecodeError as error:
        raise UsageError(f"{_FILE} is not valid TOML: {error}. Text values need quotes.") from error
    except ValidationError as error:
        raise UsageError(
            f"Bad setting {first_problem(error)}. Correct it in the flags, the AGENT_* variables or {_FILE}."
        ) from error
    except SettingsError as error:
        raise UsageError(f"Bad AGENT_* variable: {error}. A table is written as JSON there.") from error


def _laid_over(lower: dict[str, Any], upper: dict[str, Any]) -> dict[str, Any]:
    merged = dict(lower)
    for name, value in upper.items():
        if isinstance(value, dict):
            value = _laid_over(lower[name] if isinstance(lower.get(name), dict) else {}, value)
        if value is not None:
            merged[name] = value
    return merged


def _given(table: Endpoint | None) -> dict[str, Any]:
    return {name: getattr(table, name) for name in table.model_fields_set} if table else {}
