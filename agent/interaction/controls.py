"""Scripts that work a control and see that it answered: buttons, keys, switches, text fields and search."""

from __future__ import annotations

import re
from dataclasses import replace

from agent.interaction.checks import shows, shows_label, texts
from agent.interaction.reactions import check_reaction
from agent.interaction.scrolling import reach, wait_for_loading
from agent.moves import Move, Press, Refused, Script, step_or_fail
from agent.session import Session
from devices.actions import Action, Click, Enter, Input, Wait
from devices.errors import TaskFailed
from devices.keyboard import action_key, is_regrouped
from devices.screen import Screen
from grounding.outcomes.from_tree import ERROR_TEXT
from grounding.perception.answer import Answer, Match
from grounding.perception.switches import Toggle, toggle_of
from grounding.text.comparison import mentions

_LEAVING = re.compile(r"exit|quit|close|back|leave|home|退出|关闭|返回", re.IGNORECASE)
_SEARCH_WORDS = re.compile(r"search|find|query|搜|查找", re.IGNORECASE)


def press(session: Session, description: str, reasoning: str, long: bool = False) -> Script[str]:
    """A tap has to do something, unless what it would select is selected already."""
    match = session.find(description).match
    if match and not long and is_selected(match):
        effect = yield Move(Press(), reasoning, description)
        return f'"{description}" was tapped' if effect.changed else f'"{description}" is selected'
    dead = f'Tapping "{description}" changed nothing on the screen.'
    answered = check_reaction(session, dead, may_leave=bool(_LEAVING.search(description)))
    yield from step_or_fail(Move(Press(long), reasoning, description, check=answered))
    return f'the screen answered the tap on "{description}"'


def send(session: Session, action: Action, reasoning: str, must_change: bool) -> Script[str]:
    if isinstance(action, Enter) and must_change:
        changed = yield from submit(session, reasoning)
    else:
        changed = (yield Move(action, reasoning)).changed
    if must_change and not changed:
        raise TaskFailed(f"{action} changed nothing on the screen.")
    return f"the screen answered {action}" if changed else f"the phone took {action}"


def submit(session: Session, reasoning: str) -> Script[bool]:
    """ENTER, and then the keyboard's action key for apps that listen only to that. Whether the screen answered.

    A search can bear being submitted twice; a message cannot, so it gets one key.
    """
    key = action_key(session.screen.hierarchy)
    purpose = key.label.lower() if key else ""
    if purpose not in ("send", "发送"):
        patience = 0 if purpose in ("search", "搜索") else None
        ignored = check_reaction(session, "ENTER changed nothing.")
        if not (yield Move(Enter(), reasoning, check=ignored, patience=patience)).problem:
            return True
    if key := action_key(session.screen.hierarchy):
        ignored = check_reaction(session, "The keyboard's action key changed nothing.")
        return not (yield Move(Click(key.box.center), reasoning, "the keyboard's action key", check=ignored)).problem
    return False


def is_selected(match: Match) -> bool:
    family = [match.node, *list(match.node.ancestors())[:2]] if match.node else []
    return any(n.selected or (n.focused and n.editable) or (n.checked and "Radio" in n.kind) for n in family)


def read_switch(session: Session, description: str) -> Toggle | None:
    match = session.find(description).match
    return toggle_of(session.screen, match) if match else None


def set_switch(session: Session, description: str, on: bool) -> Script[bool]:
    """False when the switch went out of sight, as behind a dialog that asks to confirm."""
    state = "on" if on else "off"
    toggle = read_switch(session, description)
    if toggle is None:
        raise Refused(f"a switch for {description}", Answer(None, "not here", session.find(description).nearest))
    restated = f"turn {state} {description}"
    if toggle.on == on:
        yield Move(Wait(1), f"It is {state} already.", description, toggle.match, restated=restated)
        return True

    def unmoved(_: Screen) -> str | None:
        now = read_switch(session, description)
        return f'"{description}" did not turn {state}.' if now and now.on != on else None

    tap = Move(Click(toggle.match.point), f"It is not {state} yet.", f"the {description} switch", toggle.match, unmoved)
    yield from step_or_fail(replace(tap, restated=restated))
    return read_switch(session, description) is not None


