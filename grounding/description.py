"""A description, parsed: what is named, what it looks like, and where it is."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import TypeVar

from grounding import grammar
from grounding.grammar import Role, Side
from grounding.vocabulary import terms
from grounding.words import HAN, has_han, words

_Key = TypeVar("_Key")
_FIRST_SLOT = 0xE000  # quoted text is parsed as one private-use character
_SLOT = re.compile("[\ue000-\ue0ff]")
_PROPER_NAME = re.compile(r"(?<![\w'])(?:[A-Z][\w'!]+|[a-z]+[A-Z]\w*)(?: (?:[A-Z][\w'!]*|\d+\w*))*", re.ASCII)
_LATIN_RUN = re.compile(r"[A-Za-z][A-Za-z\d' .-]*[A-Za-z\d]")
_APPOSITION = re.compile(r"^((?:the |[a-z第]).*?)[,，:]\s*([A-Z\d\ue000-\ue0ff].*)$")


@dataclass
class Description:
    written: str = ""  # the target's own words, role word included
    phrase: str = ""  # the same without role, colour, size, place and order
    label: str = ""  # what the target itself must say
    quoted: bool = False  # and letter for letter
    names: list[str] = field(default_factory=list)  # proper names, which must at least be on the screen
    terse: bool = False  # a few words that may be a label, though not written as one
    purpose: bool = False  # says what to achieve
    role: Role | None = None
    colour: str | None = None
    size: int = 0  # 1 for big, -1 for small
    x: float | None = None  # the region: 0 is left or top, 1 is right or bottom
    y: float | None = None
    in_dialog: bool = False
    order: int = 0  # from 1, or back from -1
    axis: str = ""  # counted along "x" or "y", else in reading order
    relations: list[Relation] = field(default_factory=list)

    @property
    def bare(self) -> bool:
        """Nothing but words."""
        placed = self.x is not None or self.y is not None or self.order or self.relations
        return not (self.role or self.colour or self.size or placed)


@dataclass
class Relation:
    side: Side
    anchor: Description


def parse(description: str, labels: Iterable[str] = ()) -> Description:
    """`labels` are those on the screen: where one is repeated, its words are not taken for grammar."""
    return _Parser(description, labels).parse()


class _Parser:
    def __init__(self, text: str, labels: Iterable[str]) -> None:
        self._quotes: list[str] = []
        text = " ".join(_SLOT.sub("", text).replace("’s", "'s").split()).rstrip(".。")
        self._text = grammar.QUOTED.sub(lambda quote: self._slot(next(filter(None, quote.groups()))), text)
        for label in sorted({" ".join(label.split()) for label in labels}, key=len, reverse=True):
            if len(label) <= len(self._text) and _looks_like_grammar(label):
                pattern = rf"(?<![^\W{HAN}]){re.escape(label)}(?![^\W{HAN}])"
                self._text = re.sub(pattern, lambda seen: self._slot(seen[0]), self._text, flags=re.IGNORECASE)

    def parse(self) -> Description:
        text = grammar.OPENING.sub("", grammar.COMMAND.sub("", self._text))
        text = grammar.NOT_WANTED.sub("", text) or text
        if apposition := _APPOSITION.match(text):  # "the end date, Jun 4"
            text = self._slot(self._restored(apposition[2]))
        return self._description(text)

    def _slot(self, quoted: str) -> str:
        self._quotes.append(quoted)
        return chr(_FIRST_SLOT + min(len(self._quotes) - 1, 0xFF))

    def _restored(self, text: str) -> str:
        return " ".join(_SLOT.sub(lambda slot: f" {self._quotes[ord(slot[0]) - _FIRST_SLOT]} ", text).split())

    def _description(self, text: str) -> Description:
        found = Description()
        text = self._take_relations(_take_count_direction(text, found), found)
        self._read_target(text, found)
        return found

    def _take_relations(self, text: str, found: Description) -> str:
        while split := _split(text):
            text, side, rest = split
            self._relate(side, rest, found)
        return text

    def _relate(self, side: Side, text: str, found: Description) -> None:
        if side == "between" and len(ends := re.split(r" and |[和与]", text, maxsplit=1)) == 2:
            found.relations += [Relation(side, self._description(end)) for end in ends]
            return
        found.in_dialog |= bool(grammar.DIALOG.search(text)) and side == "within"
        held = text
        while (shorter := grammar.CONTAINER.sub("", held).strip()) != held:
            held = shorter
        anchor = self._description(re.sub(r"^(?:the|this)$", "", held))
        if anchor.phrase or anchor.order or anchor.relations or (anchor.role and held == text):
            # "In the Wi-Fi row" is beside Wi-Fi, not anywhere under it.
            found.relations.append(Relation("beside" if side == "within" and text.endswith(" row") else side, anchor))
            return
        found.x = {"left": 0.0, "right": 1.0}.get(side, found.x if anchor.x is None else anchor.x)
        found.y = {"above": 0.0, "below": 1.0}.get(side, found.y if anchor.y is None else anchor.y)

    def _read_target(self, text: str, found: Description) -> None:
        text = text.strip(" ,，")
        has_article = bool(grammar.ARTICLE.match(text))
        text = grammar.ARTICLE.sub("", text)
        if text[:1].isupper() and not has_article and _only_grammar(text):
            text = text[0].lower() + text[1:]  # "Second result", but not "Second Life"
        if called := grammar.CALLED.search(text):
            text = f"{self._slot(self._restored(text[called.end() :]))} {text[: called.start()]}"
        text = _take_modifiers(text, found)
        found.written = self._restored(text)
        text = _take_role(text, found)
        if grammar.TYPING.match(text) and not found.role:
            found.role = "field"
        found.phrase = self._restored(text.replace("的", " ") if _SLOT.search(text) else text)
        self._find_label(text, found, has_article)

    def _find_label(self, text: str, found: Description, has_article: bool) -> None:
        quoted = [self._restored(slot) for slot in _SLOT.findall(text)]
        unquoted = _SLOT.sub(" ", text)
        sentence = bool(grammar.DETERMINER.search(unquoted)) and not found.role
        if quoted and len(terms(unquoted)) <= 2 and not any(term.is_action for term in terms(unquoted)):
            found.label, found.quoted = " ".join(quoted), True
        elif re.match(r"[A-Z\d]", text) and not sentence and not has_han(text):
            found.label = found.phrase
        else:
            names = _LATIN_RUN.findall(unquoted) if has_han(text) else _PROPER_NAME.findall(unquoted[1:])
            found.names = quoted + names
        said = terms(found.phrase)
        short = len(words(found.phrase)) <= (5 if has_han(found.phrase) else 3)
        found.terse = bool(said) and short and not sentence and (found.role is not None or not has_article)
        leads = bool(said) and (said[0].is_action or said[0].weight < 0.5)
        found.purpose = not (found.role or found.label or has_article) and (leads or not short or sentence)
        if sentence and text[0].isupper():  # "Customize the feed" may well be a label
            found.terse, found.purpose = True, False


def _split(text: str) -> tuple[str, Side, str] | None:
    """The target, a side, and what it is on that side of."""
    chinese = has_han(text)
    splits = []
    for side, pattern in (grammar.CHINESE_SIDES if chinese else grammar.ENGLISH_SIDES).items():
        for link in pattern.finditer(text):
            before, after = text[: link.start()].strip(), text[link.end() :].strip()
            if before and after and not _is_false_link(side, text, link):
                splits.append((-link.end() if chinese else link.start(), -len(link[0]), side, before, after))
    if not splits:
        return None
    *_, side, before, after = min(splits)
    return (after, side, before) if chinese else (before, side, after)


def _is_false_link(side: Side, text: str, link: re.Match[str]) -> bool:
    """Whether these words belong to a region ("in the top bar") or to an action ("sign in", "turn on")."""
    before = text[: link.start()]
    if has_han(text):
        return side == "between" and not re.search("[和与]", before)
    for region in grammar.REGION.finditer(text):
        if region.start() <= link.start() + 1 and link.end() - 1 <= region.end():
            return True
        if side in ("left", "right") and region.start() < link.start() < region.end() and " the " not in link[0]:
            return True
    if side != "within":
        return False
    said = terms(before + link[0])
    if said and said[-1].text.endswith(link[0].rstrip()):
        return True
    # In "remove it from the cart" or "picture of the cat" the second half is part of the meaning.
    loose = link[0].strip() in ("of", "for", "from")
    has_role = any(pattern.search(before) for pattern in grammar.ROLES.values())
    named = bool(re.match(r"(?:the )?[A-Z\d\ue000-\ue0ff]", text[link.end() :]))
    if loose:
        return not (named and (has_role or grammar.ARTICLE.match(before)))
    return bool(grammar.DETERMINER.search(grammar.ARTICLE.sub("", before))) and not named


def _looks_like_grammar(label: str) -> bool:
    """Whether parsing would break this label up, as it would "Green tea" or "Back to top"."""
    if len(words(label)) < (3 if has_han(label) else 2):
        return False
    patterns = [grammar.REGION, grammar.ORDINAL, grammar.COMMAND, *grammar.COLOURS.values(), *grammar.SIZES.values()]
    patterns += [*grammar.EXTREMES.values(), *grammar.ENGLISH_SIDES.values(), *grammar.CHINESE_SIDES.values()]
    return any(pattern.search(label) for pattern in patterns) or "," in label


def _only_grammar(text: str) -> bool:
    scratch = Description()
    plain = _take_modifiers(text[0].lower() + text[1:], scratch)
    rest = _take_role(plain, scratch)
    return len(plain) < len(text) and all(term.is_shape for term in terms(rest)) and bool(scratch.role or rest)


def _take_count_direction(text: str, found: Description) -> str:
    direction = grammar.COUNTED_FROM.search(text)
    if not direction or not grammar.ORDINAL.search(text):
        return text
    end = (direction[1] or direction[2]).lower()
    found.axis = "x" if end in ("left", "right", "左", "右") else "y"
    found.order = -1 if end in ("right", "bottom", "end", "右", "下") else 1
    return _without(text, direction)


def _take_modifiers(text: str, found: Description) -> str:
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
    if (dialog := grammar.DIALOG.match(text)) and text[dialog.end() :].strip():
        found.in_dialog, text = True, text[dialog.end() :].removeprefix("'s")
    return re.sub(r"^(?:[的\s,]|那个|这个)+|[的\s,]+$|\bone$", "", text).strip()


def _take(table: Mapping[_Key, re.Pattern[str]], text: str) -> tuple[_Key | None, str]:
    for key, pattern in table.items():
        if match := _modifier(pattern, text):
            return key, _without(text, match)
    return None, text


def _modifier(pattern: re.Pattern[str], text: str) -> re.Match[str] | None:
    """A match that describes the target and is not part of its label."""
    for match in pattern.finditer(text):
        before, after = text[: match.start()], text[match.end() :].strip()
        if has_han(match[0]):
            # "红色" and "顶部" begin labels too, but then neither 的 nor a role follows.
            if after.startswith("的") or _SLOT.match(after) or _names_a_kind(after) or pattern is grammar.REGION:
                return match if after or before else None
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


def _take_role(text: str, found: Description) -> str:
    # The earliest match is the longest: "check box" rather than "box".
    matches = [(match.start(), role) for role, pattern in grammar.ROLES.items() if (match := pattern.search(text))]
    if matches:
        start, role = min(matches, key=lambda match: match[0])
        rest = text[:start].strip()
        is_object = role not in ("button", "icon", "logo") and grammar.DETERMINER.search(rest) and rest[0].islower()
        if not is_object and not (role == "tab" and re.search(r"\bnew$|新建?的?$|关闭$", rest, re.IGNORECASE)):
            found.role = role
            return rest.removesuffix("的").removesuffix("'s").strip()
    # The role may lead: "title asking whether...", "标题“温馨提示”".
    lead = re.match(
        r"([a-z]+)(?= (?:of|with|that|for|to|about|\w+ing) | [A-Z\ue000-\ue0ff])|(.{2,3}) ?(?=[\ue000-\ue0ff])", text
    )
    for role, pattern in grammar.ROLES.items():
        if lead and pattern.fullmatch(lead[0].strip()) and lead[0] not in ("switch", "toggle", "sign"):
            found.role = role
            return re.sub(r"^(?:of|with|that|for|to|about|\w+ing) ", "", text[lead.end() :].strip())
    return text


def _place(region: str, found: Description) -> None:
    if grammar.TOP.search(region) or grammar.BOTTOM.search(region):
        found.y = 1.0 if grammar.BOTTOM.search(region) else 0.0
    if grammar.LEFT.search(region) or grammar.RIGHT.search(region):
        found.x = 1.0 if grammar.RIGHT.search(region) else 0.0
    elif grammar.MIDDLE.search(region):
        found.x = 0.5
        found.y = 0.5 if found.y is None else found.y
    found.in_dialog |= bool(grammar.DIALOG.search(region))


def _number(ordinal: str) -> int:
    if digits := re.search(r"\d+", ordinal):
        return int(digits[0])
    if has_han(ordinal):
        return grammar.CHINESE_NUMERALS.index(ordinal[1]) + 1
    return grammar.ORDINAL_WORDS.index(ordinal.lower()) + 1


def _without(text: str, match: re.Match[str]) -> str:
    return f"{text[: match.start()].rstrip()} {text[match.end() :].lstrip('的 ')}".strip()
