"""Taking the role, colour, size, region and order out of a phrase.

Each `take_` function stores what it finds in the description, and returns the words that are left.
"""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import TypeVar

from grounding.description import grammar
from grounding.description.model import Description
from grounding.text.vocabulary import terms
from grounding.text.words import has_han

_Key = TypeVar("_Key")


def take_count_direction(text: str, found: Description) -> str:
    direction = grammar.COUNTED_FROM.search(text)
    if not direction or not grammar.ORDINAL.search(text):
        return text
    end = (direction[1] or direction[2]).lower()
    found.axis = "x" if end in ("left", "right", "左", "右") else "y"
    found.order = -1 if end in ("right", "bottom", "end", "右", "下") else 1
    return _without(text, direction)


def take_row(text: str, found: Description) -> str:
    """Take "in the second row" from "the last icon in the second row". With no other order, the row is the target."""
    row = grammar.ROW.search(text)
    rest = _without(text, row) if row else text
    if not row or not any(pattern.search(rest) for pattern in (grammar.ORDINAL, *grammar.EXTREMES.values())):
        return text
    ordinal = grammar.ORDINAL.search(row[0])
    found.row = _number(ordinal[0]) if ordinal else 1 if grammar.TOP.search(row[0]) else -1
    return rest


def take_modifiers(text: str, found: Description) -> str:
    extreme, text = _take(grammar.EXTREMES, text)
    if extreme:
        found.axis, found.order = extreme
    elif ordinal := _modifier(grammar.ORDINAL, text):
        found.order = (found.order or 1) * _number(ordinal[0])
        text = _without(text, ordinal)
    while region := _modifier(grammar.REGION, text):
        _place(region[0], found)
        text = _without(text, region)
    found.colour, text = _take(grammar.COLOURS, text)
    size, text = _take(grammar.SIZES, text)
    found.size = size or 0
    if shape := _modifier(grammar.SHAPES, text):
        text = _without(text, shape)
    if (dialog := grammar.DIALOG.search(text)) and text[dialog.end() :].strip() and not dialog[0][0].isupper():
        rest = text[dialog.end() :].removeprefix("'s").strip()
        if dialog.start() == 0 or any(role.fullmatch(rest) for role in grammar.ROLES.values()):
            found.in_dialog, text = True, f"{text[: dialog.start()]} {rest}"
    return re.sub(r"^(?:[的\s,]|那个|这个)+|[的\s,]+$|\bone$", "", text).strip()


def _take(table: Mapping[_Key, re.Pattern[str]], text: str) -> tuple[_Key | None, str]:
    for key, pattern in table.items():
        if match := _modifier(pattern, text):
            return key, _without(text, match)
    return None, text


def _modifier(pattern: re.Pattern[str], text: str) -> re.Match[str] | None:
    """Return the pattern's first match that describes the target, rather than being part of its label."""
    for match in pattern.finditer(text):
        before, after = text[: match.start()], text[match.end() :].strip()
        if has_han(match[0]):
            # "红色" and "顶部" begin labels too, but then neither 的 nor a role follows.
            if after.startswith("的") or grammar.SLOT.match(after) or _names_a_kind(after) or pattern is grammar.REGION:
                return match if after or before or len(match[0]) == 2 else None
            if pattern is grammar.ORDINAL or pattern in grammar.EXTREMES.values():
                return match
            continue
        prepositional = re.match(r"(?:at|in|on|near|from|along) |(?:top|bottom|upper|lower)[- ][lr]", match[0])
        in_label = match[0][0].isupper() or re.search(r"(?<!\w)[A-Z]", before)
        in_phrase = any(" " in t.text and t.senses and match[0] in t.text.split() for t in terms(text))
        points = pattern is grammar.REGION and re.match(r"-?(?:pointing|facing)|arrow|chevron", after)
        if prepositional or not (in_label or in_phrase or points or not (after or before)):
            return match
    return None


def _names_a_kind(text: str) -> bool:
    return any(role.search(text) for role in grammar.ROLES.values()) or any(term.is_shape for term in terms(text))


def take_role(text: str, found: Description) -> str:
    # The earliest match is the longest: "check box" rather than "box".
    matches = [(match.start(), role) for role, pattern in grammar.ROLES.items() if (match := pattern.search(text))]
    if matches:
        start, role = min(matches, key=lambda match: match[0])
        rest = text[:start].strip()
        is_object = role not in ("button", "icon", "logo") and grammar.DETERMINER.search(rest) and rest[0].islower()
        if not is_object and not grammar.ACTS_ON_ROLE.search(
            rest if role in ("tab", "field", "link", "picture") else ""
        ):
            found.role = role
            return rest.removesuffix("的").removesuffix("'s").strip()
    # The role may be followed by what it is for or says: "the toggle for dark mode", "标题“温馨提示”".
    for tail in grammar.AFTER_ROLE.finditer(text):
        lead, rest = text[: tail.start()], text[tail.end() :].strip()
        for role, pattern in grammar.ROLES.items():
            match = pattern.search(lead)
            if not match or (not lead[0].islower() and not has_han(lead)) or grammar.ROLE_AS_VERB.match(text):
                continue
            own = lead[: match.start()].strip()
            if not own or (
                role in ("icon", "button", "heading") and tail[0].strip() and not grammar.DETERMINER.search(own)
            ):
                found.role = role
                return own if own and role != "heading" else grammar.ARTICLE.sub("", rest)
    return text


def _place(region: str, found: Description) -> None:
    if grammar.TOP.search(region) or grammar.BOTTOM.search(region):
        found.y = 1.0 if grammar.BOTTOM.search(region) else 0.0
    if grammar.LEFT.search(region) or grammar.RIGHT.search(region):
        found.x = 1.0 if grammar.RIGHT.search(region) else 0.0
    elif grammar.MIDDLE.search(region):
        found.x = 0.5
        found.y = 0.5 if found.y is None and len(region) > len("middle") else found.y
    found.in_dialog |= bool(grammar.DIALOG.search(region))


def _number(ordinal: str) -> int:
    if digits := re.search(r"\d+", ordinal):
        return int(digits[0])
    if has_han(ordinal):
        return grammar.CHINESE_NUMERALS.index(ordinal[1]) + 1
    return grammar.ORDINAL_WORDS.index(ordinal.lower()) + 1


def _without(text: str, match: re.Match[str]) -> str:
    return f"{text[: match.start()].rstrip()} {text[match.end() :].lstrip('的 ')}".strip()