def focus(session: Session, words: str) -> Script[str]:
    """Returns the words left over."""
    match, description, rest = yield from reach(session, words)
    hierarchy = session.screen.hierarchy
    if not (match.node and match.node.editable) and any(node.editable for node in hierarchy.nodes):
        # The words found a caption, or the text that the field holds.
        as_field = session.find(f"{description} field").match
        if as_field and as_field.node and as_field.node.editable:
            match, description = as_field, f"{description} field"
    if not (match.node and match.node is hierarchy.focused_field):
        before = session.observation

        def unfocused(now: Screen) -> str | None:
            field, was = now.hierarchy.focused_field, hierarchy.focused_field
            if field and was:
                took_it = (was.resource_id, was.label) != (field.resource_id, field.label) or was.box != field.box
            else:
                took_it = bool(field) or (
                    before.differs(now) and bool(now.hierarchy.keyboard or not now.hierarchy.has_usable_tree)
                )
            return None if took_it else f'"{description}" is not a field that takes the focus.'

        yield from step_or_fail(Move(Press(), "Focus the field.", description, check=unfocused))
    return rest


def type_text(session: Session, text: str) -> Script[str]:
    hierarchy = session.screen.hierarchy
    fields = [node for node in hierarchy.app_nodes if node.editable]
    if not (hierarchy.focused_field or hierarchy.keyboard) and len(fields) == 1:
        yield Move(Click(fields[0].box.center), "Focus the only field.", fields[0].label)
    before, readable = session.observation, session.screen.hierarchy.focused_field is not None

    def unseen(now: Screen) -> str | None:
        # With a field in the tree, the phone has read the text back already.
        value = session.parameters.expand(text)
        hidden = session.parameters.holds_secret(value)
        if hidden or readable:
            landed = readable or before.differs(now)
        else:
            landed = shows(session, text) or any(is_regrouped(line, value) for line in texts(session))
        return None if landed else "The typed text does not show on the screen. Tap a field first."

    yield from step_or_fail(Move(Input(text), "Replace the field's text.", check=unseen))
    return "the field shows the text"


def search(session: Session, query: str) -> Script[str]:
    yield from wait_for_loading(session)
    yield from _open_search(session)
    earlier = texts(session)
    yield from type_text(session, query)
    live = any(session.parameters.expand(query).casefold() in text.casefold() for text in texts(session, fields=False))
    filtered = live and texts(session, fields=False) != earlier
    submitted = yield from submit(session, "Submit the search.")
    if (
        not submitted
        and not filtered
        and (button := next((b for b in ("Search", "搜索") if shows_label(session, b)), None))
    ):
        submitted = (yield Move(Press(), "The app has its own button.", f"{button} button")).changed
    if not (yield from wait_for_loading(session)):
        raise TaskFailed(f'The results for "{query}" never finished loading.')
    results = [text for text in texts(session, fields=False) if text not in earlier]
    complaints = [text for text in results if ERROR_TEXT.search(text.lower())]
    if (
        complaints
        and len(results) <= 3
        and not any(mentions(text, session.parameters.expand(query)) for text in results)
    ):
        raise TaskFailed(f'The search for "{query}" ended in: {complaints[0]}')
    if not (filtered or (submitted and results)):
        raise TaskFailed(f'"{query}" was typed, but no results appeared.')
    return f"the search shows {' / '.join(results[:3]) or 'a shorter list'}"


def _open_search(session: Session) -> Script[None]:
    """The first tap often only opens a search screen."""
    for _ in range(2):
        field = session.screen.hierarchy.focused_field
        only = sum(node.editable for node in session.screen.nodes) == 1
        if field and (only or _SEARCH_WORDS.search(f"{field.id_name} {field.hint} {field.label}")):
            return
        ways = ("the search field", "the search icon", "search")
        description = next((way for way in ways if session.find(way).match), None)
        if description is None:
            description = (yield from reach(session, "search")).description
        yield from press(session, description, "Open the search.")
        if session.screen.hierarchy.focused_field or not session.screen.hierarchy.has_usable_tree:
            return
    raise TaskFailed("No search field took the focus.")
