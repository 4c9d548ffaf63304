"""The language that a replay sets, with the strings that lead to it from the language of the flows."""

from __future__ import annotations

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from devices.errors import UsageError
from tasks.string_tables import Forms, read_strings

_LANGUAGE_TAG = re.compile(r"[A-Za-z]{2,3}(-[A-Za-z0-9]{2,8})*")


def _language_tag(locale: str) -> str:
    if not _LANGUAGE_TAG.fullmatch(tag := locale.replace("_", "-")):
        raise ValueError("give a language tag, such as fr or fr-FR")
    return tag


LanguageTag = Annotated[str, AfterValidator(_language_tag)]


class Language(BaseModel):
    """A replay's language. It holds the strings themselves, so that a daemon or a worker needs no file."""

    model_config = ConfigDict(extra="forbid")

    locale: LanguageTag = Field(description="The language to set, such as de-DE.")
    recorded: LanguageTag = Field("en", description="The language that the flows were recorded or written in.")
    strings: list[tuple[Forms, Forms]] = Field([], description="Each string in those two, by plural quantity.")

    @classmethod
    def read(cls, locale: str | None, recorded: str, tables: Sequence[Path]) -> Language | None:
        """Return the language of a replay, or None for one that sets none. Raises `UsageError` for bad input."""
        if locale is None:
            return None
        try:
            language = cls(locale=locale, recorded=recorded)
        except ValueError:
            raise UsageError(f"{locale!r} is not a locale. Give a language tag, such as fr or fr-FR.") from None
        for table in tables if language.is_another else ():
            language.strings += read_strings(table, language.recorded, language.locale)
        return language

    @property
    def is_another(self) -> bool:
        """Whether the flows have to be translated. From en to en-GB they do not; from zh-CN to zh-TW they do."""
        recorded, live = self.recorded.lower(), self.locale.lower()
        language = live.partition("-")[0]
        return recorded.partition("-")[0] != language or (
            language == "zh" and _is_traditional(recorded) != _is_traditional(live)
        )


def _is_traditional(tag: str) -> bool:
    return "hans" not in tag and bool({"hant", "tw", "hk", "mo"} & {*tag.split("-")})
