"""Checks on what a screen says. They go by its words alone, so a check never heals."""

from __future__ import annotations

import re
from collections.abc import Callable

from agent.interaction.matching import names_words
from agent.interaction.scrolling import Search
from agent.interaction.selecting import Elements
from agent.interaction.split_texts import labels_with_values, unglued, with_joined_runs
from agent.interaction.translating import as_shown, cannot_rule_out
from agent.interaction.typed import lines_of_the_app
from agent.moves import Check, Move, Script
from agent.session import Session
from devices.actions import Wait
from devices.normalise import normalise
from devices.screen import Screen
from grounding.text.words import find_phrase
from tasks.flows.selector import Selector, Target, filled_in

_ABSENCE_SECONDS = 2.0  # how long a text has to stay away; an error message comes a moment after a tap
_QUOTED_LINES = 8
_NAMED_CONTROL = re.compile(r"the (.+?)(?: (?:button|tab|link|text|message|label|title|heading|field))?", re.IGNORECASE)


def checking(check: Check, description: str, restated: str = "", timeout: float | None = None) -> Move:
    """Return the move that sends nothing and waits for a check to hold."""
    return Move(Wait(), "Check the screen.", description, check=check, timeout=timeout, restated=restated)


def wordings(text: str) -> list[str]:
    """Return the texts that satisfy an `expect`: its words, and the label in words such as "the Save button"."""
    named = _NAMED_CONTROL.fullmatch(text)
    return [text, *([named[1].strip("\"'“”")] if named else [])]


def check_shown(session: Session, target: Target, present: bool, count: int | None = None) -> Check:
    """Return a check that the screen shows a text or an element, so many times if `count` is given, or does not."""
    name = f'"{target}"' if isinstance(target, str) else str(target)

    def unknowable() -> str | None:
        wanted = filled_in(target, session.parameters)
        if isinstance(wanted, str) and not wanted.strip():
            return f"{name} is empty, so there is nothing to look for."
        return Elements(session.grounder, session.screen).cannot_tell(wanted)

    def check_present(_: Screen) -> str | None:
        missing = f"The expected {'text' if isinstance(target, str) else 'element'} {name} did not appear."
        return None if is_shown(session, target) else unknowable() or f"{missing} {screen_says(session)}"

    def check_count(now: Screen) -> str | None:
        found = len(Elements(session.grounder, now).named(as_shown(session, target)))
        return None if found == count else f"{found} of {name} can be seen, not {count}. {screen_says(session)}"

    def check_absent(_: Screen) -> str | None:
        if any(is_shown(session, target, in_doubt=True) for _ in session.poll(_ABSENCE_SECONDS)):
            return f"{name} is on the screen, and was expected not to be. {screen_says(session)}"
        if session.screen.hierarchy.loading:
            return f"The screen is still loading, so {name} may yet appear."
        return unknowable() or cannot_rule_out(session, target)

    return check_absent if count == 0 or not present else check_present if count is None else check_count


def is_shown(session: Session, target: Target, in_doubt: bool = False) -> bool:
    """Whether the screen or a toast shows a target. With `in_doubt`, words count even if typed or negated."""
    elements, wanted = Elements(session.grounder, session.screen), as_shown(session, target, in_part=True)
    if isinstance(wanted, Selector):
        passing = [*session.last_action.toasts, *(() if in_doubt else session.last_action.messages)]
        return any(names_words(wanted, text) for text in passing) or bool(elements.named(wanted))
    if any(shows(session, words, stated_by_app=not in_doubt, with_toasts=True) for words in wordings(str(target))):
        return True
    lines = texts(session) if in_doubt else [line.text for line in lines_of_the_app(session)]
    if labels_with_values(session, wanted, lines, affirmed=not in_doubt) or elements.related(wanted):
        return True
    return bool(re.search(r"(icon|图标)$", wanted) and session.find(str(target)).match)


def check_anywhere(session: Session, target: Target, present: bool) -> Script[Check]:
    """Scroll through the screen's lists until a target shows. Returns the check to make then."""
    yield from wait_for_loading(session)
    search = Search(session, lambda: is_shown(session, target, in_doubt=not present), f'"{target}"')
    is_found = is_shown(session, target, in_doubt=not present) or (yield from search.run())
    if present or not (is_found or search.gave_up):
        return check_shown(session, target, present)
    problem = "is in the list, and was expected not to be" if is_found else "may be further on: the list has no end"
    return lambda _: f'"{target}" {problem}.'


def wait_for_loading(session: Session, unless: Callable[[], object] = lambda: None) -> Script[bool]:
    """Wait until the screen shows no spinner, or until `unless` holds. Returns False at the time-out."""

    def check_loaded(screen: Screen) -> str | None:
        return "The screen is still loading." if screen.hierarchy.loading and not unless() else None

    if check_loaded(session.screen):
        return not (yield Move(Wait(), "The screen is loading.", check=check_loaded)).problem
    return True


def screen_says(session: Session) -> str:
    """Quote the first lines of the screen, for the message of a failed check."""
    lines = texts(session)[:_QUOTED_LINES]
    return f"The screen says: {' / '.join(lines).removesuffix('.')}." if lines else "The screen shows no text."


def texts(session: Session, fields: bool = True) -> list[str]:
    """Return the lines that can be read on the screen, with or without what text fields hold."""
    screen = session.screen
    boxes = [] if fields else [node.box for node in screen.nodes if node.editable]
    return [
        line.text for line in session.grounder.read(screen) if not any(line.box.share_inside(b) > 0.8 for b in boxes)
    ]


def shows(
    session: Session, text: str, stated_by_app: bool = False, by_tree: bool = False, with_toasts: bool = False
) -> bool:
    """Whether a line of the screen has the text as whole words: "Items: 1" is not in "Items: 10".

    With `stated_by_app`, the text does not count in a field that was typed in, or where it is negated.
    With `by_tree`, only the view tree is read, so no model runs.
    With `with_toasts`, the toasts since the last action count too.
    """
    hierarchy, wanted = session.screen.hierarchy, str(as_shown(session, text, in_part=True))
    if by_tree:
        lines = [label for node in hierarchy.app_nodes for label in (node.label, node.description)]
    else:
        lines = with_joined_runs(lines_of_the_app(session) if stated_by_app else session.grounder.read(session.screen))
        lines += unglued(session, wanted)
    if with_toasts:
        lines += [*session.last_action.toasts, *(session.last_action.messages if stated_by_app else ())]
    is_loose = not hierarchy.has_usable_tree
    return any(find_phrase(line, wanted, loose_spacing=is_loose, affirmed=stated_by_app) for line in lines)


def shows_label(session: Session, label: str) -> bool:
    """Whether some line of the screen says this and nothing more."""
    wanted = str(as_shown(session, label))
    lines = (normalise(line).rstrip(".") for line in texts(session))
    return any((0, len(line)) in find_phrase(line, wanted, loose_spacing=True) for line in lines)
