"""Consent: a tap may do what its author saw or wrote, and no more.

Each function here answers `Locator.objection` for one way of naming a target.
"""

from __future__ import annotations

import re
from dataclasses import replace

from agent.interaction import consent_wording as read
from agent.interaction.consent_wording import Wording
from agent.language.label_changes import adds_a_price, adds_a_sensitive_action, label_change, question_change
from agent.session import Session
from devices.change import same_tree
from devices.geometry import Box, Point
from devices.normalise import normalise
from devices.screen import Screen
from grounding.description.model import Description
from grounding.description.parser import parse
from grounding.healing.pixels.extent import control_at
from grounding.healing.pixels.label_reader import says_the_same
from grounding.perception.answer import Answer, Match, Obstacle
from grounding.perception.nodes import role_of, text_of
from grounding.perception.screen_model import ScreenModel
from grounding.perception.tree import is_spoken_only
from grounding.text.comparison import mentions
from grounding.text.sensitive import action_of, actions_in, has_price, purpose_of
from grounding.text.values import without_values
from grounding.text.words import compact

_MOST_WORDS_ON_A_BUTTON = 5  # an outlined shape with more is a speech bubble
_TALLEST_BUTTON = 120  # screen units; a taller view is a card, whose words may run together


def objection_to_written(session: Session, description: str, match: Match) -> Obstacle | None:
    """Object if the control says more than the description that found it."""
    wording = _wording_of(session, match)
    label, description = wording.label, session.parameters.expand(description)
    if not label or normalise(label) == normalise(description):
        return None
    asked = parse(description, [wording.title])
    if _gives_a_label(asked, match):
        written = wording.title if mentions(description, wording.title) else asked.phrase
        change = None if mentions(description, label) else label_change(written, label)
    else:
        # It was described by its looks, place or purpose, so only a payment or the like can be a surprise.
        action = action_of(label) if _shows_text(match) else None
        is_unasked = action and action not in session.settings.allow and adds_a_sensitive_action(asked.phrase, label)
        is_dearer = action == "pay" and has_price(description) and adds_a_price(description, label)
        change = "another price than" if is_dearer else "another action than" if is_unasked else None
    return _objection(f'now reads "{label}", which is {change} what was written', change)


def objection_to_recorded(session: Session, was: Screen, point: Point, name: str, match: Match) -> Obstacle | None:
    """Object if the control, or the question that it answers, says more than it did on the recorded screen."""
    now = session.screen
    has_trees = match.node is not None and was.hierarchy.has_usable_tree
    if same_tree(was, now) if has_trees else was.image == now.image:
        return None
    old, new = session.grounder.screen_model(was), session.grounder.screen_model(now)
    if has_trees and match.node and (hit := old.hit(point)):
        seen, live = read.wording_in_tree(old, hit.node), read.wording_in_tree(new, match.node)
        button = (hit.control or hit.node).box
    elif was.image is None or now.image is None:
        return None
    else:
        button = read.text_box_at(old, point)
        if read.looks_the_same(old, new, button.union(read.text_box_at(new, match.point))):
            seen = live = Wording(name)
        else:
            seen, live = read.wording_in_pixels(old, point), read.wording_in_pixels(new, match.point)
            if says_the_same(seen.whole, live.whole) and not adds_a_price(seen.whole, live.whole):
                live = seen
    if live != seen and live.label not in (seen.title, *seen.others):
        change = label_change(seen.label or name, live.label)
        if objection := _objection(f'now reads "{live.label}", which is {change} what was recorded', change):
            return objection
    return _objection_to_question(session, (old, button), (new, match.box), live.title)


def objection_to_point(session: Session, point: Point, aims_at_a_control: bool) -> Obstacle | None:
    """Object to a tap that names no target.

    `tap anywhere` may land on no control at all. Bare coordinates are meant for one, but cannot say which, so that one
    may do nothing sensitive.
    """
    model = session.grounder.screen_model(session.screen)
    wording, button = _control_at(model, point)
    actions = {action_of(wording.label)} if button or has_price(wording.label) else set()
    if button and purpose_of(wording.title) == "agree":
        actions |= actions_in(" ".join(read.question_above(model, button)))
    is_unasked = actions - {None, *session.settings.allow}
    if is_unasked or (button and not aims_at_a_control):
        control = f'"{wording.label}"' if wording.label else "a control"
        return Obstacle("not consented", f"would land on {control}, which the step does not name")
    return None


def marked_if_by_meaning(session: Session, description: str, answer: Answer) -> Answer:
    """Mark a match as healed if the description gives a label, and the control shows other words."""
    match, description = answer.match, session.parameters.expand(description)
    if match is None or not _shows_text(match) or compact(match.label) == compact(description):
        return answer
    asked = parse(description, [match.label])
    said = [match.label, *(text for n in match.node.walk() for text in (n.text, n.description))] if match.node else []
    if not _is_a_label(asked) or any(_holds(text, asked) for text in (match.label, *said)):
        return answer
    return replace(answer, match=replace(match, method="healed", evidence=f'"{asked.phrase}" matched by meaning'))


