"""Descriptions whose words cannot be checked on the screen, such as "the picture of a cat".

Role and place decide for those.
"""

from __future__ import annotations

from grounding.description.model import Description
from grounding.perception.candidates import Kind
from grounding.perception.icons.concepts import lexicon as icon_lexicon
from grounding.ranking.text_match import TextMatcher
from grounding.text.vocabulary import terms


def kinds_needing_no_label(asked: Description, matcher: TextMatcher, as_anchor: bool) -> tuple[Kind, ...]:
    """Return the kinds of candidate that may match the description without showing its words."""
    if not terms(asked.phrase) or asked.quoted:
        return ()
    if asked.role is None:
        return ("text",) if _is_a_category(asked) else ()
    nameable = icon_lexicon().fit(asked.phrase).max() >= 0.9
    if asked.role == "logo":
        return () if nameable and not (asked.label and matcher.names_are_on_screen()) else ("picture", "icon")
    if asked.role == "picture":
        return ("picture", "icon") if matcher.names_are_on_screen() else ()
    if asked.label or asked.names or not (asked.relations or as_anchor):
        return ()
    if asked.role == "icon" and not nameable and any(relation.side != "within" for relation in asked.relations):
        return ("icon",)
    # "The theme button under Light": a heading names the whole group.
    names_a_group = matcher.is_a_heading and asked.role in ("button", "item") and not as_anchor
    acts = any(term.is_action for term in terms(asked.phrase))
    return ("text",) if asked.role in ("text", "heading") or (names_a_group and not acts) else ()


def _is_a_category(asked: Description) -> bool:
    """Whether the phrase names a kind of thing, not a label, as "store" does in "the store right of Acme"."""
    plain = asked.article and not (asked.label or asked.names) and len(terms(asked.phrase)) == 1
    placed = any(r.side not in ("within", "beside") and r.anchor.label for r in asked.relations)
    return plain and placed and not any(term.is_action or term.is_shape for term in terms(asked.phrase))
