"""Choose an option: in a list that is open, behind a drop-down, or in a group under a heading."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from agent.interaction import controls, pickers
from agent.interaction.captions import captioned
from agent.interaction.checks import shows_label
from agent.interaction.descriptions import bring_into_view, bring_one_into_view
from agent.interaction.locators import Described, Locator
from agent.interaction.scrolling import search_lists
from agent.interaction.translating import as_shown
from agent.interaction.waiting import wait_until_visible
from agent.language.grammar import unquote
from agent.moves import Move, Script
from agent.session import Session
from devices.errors import TaskFailed
from devices.geometry import Box
from devices.hierarchy import Node
from devices.normalise import normalise
from devices.scrolling import centring_swipe
from devices.text import quoted
from grounding.perception.answer import Match
from grounding.perception.nodes import control_of
from grounding.perception.switches import Toggle, drawn_toggle_of

_DROP_DOWNS = ("Spinner",)
_SAME_BOX = 0.9  # intersection over union
_ASKED = "The task says so."
_OPENING = "Show its choices."


def choose(session: Session, menu: str | None, option: str, confirm: Callable[[], Script[None]]) -> Script[str]:
    """Take an option from the menu that is named, or else from the only one.

    If that opens a picker that stays open after the choice, `confirm` is run.
    """
    was_in_a_dialog, had_the_focus = _dialog(session) is not None, _focused(session)
    if menu is None:
        yield from _open_only_drop_down(session, unquote(option))
    elif not (was_in_a_dialog and session.find(menu).match is None and shows_label(session, unquote(option))):
        match, description = yield from bring_one_into_view(session, menu)
        drop_down = captioned(session.screen, match, _DROP_DOWNS)
        if drop_down and drop_down is not match.node:
            yield from _open(session, drop_down)
        elif node := (yield from _option_under(session, description, unquote(option))):
            return (yield from select(session, controls.view_locator(node, f"under {description}")))
        elif match.node and match.node.text == description:  # the rest of its row is its value, and no other action
            yield from controls.tap(session, controls.view_locator(match.node, "the exact label"), _OPENING)
        else:
            yield from controls.tap(session, description, _OPENING)
    picker = None if was_in_a_dialog else _dialog(session)
    evidence = yield from take_option(session, option, may_type=_focused(session) != had_the_focus)
    # A dialog of another size is a question that the choice brought up, and the task has to answer that itself.
    if picker and (dialog := _dialog(session)) and dialog.iou(picker) > _SAME_BOX:
        yield from confirm()
    return evidence


def take_option(session: Session, option: str, may_type: bool = True) -> Script[str]:
    """Take one of the choices that are showing, or type it if they come down to a field."""
    if may_type and session.screen.hierarchy.focused_field and not session.find(option).match:
        return (yield from controls.type_text(session, unquote(option)))
    taken, rest = [], option
    while rest:  # "Tea, Milk and Rice"
        _, description, rest = yield from bring_into_view(session, rest)
        evidence = yield from select(session, Described(description))
        taken.append(description)
    for description in taken[:-1]:
        match = (yield from wait_until_visible(session, Described(description))).match
        if not (controls.is_selected(match) or ((tick := controls.switch_of(session, match)) and tick.on)):
            raise TaskFailed(f"{quoted(description)} is not seen to stay selected. The list may take only one choice.")
    return evidence


def select(session: Session, option: Locator) -> Script[str]:
    """Tap an option. A checkbox that is ticked already is left alone, and a mere caption has its box ticked."""
    match = (yield from wait_until_visible(session, option)).match
    tick = controls.switch_of(session, match)
    role = _role_of(session, match, tick) if tick else None
    if tick is None or role == "switch":  # a row with a switch may open a page
        return (yield from controls.tap(session, option, _ASKED))
    if role == "checkbox" if tick.on else _is_mere_text(match):
        yield from controls.set_switch(session, option, on=True)
        return f"{quoted(option.name)} is selected"
    return (yield from controls.tap(session, option, _ASKED, must_change=not tick.on))  # which may close its list


def _role_of(session: Session, option: Match, tick: Toggle) -> str:
    if (node := tick.match.node) is None:
        drawn = drawn_toggle_of(session.grounder.screen_model(session.screen), option)
        return drawn.role if drawn else "checkbox"
    if node.kind == "CheckedTextView":  # Android's lists have an OK where several options can be ticked
        return "checkbox" if pickers.confirm_button(session) else "radio"
    return "switch" if "Switch" in node.kind else "radio" if "Radio" in node.kind else "checkbox"


def _focused(session: Session) -> tuple[str, str, str] | None:
    """What tells the focused field from others, even after a scroll."""
    field = session.screen.hierarchy.focused_field
    return (field.resource_id, field.hint, field.text) if field else None


def _dialog(session: Session) -> Box | None:
    return session.grounder.screen_model(session.screen).dialog()


def _open_only_drop_down(session: Session, option: str) -> Script[None]:
    """Open the screen's one drop-down, unless the options are showing already."""

    def drop_down() -> Node | None:
        in_front = session.grounder.screen_model(session.screen).layers.in_front
        found = [node for node in in_front if node.kind.endswith(_DROP_DOWNS)]
        return found[0] if len(found) == 1 else None

    def is_in_view() -> object:
        return drop_down() or shows_label(session, option)

    if not is_in_view():
        yield from search_lists(session, is_in_view, f'"{option}"')
    if (node := drop_down()) and (not shows_label(session, option) or any(n.label == option for n in node.walk())):
        yield from _open(session, node)


def _open(session: Session, drop_down: Node) -> Script[None]:
    """Tap a drop-down, or the control that a page has laid over it in order to style it."""
    hit = session.grounder.screen_model(session.screen).hit(drop_down.box.center)
    face = hit.control if hit and hit.control and hit.control.box.iou(drop_down.box) > _SAME_BOX else drop_down
    locator = replace(controls.view_locator(face, "a drop-down"), name=face.label or "the drop-down")
    yield from controls.tap(session, locator, _OPENING)


def _option_under(session: Session, heading: str, option: str) -> Script[Node | None]:
    """Return an option's label, if the heading is that of a group that has it."""
    found = session.find(heading).match
    if not (found and found.node and _is_mere_text(found)):
        return None
    if not _in_group(session, found.node, option) and (swipe := centring_swipe(session.screen, found.node)):
        yield Move(swipe, f"Scroll to see the choices of {quoted(heading)}.")
        found = session.find(heading).match
    return _in_group(session, found.node, option) if found and found.node else None


def _in_group(session: Session, heading: Node, option: str) -> Node | None:
    """Return an option's view if it is in the heading's group: all texts between the two have to line up with it."""
    wanted, nodes = normalise(str(as_shown(session, option))), session.screen.hierarchy.app_nodes
    texts = [n for n in nodes if n.number > heading.number and n.text and normalise(n.text) != normalise(heading.label)]
    if (node := next((n for n in texts if normalise(n.text) == wanted), None)) is None:
        return None
    before = (n for n in texts if n.number < node.number and n.checkable == node.checkable)
    return node if all(_line_up(other, node) for other in before) else None


def _line_up(first: Node, second: Node) -> bool:
    (left, top, _, bottom), (other_left, other_top, _, other_bottom) = first.bounds, second.bounds
    return abs((bottom - top) - (other_bottom - other_top)) <= 1 and (left == other_left or top == other_top)


def _is_mere_text(match: Match) -> bool:
    """Whether it is a text that takes no taps. The match of a control's caption takes in that control."""
    return match.node is not None and control_of(match.node) is None and match.node.box.contains(match.point)
