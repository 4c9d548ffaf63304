"""Parsing a description into its target and the neighbours that place it."""

from __future__ import annotations

import re
from collections.abc import Iterable

from grounding.description import grammar
from grounding.description.grammar import Side
from grounding.description.model import Description, Relation
from grounding.description.modifiers import take_count_direction, take_modifiers, take_role, take_row
from grounding.description.purposes import leads_with_a_verb, sign_in_methods
from grounding.text.vocabulary import terms
from grounding.text.words import HAN, has_han, words

_FIRST_SLOT = 0xE000
# A description beyond these limits is taken as a literal label, since parsing it would take cubic time.
_LONGEST_PARSED = 500
_MOST_LINKS = 12
_PROPER_NAME = re.compile(r"(?<![\w'])(?:[A-Z][\w'!]+|[a-z]+[A-Z]\w*)(?: (?:[A-Z][\w'!]*|\d+\w*))*", re.ASCII)
_LATIN_RUN = re.compile(r"[A-Za-z][A-Za-z\d' .-]*[A-Za-z\d]")
_APPOSITION = re.compile(r"^((?:the |[a-z第]).*?)[,，:]\s*([A-Z\d\ue000-\ue0ff].*)$")


def parse(description: str, labels: Iterable[str] = ()) -> Description:
    """Parse a description.

    `labels` are the labels on the screen. Where the description repeats one, such as "Green tea", its words are not
    read as a colour, a place or other grammar.
    """
    if len(description) > _LONGEST_PARSED:
        return Description(written=description, phrase=description, label=description, quoted=True)
    return _Parser(description, labels).parse()


class _Parser:
    def __init__(self, text: str, labels: Iterable[str]) -> None:
        self._quotes: list[str] = []
        text = " ".join(grammar.SLOT.sub("", text).replace("’s", "'s").split()).rstrip(".。")
        self._text = grammar.QUOTED.sub(lambda quote: self._hide_quote(next(filter(None, quote.groups()))), text)
        for label in sorted({" ".join(label.split()) for label in labels}, key=len, reverse=True):
            if len(label) <= len(self._text) and _looks_like_grammar(label):
                pattern = rf"(?<![^\W{HAN}]){re.escape(label)}(?![^\W{HAN}])"
                self._text = re.sub(pattern, lambda seen: self._hide_quote(seen[0]), self._text, flags=re.IGNORECASE)

    def parse(self) -> Description:
        text = grammar.OPENING.sub("", grammar.COMMAND.sub("", self._text))
        text = grammar.ONE_OF.sub(" ", grammar.NOT_WANTED.sub("", text) or text)
        if apposition := _APPOSITION.match(text):  # "the end date, Jun 4"
            text = self._hide_quote(self._restore_quotes(apposition[2]))
        return self._description(text)

    def _hide_quote(self, quoted: str) -> str:
        """Swap a quote for one placeholder character, so that no pattern matches inside it."""
        self._quotes.append(quoted)
        return chr(_FIRST_SLOT + min(len(self._quotes) - 1, 0xFF))

    def _restore_quotes(self, text: str) -> str:
        return " ".join(grammar.SLOT.sub(lambda slot: f" {self._quotes[ord(slot[0]) - _FIRST_SLOT]} ", text).split())

    def _description(self, text: str) -> Description:
        found = Description()
        text = self._take_relations(take_count_direction(take_row(text, found), found), found)
        self._read_target(text, found)
        if found.x is not None and any(relation.side == "within" for relation in found.relations):
            found.y = None  # the top right of a card may be anywhere down the screen
        return found

    def _take_relations(self, text: str, found: Description) -> str:
        while split := _split_at_relation(text):
            text, side, rest = split
            self._add_relation(side, rest, found)
        return text

    def _add_relation(self, side: Side, text: str, found: Description) -> None:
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
        found.article = bool(grammar.ARTICLE.match(text))
        text = grammar.ARTICLE.sub("", text)
        if text[:1].isupper() and not found.article and _only_grammar(text):
            text = text[0].lower() + text[1:]  # "Second result", but not "Second Life"
        if called := grammar.CALLED.search(text):
            text = f"{self._hide_quote(self._restore_quotes(text[called.end() :]))} {text[: called.start()]}"
        text = take_modifiers(text, found)
        if not found.bare and has_han(text):
            text = grammar.LEADING_CONTAINER.sub("", text)
        found.written = self._restore_quotes(text)
        text = take_role(text, found)
        if not found.role and not found.bare and grammar.VALUE.search(text):
            found.role = "text"
        found.typing = bool(grammar.TYPING.match(text))
        if found.role == "item" and not text and found.y in (0, 1) and found.x is None and not found.order:
            found.order, found.y = (-1 if found.y else 1), None  # "the top result"
        found.phrase = self._restore_quotes(text.replace("的", " ") if grammar.SLOT.search(text) else text)
        self._find_label(text, found)

    def _find_label(self, text: str, found: Description) -> None:
        quoted = [self._restore_quotes(slot) for slot in grammar.SLOT.findall(text)]
        unquoted = grammar.SLOT.sub(" ", text)
        sentence = bool(grammar.DETERMINER.search(unquoted)) and not found.role
        if quoted and len(terms(unquoted)) <= 2 and not any(term.is_action for term in terms(unquoted)):
            found.label, found.quoted = " ".join(quoted), True
        elif re.match(r"[a-z]?[A-Z]|\d", text) and not sentence and not has_han(text):
            found.label = found.phrase
        else:
            names = _LATIN_RUN.findall(unquoted) if has_han(text) else _PROPER_NAME.findall(unquoted[1:])
            found.names = quoted + names + sign_in_methods(unquoted)
        said = terms(found.phrase)
        short = len(words(found.phrase)) <= (6 if has_han(found.phrase) else 3)
        found.is_short = bool(said) and short and not sentence and (found.role is not None or not found.article)
        leads = leads_with_a_verb(found.phrase)
        found.purpose = not (found.role or found.label or found.article) and (leads or not short or sentence)
        if sentence and text[0].isupper():  # "Customize the feed" may well be a label
            found.is_short, found.purpose = True, False


