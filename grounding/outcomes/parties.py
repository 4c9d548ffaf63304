"""Compares whom a result names: an account or a card, an e-mail address, a phone number, or a recipient."""

from __future__ import annotations

import re
from collections.abc import Iterator

from grounding.outcomes.comparison import Comparison
from grounding.outcomes.differences import Difference
from grounding.outcomes.entries import is_money
from grounding.outcomes.message_kinds import kind_of_text
from grounding.outcomes.texts import ScreenText
from grounding.text.labels import agree
from grounding.text.words import compact

_ACCOUNT = re.compile(
    r"(?:[•●·.x]{2,}|[*…]|\b(?:ending|ends)(?: in| with)?|endet auf|termina\w* (?:en|em|par)|尾号|末尾"
    r"|\b(?:account|acct|iban|savings|checking|card|debit|visa|mastercard|amex|\w*konto|karte|cuenta|tarjeta|compte"
    r"|carte|conta|cartão|conto|carta|сч[её]т|карта))"
    r"(?: (?:no\.?|nr\.?|number))?[ :(#-]{0,3}((?:[A-Z]{2})?\d[\d -]{2,}\d)(?![.,]?\d|%)",
    re.IGNORECASE,
)
_MASK = re.compile(r"(?:\bx+|(?:ending|\bends) ?(?:in|with)?|endet auf|termina\w* (?:en|em|par)) ?(?=\d{4})", re.I)
_EMAIL = re.compile(r"([\w.+*•-]+@[\w-]+(?:\.[\w-]+)+)")
_PHONE = re.compile(r"(\+\d[\d ()-]{7,}\d)")
_WORD = r"(?!\w+day\b)[A-ZÀ-Þ][\w'-]+"  # with a capital, and no day of the week
_NAME = re.compile(rf"\b(?i:to|from|recipient|payee|beneficiary|empfänger):? (@\w+|(?:\d+ )?{_WORD}(?: {_WORD})*)")
_SENDING = re.compile(r"\b(?:sen[dt]|paid|transfer|deliver|ship|recipient|payee|beneficiary|empfänger)|^(?:to|from)\b")


def party_differences(step: Comparison) -> Iterator[Difference]:
    """Yield each account, card, address or name that differs.

    They look like generated ids, but have to stay the same.
    """
    for recorded, live in step.end.successors.items():
        if recorded.key == live.key or recorded.role == "field" or "${" in recorded.text:
            continue
        if step.is_content(recorded) or not step.end.is_same_row(recorded) or not step.is_brought_up(recorded):
            continue
        was, now = step.end.old.with_caption(recorded), step.end.new.with_caption(live)
        is_other = _is_another_address(was, now) or (_is_another_name(was, now) and _names_a_party(recorded, was))
        if is_other and not step.is_volatile(live):
            message = f'It shows "{live.text}" instead of "{recorded.text}".'
            yield step.difference(True, "party", message, recorded, live)


def is_masked_otherwise(was: str, now: str) -> bool:
    """Whether two texts differ only in how they hide an account's number: "Visa *4242", "Visa ending in 4242"."""
    ours, theirs = (_MASK.sub(" ", text) for text in (was, now))
    return (ours, theirs) != (was, now) and compact(ours) == compact(theirs)


def _names_a_party(text: ScreenText, said: str) -> bool:
    """Whether "to" or "from" is about where something goes, as it is not in "Ready to Go" or in a banner."""
    is_payment = any(map(is_money, text.values)) and kind_of_text(text) != "banner"
    return text.role != "control" and (is_payment or _SENDING.search(said.lower()) is not None)


def _is_another_address(was: str, now: str) -> bool:
    for pattern in (_ACCOUNT, _EMAIL, _PHONE):
        ours, theirs = (list(map(compact, pattern.findall(text))) for text in (was, now))
        for old, new in zip(ours, theirs, strict=False):
            is_hidden_otherwise = pattern is not _EMAIL and (old.endswith(new) or new.endswith(old))
            if old != new and not is_hidden_otherwise:
                return True
    return False


def _is_another_name(was: str, now: str) -> bool:
    """Whether two texts name different parties. A name may be shortened or have a synonym ("to Cart", "to Basket")."""
    pairs = zip(_NAME.findall(was), _NAME.findall(now), strict=False)
    return any(
        not (f"{old} ".startswith(f"{new} ") or f"{new} ".startswith(f"{old} ") or agree(old.lower(), new.lower()))
        for old, new in pairs
    )
