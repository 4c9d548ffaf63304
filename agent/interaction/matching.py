"""Match one element, or one text, against the id and the words that a target gives."""

from __future__ import annotations

from devices.errors import UsageError
from devices.geometry import WHOLE_SCREEN
from devices.keyboard import typed_text
from devices.normalise import normalise
from grounding.perception.answer import Match
from grounding.perception.nodes import takes_taps, text_of
from grounding.text.words import holds_phrase
from tasks.flows.selector import Selector, Target

_PATTERN_SECONDS = 2


def texts_of(element: Match) -> list[str]:
    """Return an element's text, content description and hint."""
    node = element.node
    return (
        [text for text in (node.text, text_of(node), node.description, node.hint) if text] if node else [element.label]
    )


def text_in(element: Match) -> str:
    """Return what an element shows. A view with no text of its own shows the texts inside it."""
    node = element.node
    if node is None or element.method == "ocr":
        return element.label
    if node.editable:
        return typed_text(node)
    return node.text.strip() or " ".join(filter(None, map(text_of, node.walk()))) or node.description


def full_match(pattern: str, text: str) -> dict[str, str] | None:
    """Match the whole text, in any case. Returns the named groups, or None. A text equal to the pattern matches."""
    import regex  # slow to import

    try:
        forms = dict.fromkeys((text, " ".join(text.split()), normalise(text)))
        flags = regex.IGNORECASE | regex.DOTALL | regex.MULTILINE
        matches = (regex.fullmatch(pattern, form, flags, timeout=_PATTERN_SECONDS) for form in forms)
        found = next(filter(None, matches), None)
    except TimeoutError:
        raise UsageError(f"The pattern {pattern} takes over {_PATTERN_SECONDS} s on one text. Simplify it.") from None
    return found.groupdict("") if found else {} if normalise(pattern) == normalise(text) else None


def names_words(target: Target, text: str, loose_spacing: bool = False) -> bool:
    """Whether a target names a text of which nothing is known but its words, such as a toast."""
    if isinstance(target, str):
        return holds_phrase(text, target, loose_spacing)
    return target.is_words_alone and has_identity(Match(WHOLE_SCREEN.center, WHOLE_SCREEN, text, 1.0, "toast"), target)


def has_identity(element: Match, selector: Selector) -> bool:
    """Whether the element has the selector's id and words. Without either, it has to show something or take taps."""
    node, texts = element.node, texts_of(element)
    ids = [node.resource_id, node.id_name] if node and node.resource_id else []
    if selector.id and selector.id.lower() not in map(str.lower, ids):
        return False
    if selector.id_matches and all(full_match(selector.id_matches, name) is None for name in ids):
        return False
    if selector.text is not None and not _is_text_of(selector.text, element):
        return False
    if selector.text == "" and not (has_an_id(selector) or (node and node.editable)):
        return False  # every layout has no text
    if selector.matches and all(full_match(selector.matches, text) is None for text in texts or [""] * bool(ids)):
        return False
    is_named = has_an_id(selector) or has_words(selector) or bool(selector.has)
    return is_named or node is None or bool(texts) or takes_taps(node) or node.checkable


def has_an_id(selector: Selector) -> bool:
    return bool(selector.id or selector.id_matches)


def has_words(selector: Selector) -> bool:
    return selector.text is not None or bool(selector.matches)


def _is_text_of(text: str, element: Match) -> bool:
    if element.node is None:  # OCR adds and drops spaces
        return normalise(text).replace(" ", "") == normalise(element.label).replace(" ", "")
    return normalise(text) in map(normalise, texts_of(element)) if text else not text_in(element)