def _split_at_relation(text: str) -> tuple[str, Side, str] | None:
    """Split "Add next to Cocoa" into the target, the side and the anchor. Return None if it has no relation."""
    chinese = has_han(text)
    sides = grammar.CHINESE_SIDES if chinese else grammar.ENGLISH_SIDES
    links = [(side, link) for side, pattern in sides.items() for link in pattern.finditer(text)]
    splits = []
    for side, link in links if len(links) <= _MOST_LINKS else ():
        before, after = text[: link.start()].strip(), text[link.end() :].strip()
        if before and after and not _is_not_a_relation(side, text, link):
            splits.append((-link.end() if chinese else link.start(), -len(link[0]), side, before, after))
    if not splits:
        return None
    *_, side, before, after = min(splits)
    return (after, side, before) if chinese else (before, side, after)


def _is_not_a_relation(side: Side, text: str, link: re.Match[str]) -> bool:
    """Whether a preposition belongs to a region ("in the top bar") or to a verb ("sign in", "turn on")."""
    before, after = text[: link.start()], text[link.end() :]
    if has_han(text):
        is_extreme = link[0].startswith("最") and grammar.REGION.fullmatch(before.strip())
        return bool(is_extreme) or (side == "between" and not re.search("[和与]", before))
    for region in grammar.REGION.finditer(text):
        if region.start() <= link.start() + 1 and link.end() - 1 <= region.end():
            return True
        if side in ("left", "right") and region.start() < link.start() < region.end() and " the " not in link[0]:
            return True
    has_role = any(pattern.search(before) for pattern in grammar.ROLES.values())
    named = bool(re.match(r"(?:the )?[A-Z\d\ue000-\ue0ff]", after))
    if side != "within":
        # "Find a shop near me" is a purpose, all of it.
        acts = before[0].islower() and any(term.is_action or term.weight < 0.5 for term in terms(before)[:1])
        is_purpose = acts and len(before.split()) > 2 and not grammar.ARTICLE.match(before)
        return is_purpose and not (has_role or named or grammar.ARTICLE.match(after))
    if not (named or re.match("the |this ", after) or (has_role and link[0].strip() in ("in", "inside", "within"))):
        return True
    said = terms(before + link[0])
    if said and said[-1].text.endswith(link[0].rstrip()):
        return True
    # In "remove it from the cart" or "picture of the cat" the second half is part of the meaning.
    loose = link[0].strip() in ("of", "for", "from")
    if loose:
        only_role = any(pattern.fullmatch(grammar.ARTICLE.sub("", before)) for pattern in grammar.ROLES.values())
        if grammar.ORDINAL.search(after):
            return False
        return only_role or not (named and (has_role or grammar.ARTICLE.match(before)))
    return bool(grammar.DETERMINER.search(grammar.ARTICLE.sub("", before))) and not named


def _looks_like_grammar(label: str) -> bool:
    """Whether parsing would break this label up, as it would "Green tea" or "Back to top"."""
    if len(words(label)) < (3 if has_han(label) else 2):
        return False
    if len(words(label)) <= 5 and any(
        pattern.search(label) for pattern in (grammar.CONTAINER, *grammar.ROLES.values())
    ):
        return not any(
            grammar.ROLES[role].search(label) for role in ("button", "field", "icon", "toggle", "tab", "logo")
        )
    patterns = [grammar.REGION, grammar.ORDINAL, grammar.COMMAND, *grammar.COLOURS.values(), *grammar.SIZES.values()]
    patterns += [*grammar.EXTREMES.values(), *grammar.ENGLISH_SIDES.values(), *grammar.CHINESE_SIDES.values()]
    return any(pattern.search(label) for pattern in patterns) or "," in label


def _only_grammar(text: str) -> bool:
    """Whether the text is only modifiers and a role or shape, as "Second result" is."""
    scratch = Description()
    plain = take_modifiers(text[0].lower() + text[1:], scratch)
    rest = take_role(plain, scratch)
    return len(plain) < len(text) and all(term.is_shape for term in terms(rest)) and bool(scratch.role or rest)
