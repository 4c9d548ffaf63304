"""The scrolls, swipes and drags that a task asks for by name."""

from __future__ import annotations

from agent.interaction.locators import Described
from agent.interaction.reactions import Reaction, after_check, no_new_error
from agent.interaction.scrolling import Scroller, scroll_until
from agent.interaction.waiting import wait_until_ready, wait_until_visible
from agent.moves import Move, Script, step_or_fail
from agent.session import Session
from devices.actions import LONG_PRESS_MS, Direction, Swipe
from devices.change import redrawn_share
from devices.errors import TaskFailed
from devices.geometry import SCALE, Box
from devices.hierarchy import Node
from devices.scrolling import main_list, scroll_towards, swipe_from
from devices.text import quoted
from grounding.perception.answer import Match
from grounding.perception.toggle_labels import ROW_HEIGHTS

_LONGEST_LIST = 40  # scrolls
_ASKED = "The task says so."


def scroll(session: Session, finger: Direction, to_end: bool, within: str | None) -> Script[str]:
    """Scroll the page, or the list that `within` describes, once or as far as it goes."""
    if not (to_end or within):
        effect = yield Move(scroll_towards(session.screen, finger), _ASKED)
        return "the list moved" if effect.changed else "the list goes no further"
    node = (yield from _list_of(session, within)) if within else main_list(session.screen)
    if node and node.editable:
        return (yield from _scroll_a_text(session, node, finger, _LONGEST_LIST if to_end else 1))
    scroller = Scroller(session, node, finger, _ASKED)
    if not to_end:
        return "the list moved" if (yield from scroller.scroll_once()) else "the list goes no further"
    if (yield from scroll_until(lambda: scroller.at_end, scroller.scroll_once, _LONGEST_LIST)):
        return "the list goes no further"
    raise TaskFailed(f"The list has not ended after {_LONGEST_LIST} scrolls. Scroll to something that it shows.")


def swipe_on(session: Session, description: str, finger: Direction) -> Script[str]:
    """Swipe an element, or the row that it is in. The screen has to answer."""
    answered = Reaction(session, f"Swiping {quoted(description)} {finger} changed nothing on the screen.")
    match = (yield from wait_until_ready(session, Described(description))).match
    swipe = swipe_from(session.screen, _row_of(match), finger)
    judge = after_check(answered, no_new_error(session))
    yield from step_or_fail(Move(swipe, _ASKED, description, match, judge=judge))
    return f"the screen answered the swipe on {quoted(description)}"


def drag(session: Session, description: str, onto: str) -> Script[str]:
    """Pick an element up, and put it down on another that is in view. The screen has to answer."""
    answered = Reaction(session, f"Dragging {quoted(description)} changed nothing on the screen.")
    match = (yield from wait_until_ready(session, Described(description))).match
    end = (yield from wait_until_ready(session, Described(onto), scroll=False)).match.point
    held = Swipe(match.point, end, 3 * LONG_PRESS_MS, via=(match.point, end))  # it rests at both ends
    judge = after_check(answered, no_new_error(session))
    yield from step_or_fail(Move(held, _ASKED, description, match, judge=judge))
    return f"the screen answered the drag of {quoted(description)}"


def _scroll_a_text(session: Session, field: Node, finger: Direction, most: int) -> Script[str]:
    """Scroll a text area. The tree has all its text wherever that stands, so only the pixels tell that it moved."""
    for swipes in range(1, most + 1):
        before = session.screen
        yield Move(swipe_from(before, field.box, finger), _ASKED, f"the text, swipe {swipes}")
        if not redrawn_share(before, session.screen, field.box):
            return "the text goes no further"
    if most > 1:
        raise TaskFailed(f"The text has not ended after {most} scrolls.")
    return "the text moved"


def _list_of(session: Session, description: str) -> Script[Node]:
    node = (yield from wait_until_visible(session, Described(description))).match.node
    for holder in (node, *node.ancestors()) if node else ():
        if holder.scrollable or holder.editable:
            return holder
    raise TaskFailed(f"{quoted(description)} is no list that the view tree says can scroll.")


def _row_of(match: Match) -> Box:
    """Where a swipe may start: level with the element, and as wide as its row."""
    if match.node is None:
        return match.box._replace(x1=0, x2=SCALE)
    rows = (node.box for node in match.node.ancestors() if node.box.height <= ROW_HEIGHTS * match.box.height)
    row = max((match.box, *rows), key=lambda box: box.width)
    return match.box._replace(x1=row.x1, x2=row.x2)
