"""Find the controls that must not be tapped, because only their place tells them from a sensitive one."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Hashable, Mapping

from grounding.perception.nodes import control_of
from grounding.text.sensitive import SENSITIVE_ACTIONS, action_of, is_readable, purposes
from grounding.translation.pairing import Pair
from grounding.translation.phrases import Phrase

_SURELY_SENSITIVE, _CONFIRMING = 0.9, 0.8
_LONGEST_LABEL = 3  # words of a drawn text
_SPEECH = re.compile(r"[,.…](?:\s|$)|[，。]")


def risky_guesses(pairs: Mapping[Phrase, Pair]) -> dict[str, str]:
    """Return the live wordings of such controls, each with the recorded label of the sensitive one that it may be."""
    alike: dict[Hashable, dict[str, tuple[Phrase, Phrase]]] = defaultdict(dict)
    for was, (now, _, is_vouched_for) in pairs.items():
        if not is_vouched_for and _is_a_control(was, now) and (was.row is None or was.row != now.row):
            alike[was.kind][was.wording] = was, now
    guesses: dict[str, str] = {}
    for group in (list(each.values()) for each in alike.values()):
        for was, now in group:
            rivals = [other for _, other in group if other is not now]
            if _is_sensitive(was.text, _SURELY_SENSITIVE) and not _is_told_apart(was, now, rivals):
                guesses |= {each.wording: was.text for each in (now, *rivals)}
    return guesses


def _is_told_apart(was: Phrase, now: Phrase, rivals: list[Phrase]) -> bool:
    """Whether a control has an id of its own, or is the only one whose label names the recorded action."""
    if was.node and was.node.resource_id and not rivals:
        return True
    naming = [it for it in (now, *rivals) if is_readable(it.text) and action_of(it.text) == action_of(was.text)]
    return [it for it in naming if _is_sensitive(it.text, _CONFIRMING)] == [now]


def _is_sensitive(label: str, least: float) -> bool:
    return sum(map(purposes(label).__getitem__, SENSITIVE_ACTIONS)) >= least


def _is_a_control(was: Phrase, now: Phrase) -> bool:
    """Whether a phrase may be a control's label. In pixels any short text may, unless it is a line of dialogue."""
    if was.node:
        return not was.node.editable and control_of(was.node) is not None
    return len(was.text.split()) <= _LONGEST_LABEL and not _SPEECH.search(f"{was.text} {now.text}")
