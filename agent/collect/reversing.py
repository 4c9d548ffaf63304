"""Take back one action on the phone. That is quicker than a replay, and does not do the flow's steps a second time."""

from __future__ import annotations

from agent.exploration import lexicon
from agent.language.sensitive_actions import mentioned_acts
from agent.moves import Move
from agent.session import Session
from devices.actions import Action, Back, Click, Enter, Home, Input, LongPress, Open, Swipe, Wait, parse_action
from devices.hierarchy import Node, is_launcher
from devices.keyboard import typed_text
from devices.screen import Screen
from devices.scrolling import is_scroll
from grounding.outcomes.transition import Transition
from grounding.perception.layers import Layers
from grounding.text.sensitive import only_navigates
from tasks.parameters import literal, references
from tasks.records import Step


def is_at(session: Session, screen: Screen) -> bool:
    """Whether the phone shows a recorded screen, down to its texts, its focus and how far it is scrolled."""
    now = session.parameters.scrub_screen(session.screen)
    return now.package == screen.package and not session.judge.had_effect(Transition(screen, now))


def reverse_action(session: Session, action: Action, before: Screen) -> bool:
    """Try to get back to the screen from `before` an action, and return whether the phone shows it now."""
    field = before.hierarchy.focused_field
    if isinstance(action, Wait):
        return True
    if isinstance(action, Input) and (not field or field.password or references(f"{action.text} {field.text}")):
        return False  # one secret looks like another
    if not is_at(session, before) and (opposite := _opposite(session, action, before)):
        session.step(Move(opposite))
    return is_at(session, before)


def may_have_changed_data(session: Session, step: Step, before: Screen | None, after: Screen | None) -> bool:
    """Whether going back may not undo a step. A tap may have done anything, unless it plainly led to another place."""
    action = parse_action(step.action or "DONE")
    if not isinstance(action, Click):
        return isinstance(action, Enter)
    if not (before and after) or step.toast or _names_a_change(step.description):
        return True
    if before.hierarchy.has_usable_tree:
        control = hit.control if (hit := Layers(before.hierarchy).hit(action.point)) else None
        if control is None or control.editable or _earlier_choice(before, after):
            return False
        if control.kind.endswith("Button") and control.text:
            return True
    label = step.description.partition(" next to ")[0]
    return not only_navigates(label) or session.healer.same_screen(before, after)


def _names_a_change(words: str) -> bool:
    label, on_a_row, _ = words.partition(" next to ")
    return bool(
        lexicon.CHANGES.search(label) or mentioned_acts(label) or (on_a_row and lexicon.MAY_CHANGE.search(label))
    )


def _opposite(session: Session, action: Action, before: Screen) -> Action | None:
    now, field = session.screen, before.hierarchy.focused_field
    if before.package and before.package != now.package:
        return Home() if is_launcher(before.package) else Open(before.package)
    if isinstance(action, Input) and field:
        return Input(literal(typed_text(field)))
    if isinstance(action, Swipe):
        return Swipe(action.end, action.start, action.ms) if is_scroll(now, action) else None
    if isinstance(action, Click) and (choice := _earlier_choice(before, now)):
        return Click(choice.box.center)
    has_keyboard_come = now.hierarchy.keyboard and not before.hierarchy.keyboard
    has_led_on = has_keyboard_come or not session.healer.same_screen(before, now)
    return Back() if isinstance(action, Click | LongPress | Enter) and has_led_on else None


def _earlier_choice(before: Screen, now: Screen) -> Node | None:
    """The tab or option that was chosen before, or else the switch that has been turned on since."""

    def identity(node: Node) -> object:
        return node.class_name, node.resource_id, node.label, node.bounds

    def is_on_top(node: Node) -> bool:
        return bool((hit := layers.hit(node.box.center)) and node in (hit.node, *hit.node.ancestors()))

    layers, was_on = Layers(now.hierarchy), {identity(n): n.selected or n.checked for n in before.hierarchy.app_nodes}
    flipped = [node for node in now.hierarchy.app_nodes if was_on.get(identity(node)) is not None]
    flipped = [node for node in flipped if was_on[identity(node)] != (node.selected or node.checked)]
    flipped = [node for node in flipped if (node.checkable or not node.selected) and is_on_top(node)]
    return min(flipped, key=lambda node: node.checked, default=None)
