"""Flags over AGENT_* variables over agent.toml. Read once, and passed down as plain arguments."""

from __future__ import annotations

import tomllib
from pathlib import Path
from typing import Any, Literal

from pydantic import PositiveFloat, PositiveInt, ValidationError
from pydantic_settings import BaseSettings, EnvSettingsSource, SettingsConfigDict, SettingsError

from devices.errors import UsageError
from tasks.files import first_problem, read_text

_FILE = Path("agent.toml")


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="AGENT_", env_ignore_empty=True, frozen=True)

    home: Path = Path(".agent")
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


def load_settings(**flags: Any) -> Settings:
    """Flags that are None were not given."""
    try:
        file = tomllib.loads(read_text(_FILE)) if _FILE.exists() else {}
        environment = EnvSettingsSource(Settings)()
        return Settings(**{**file, **environment, **{name: flag for name, flag in flags.items() if flag is not None}})
    except tomllib.TOMLDecodeError as error:
        raise UsageError(f"{_FILE} is not valid TOML: {error}. Text values need quotes.") from error
    except ValidationError as error:
        raise UsageError(
            f"Bad setting {first_problem(error)}. Correct it in the flags, the AGENT_* variables or {_FILE}."
        ) from error
    except SettingsError as error:
        raise UsageError(f"Bad AGENT_* variable: {error}. A table is written as JSON there.") from error
