"""Spell a converted flow as a person would write it: a step to a line, with its locator in braces."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from typing import Any

from devices.text import plain
from tasks.flows.kinds import BLOCKS, KINDS_AS_A_WORD

_HOLDING_STEPS = ("steps", "finally", "then", "else", *BLOCKS)
_BARE_IN_BRACES = re.compile(r"-?\w([\w ./@'()+*=<>!-]|:(?=[\w/]))*(?<! )|\.\./[\w./-]+")
_BARE = re.compile(r"(-?\w|\$\{\w+\}|\.\./)([\w ./@'()+*=<>!,|~\[\]`-]|\$\{\w+\}|:(?=[\w/]))*(?<! )")
_DATE_OR_TIME = re.compile(r"\d+[-:]\d")  # which other readers of YAML would not take for text


def spell(flow: dict[str, Any]) -> str:
    """Return a flow as YAML. The key `#` holds the comments above a flow or a step."""
    return "".join(f"{line}\n" for line in (*_comments(flow), *_entries(flow)))


def _comments(entries: dict[str, Any]) -> list[str]:
    return [f"# {' '.join(plain(comment).split())}".rstrip() for comment in entries.get("#", [])]


def _entries(entries: dict[str, Any]) -> Iterator[str]:
    for key, value in entries.items():
        if key in _HOLDING_STEPS:
            yield f"{key}:"
            yield from (f"  {line}" for step in value for line in _step(step))
        elif key == "params":
            yield f"{key}:"
            yield from (f"  {_value(name)}: {_value(default)}" for name, default in value.items())
        elif key != "#":
            yield f"{key}:" if value is None else f"{key}: {_value(value, _BARE)}"


def _step(step: dict[str, Any]) -> Iterator[str]:
    first, *rest = _entries(step)
    yield from _comments(step)
    yield f"- {first[:-1] if not rest and first[:-1] in KINDS_AS_A_WORD else first}"
    yield from (f"  {line}" for line in rest)


def _value(value: Any, bare: re.Pattern[str] = _BARE_IN_BRACES) -> str:
    if isinstance(value, dict):
        return f"{{{', '.join(f'{_value(key)}: {_value(part)}' for key, part in value.items())}}}"
    if isinstance(value, list):
        return f"[{', '.join(map(_value, value))}]"
    if not isinstance(value, str):
        return json.dumps(value)
    if bare.fullmatch(value) and not _DATE_OR_TIME.match(value):
        return value
    if value.isprintable() and "'" not in value:
        return f"'{value}'"
    escaped = json.dumps(value, ensure_ascii=False)
    return "".join(letter if letter.isprintable() else json.dumps(letter)[1:-1] for letter in escaped)