def _objection_to_question(
    session: Session, was: tuple[ScreenModel, Box], now: tuple[ScreenModel, Box], label: str
) -> Obstacle | None:
    """Object if a button now answers another question. `was` and `now` are each a screen and the button's box."""
    if not now[0].screen.hierarchy.has_usable_tree:
        is_unchanged = read.looks_the_same(was[0], now[0], read.question_area(*was).union(read.question_area(*now)))
        if is_unchanged or not (read.is_in_a_dialog(*now) or purpose_of(label) == "agree"):
            return None
    elif purpose_of(label) != "agree" and not (read.may_ask(was[0]) or read.may_ask(now[0])):
        return None  # which saves looking for a dialog in the pixels
    if purpose_of(label) in ("navigate", "decline"):
        return None
    before, after = read.question_above(*was), read.question_above(*now)
    if before == after:
        return None
    agrees_in_a_dialog = purpose_of(label) == "agree" and read.is_in_a_dialog(*now)
    if not (agrees_in_a_dialog or any(map(read.is_a_question, before + after))):
        return None
    change = question_change(before, after, session.grounder.meaning)
    asks = f'now answers "{" ".join(after)}", which is {change} the recorded "{" ".join(before)}"'
    return _objection(asks, change)


def _objection(reason: str, change: str | None) -> Obstacle | None:
    return Obstacle("not consented", reason) if change else None


def _wording_of(session: Session, match: Match) -> Wording:
    """Return the words of a match's control, with the text that was matched as its title."""
    model = session.grounder.screen_model(session.screen)
    if match.node and role_of(match.node) in ("field", "slider"):
        return Wording()
    is_a_toggle = match.node is not None and role_of(match.node) == "toggle"
    if match.node and is_a_toggle and (not text_of(match.node) or is_spoken_only(match.node, session.screen)):
        return Wording(match.label)  # its caption: the name of a checkbox that draws no text may be that of an icon
    if match.node and match.method != "ocr" and session.screen.hierarchy.has_usable_tree:
        listed = read.wording_in_tree(model, match.node)
        texts = [listed.title, *listed.others]
        title = match.label if listed.title or match.node.label else ""
        if compact(without_values(listed.title, "")) == compact(title) and adds_a_price(title, listed.title):
            title = listed.title  # the match is the words alone, of a label that also has a price
        elif match.node.box.height <= _TALLEST_BUTTON:
            title = _whole_label(title, (match.node.text or match.node.description).splitlines())
    else:
        part = model.candidate_at(match.point)
        parts = model.parts_of(part) if part else []
        texts = [each.text for each in parts if each.control]
        title = match.label if any(each.text for each in parts) and all(c.kind != "field" for c in parts) else ""
        title = _whole_label(
            title, [each.text for each in parts if each.control and each.box.height <= _TALLEST_BUTTON]
        )
    return Wording(title, tuple(text for text in texts if title and text and not mentions(title, text)))


def _whole_label(matched: str, lines: list[str]) -> str:
    """Return the line that the matched words only begin, as "Renew plan" does "Renew plan and pay", or those words."""
    goes_on = re.compile(rf"{re.escape(normalise(matched))}(?: (?![|·•/])| ?\()")
    return next((line.strip() for line in lines if matched and goes_on.match(normalise(line))), matched)


def _control_at(model: ScreenModel, point: Point) -> tuple[Wording, Box | None]:
    """Return the words at a point, and the box of the control there, if there is one."""
    hit = model.hit(point)
    if hit and (hit.control or hit.node.label):
        return read.wording_in_tree(model, hit.node), hit.control.box if hit.control else None
    if model.screen.image is None:
        return Wording(), None
    shape = control_at(model.frame, model.frame.spot(point))
    if shape.kind not in ("outlined", "ink"):
        return Wording(), None
    wording, box = read.wording_in_pixels(model, point), model.frame.box(shape.rect)
    is_short = len(wording.title.split()) <= _MOST_WORDS_ON_A_BUTTON
    if shape.kind == "outlined":
        is_a_button = is_short and (bool(wording.title) or read.is_in_a_dialog(model, box))
    else:  # bare words, which may be a line of a story
        is_a_button = is_short and not wording.title.endswith((".", "!", "…")) and _acts(wording.title)
    return (wording, box) if is_a_button else (Wording(), None)


def _acts(label: str) -> bool:
    return bool(action_of(label)) or (len(label.split()) == 1 and purpose_of(label) == "agree")


def _gives_a_label(asked: Description, match: Match) -> bool:
    """Whether the description names its target by words on it, rather than by its looks, place or purpose."""
    if _is_a_label(asked):
        return _shows_text(match) or _holds(match.label, asked)
    return bool(asked.phrase) and asked.role != "icon" and _shows_text(match) and _holds(match.label, asked)


def _is_a_label(asked: Description) -> bool:
    return bool(asked.label) or (asked.bare and asked.is_short and not asked.purpose)


def _holds(text: str, asked: Description) -> bool:
    return any(
        mentions(text, words) or compact(text) == compact(words) for words in (asked.label, asked.phrase) if words
    )


def _shows_text(match: Match) -> bool:
    """Whether the match has words that a person sees, and not only a content description or an id."""
    if match.method == "ocr" or match.node is None:
        return match.method not in ("icon", "shape")
    return not match.node.editable and any(map(text_of, match.node.walk()))
